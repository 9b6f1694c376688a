"""A relation that no rule file names is the ontology's, and has the ontology's arity."""

from rulekit.counts import counted
from rulekit.diagnostics import did_you_mean
from rulekit.language import syntax
from rulekit.language.checks.sites import behaviour, every
from rulekit.language.findings import Findings
from rulekit.language.program import Program
from rulekit.model.ontology import Ontology

BUILT_IN = {"domain": 2, "allows": 2, "many": 1}


def arities(program: Program) -> dict[str, int]:
    """How many arguments each relation takes that needs no ontology to be known."""
    facts = {fact.name: len(fact.arguments) for fact in reversed(program.facts)}
    defines = {name: len(define.parameters) for name, define in program.defines.items()}
    return BUILT_IN | facts | defines


def check_arity(call: syntax.Holds | syntax.Fact, arity: int, findings: Findings) -> None:
    """Report a call or a row that has another number of arguments."""
    if len(call.arguments) != arity:
        takes = counted(arity, "argument")
        message = f"'{call.name}' takes {takes}, not {len(call.arguments)}"
        hint = f"write {call.name}({', '.join('…' * arity)})"
        findings.error("wrong-arity", message, call.place, hint, call.name)


def check(program: Program, ontology: Ontology | None, findings: Findings) -> None:
    """Report the relations that nothing gives. With no ontology, only a near miss is an error."""
    declared = arities(program)
    given = ontology.facts if ontology else {}
    calls = every(syntax.Holds, [*behaviour(program), *program.properties])
    uses: list[syntax.Holds | syntax.Fact] = [*calls, *program.facts]
    for call in uses:
        name = call.name
        if name in given and name not in program.defines:
            if given[name]:
                check_arity(call, len(given[name][0]), findings)
        elif name not in declared:
            hint = (
                f"for an act, write: user says {name}(…); for rows that an ontology gives, "
                f"declare: fact {name}({', '.join('_' * len(call.arguments)) or '_'})"
            )
            if ontology or (did_you_mean(name, declared) or "").endswith("?"):
                known = [*declared, *given]
                findings.unknown("unknown-define", "define or fact", name, known, call.place, hint)
            elif name not in findings.skipped and not findings.file_missing:
                message = f"no file declares '{name}', so the ontology will have to give it"
                findings.warning("unknown-define", message, call.place, hint)
