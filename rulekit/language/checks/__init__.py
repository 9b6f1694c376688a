"""The checker: stages that each look for one kind of fault in a linked program."""

from collections.abc import Callable

from rulekit.diagnostics import Diagnostic
from rulekit.language.checks import (
    beliefs,
    constants,
    declarations,
    expressions,
    nesting,
    placement,
    references,
    relations,
    reports,
    scripts,
    terms,
    updates,
    variables,
    vocabulary,
)
from rulekit.language.findings import Findings
from rulekit.language.program import Program
from rulekit.model.ontology import Ontology

STAGES: dict[str, Callable[[Program, Findings], None]] = {
    "declarations": declarations.check,
    "references": references.check,
    "placement": placement.check,
    "terms": terms.check,
    "expressions": expressions.check,
    "constants": constants.check,
    "reports": reports.check,
    "variables": variables.check,
    "beliefs": beliefs.check,
    "updates": updates.check,
    "scripts": scripts.check,
}
"""What a program must pass to be run. No stage needs another to have passed."""


def check_program(program: Program, findings: Findings) -> None:
    """Report every error that needs no ontology."""
    shallow = nesting.check(program, findings)
    for stage in STAGES.values():
        stage(shallow, findings)


def ontology_warnings(program: Program, ontology: Ontology) -> list[Diagnostic]:
    """What a load warns of: each slot and value that the ontology lacks, once.

    Raises `RulekitError` if a condition reads a relation that no file and no ontology has.
    """
    findings = Findings()
    for source in program.sources:
        findings.add_text(source.name, source.text)
    relations.check(program, ontology, findings)
    findings.raise_errors()
    vocabulary.warn(program, ontology, findings)
    return findings.diagnostics()
