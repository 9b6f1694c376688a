"""A relation that no rule file names is the ontology's, and has the ontology's arity."""

from rulekit.diagnostics import closest
from rulekit.language import resolved
from rulekit.language.builtins import RELATIONS, RESERVED_RELATIONS
from rulekit.language.findings import Findings
from rulekit.language.program import Program
from rulekit.language.resolver.conditions import check_arity
from rulekit.language.scopes import is_from_first_release
from rulekit.model.ontology import Ontology


def check(program: Program, ontology: Ontology | None, findings: Findings) -> None:
    """Report the relations that nothing gives. With no ontology, only a near miss is an error."""
    declared = {*program.defines, *(fact.name for fact in program.facts)}
    given = ontology.widths if ontology else {}
    lookups = resolved.every(resolved.FactLookup, [*program.behaviour, *program.properties])
    uses: list[resolved.FactLookup | resolved.Fact] = [*lookups, *program.facts]
    for row in resolved.every(resolved.Fact, program.scripts):
        if ontology and row.name not in {*given, *(fact.name for fact in program.facts)}:
            hint = f"a turn gives rows only to a fact or a table; declare: fact {row.name}(_)"
            findings.unknown(
                "unknown-define", "fact", row.name, [*declared, *given], row.name_place, hint
            )
    for use in uses:
        name, count = use.name, len(use.arguments)
        if name in given and name not in program.defines:
            check_arity(use, name, count, given[name] or count, findings)
        elif name not in declared:
            hint = (
                f"for an act, write: user says {name}(…); for rows that an ontology gives, "
                f"declare: fact {name}({', '.join('_' * count) or '_'})"
            )
            if ontology or _is_near_miss(name, program):
                known = [*declared, *given, *RELATIONS]
                findings.unknown(
                    "unknown-define", "define or fact", name, known, use.name_place, hint
                )
            elif name not in findings.skipped and not findings.file_missing:
                message = f"no file declares '{name}', so the ontology will have to give it"
                findings.warning("unknown-define", message, use.place, hint)


def _is_near_miss(name: str, program: Program) -> bool:
    """Names that the library gains don't count, lest they turn a user's warning into an error."""
    declared: list[resolved.Define | resolved.Fact] = [*program.defines.values(), *program.facts]
    known = [
        node.name
        for node in declared
        if not program.source_of(node.place).bundled
        or is_from_first_release("relation", node.name, node.place.file)
    ]
    return bool(closest(name, [*known, *RESERVED_RELATIONS]))
