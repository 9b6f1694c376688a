"""The checker: stages that each look for one kind of fault in a linked program."""

from rulekit.diagnostics import Diagnostic
from rulekit.language.findings import Findings
from rulekit.language.program import Program
from rulekit.model.ontology import Ontology


def check_program(program: Program, findings: Findings) -> None:
    """Report every error that needs no ontology."""


def ontology_warnings(program: Program, ontology: Ontology) -> list[Diagnostic]:
    """What a load warns of: the slots and values that the ontology lacks."""
    return []
