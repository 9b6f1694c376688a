"""Each declared name is free to take, and means one thing."""

from collections.abc import Iterable

from rulekit.diagnostics import Place
from rulekit.language import syntax
from rulekit.language.binding import report_of
from rulekit.language.checks.relations import BUILT_IN
from rulekit.language.checks.sites import HYPOTHESIS_NUMBERS, behaviour, every
from rulekit.language.findings import Findings
from rulekit.language.program import TERMS, Program
from rulekit.language.tokens import RESERVED
from rulekit.model.ontology import fold

_Named = syntax.ScorerLine | syntax.Parameter | syntax.Where | syntax.Define | syntax.Fact


def check(program: Program, findings: Findings) -> None:
    """Report reserved words, clashes and repeats among declared names."""
    formulas = every(syntax.Formula, (track.update for track in program.tracks.values()))
    named: list[_Named] = [*program.scorers.values(), *program.parameters.values()]
    named += (where for formula in formulas for where in formula.wheres)
    named += [*program.defines.values(), *program.facts]
    declared = [(node.name, node.place) for node in named]
    declared += ((track.name, track.place) for track in program.tracks.values())
    for name, place in declared:
        if name in RESERVED or name == "unknown":
            message = f"'{name}' is a reserved word"
            findings.error("reserved-word", message, place, "choose another name", name)

    mentioned = {text.text for text in _mentions(program) if not text.quoted}
    for node in named:
        if meaning := _other_meaning(node, program, mentioned):
            message = f"'{node.name}' is already {meaning}"
            findings.error("name-clash", message, node.place, "choose another name", node.name)

    for formula in formulas:
        _distinct(((where.name, where.place) for where in formula.wheres), findings)
    for define in program.defines.values():
        _distinct(((f"${name.name}", name.place) for name in define.parameters), findings)
    for scorer in program.scorers.values():
        _distinct(((option.name, option.place) for option in scorer.options), findings)
    for track in program.tracks.values():
        _distinct(((fold(item.text), item.place) for item in track.over), findings)


def _mentions(program: Program) -> list[syntax.Text]:
    over = [item for track in program.tracks.values() for item in track.over]
    return every(syntax.Text, [*behaviour(program), *program.facts, *over])


def _other_meaning(node: syntax.Node, program: Program, mentioned: set[str]) -> str | None:
    match node:
        case syntax.Define(name) | syntax.Fact(name):
            if name in BUILT_IN:
                return "a relation that every ontology gives"
            return "a define" if isinstance(node, syntax.Fact) and name in program.defines else None
        case syntax.ScorerLine("user"):
            return "the speaker in user.score"
        case syntax.ScorerLine(name) | syntax.Parameter(name) | syntax.Where(name):
            if name in (*TERMS, *HYPOTHESIS_NUMBERS):
                return "a number that the language gives"
            if report := report_of(name, program.scorers):
                return f"a report of scorer '{report[0]}'"
            if name in program.scorers and not isinstance(node, syntax.ScorerLine):
                return "a scorer"
            if name in program.parameters and isinstance(node, syntax.Where):
                return "a parameter"
            if name in mentioned and isinstance(node, syntax.Parameter):
                return "a slot or value that a rule mentions"
    return None


def _distinct(names: Iterable[tuple[str, Place]], findings: Findings) -> None:
    seen = set()
    for name, place in names:
        if name in seen:
            findings.error("duplicate-name", f"'{name}' stands here twice", place, "drop one", name)
        seen.add(name)
