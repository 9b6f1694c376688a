"""Each track, scorer, list, rule and parameter that is named exists, and calls have their arity."""

from rulekit.language import syntax
from rulekit.language.checks.relations import arities, check_arity
from rulekit.language.checks.sites import every, everything, scripts
from rulekit.language.findings import Findings
from rulekit.language.program import Program
from rulekit.model.ontology import LISTS

_ONE_OPERAND = ("log", "exp", "sigmoid")


def check(program: Program, findings: Findings) -> None:
    """Report names that nothing declares, other than relations, which an ontology may give."""
    known = arities(program)
    for node in (*program.facts, *everything(program)):
        match node:
            case syntax.Believes(name) | syntax.Expect(name) if name not in program.tracks:
                findings.unknown("unknown-track", "track", name, program.tracks, node.place)
            case syntax.Suggests(name) | syntax.Pretend(name) if name not in program.scorers:
                hint = f"declare it: scorer {name} = KIND()"
                findings.unknown(
                    "unknown-scorer", "scorer", name, program.scorers, node.place, hint
                )
            case syntax.InList(list=name) | syntax.AnyItem(list=name) if name not in LISTS:
                findings.unknown("unknown-list", "list", name, LISTS, node.place)
            case syntax.Holds(name) | syntax.Fact(name) if name in known:
                check_arity(node, known[name], findings)
            case syntax.Operation("min" | "max" as function, (_,)):
                message = f"'{function}' takes two numbers or more"
                findings.error("wrong-arity", message, node.place, f"write {function}(a, b)")
            case syntax.Operation(function, (_, _, *_)) if function in _ONE_OPERAND:
                message = f"'{function}' takes one number"
                findings.error("wrong-arity", message, node.place, f"write {function}(a)")

    for track in program.tracks.values():
        own = [rule.name for rule in track.rules]
        for term in every(syntax.EvidenceOf, [track.update]):
            if term.rule not in own:
                what = f"rule in track '{track.name}' named"
                findings.unknown("unknown-rule", what, term.rule, own, term.place)

    switches = program.switches
    for line in (line for script in scripts(program) for line in script.settings):
        if isinstance(line, syntax.Toggle) and line.name not in switches:
            findings.unknown("unknown-rule", "rule or rewrite", line.name, switches, line.place)
        elif isinstance(line, syntax.Set) and line.name not in program.parameters:
            known_names = program.parameters
            findings.unknown("unknown-parameter", "parameter", line.name, known_names, line.place)
