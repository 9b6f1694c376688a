"""Each condition stands where there is something for it to read."""

from collections.abc import Iterable

from rulekit.language import syntax
from rulekit.language.checks.sites import HYPOTHESIS_NUMBERS, every, everything, inside, matchers
from rulekit.language.findings import Findings
from rulekit.language.linker import reach
from rulekit.language.printer import show
from rulekit.language.program import Program

_OF_UPDATES = syntax.Supported | syntax.CurrentIs | syntax.CurrentOpposed
_ANYWHERE = syntax.Compare | syntax.Not


def check(program: Program, findings: Findings) -> None:
    """Report the conditions and actions that their surroundings do not allow."""

    def refuse(nodes: Iterable[syntax.Node], where: str, hint: str) -> None:
        for node in nodes:
            message = f"'{show(node)}' cannot stand in {where}"
            findings.error("misplaced-condition", message, node.place, hint)

    def other_than(allowed: object, nodes: Iterable[syntax.Node]) -> list[syntax.Node]:
        conditions = (node for node in inside(nodes) if isinstance(node, syntax.Condition))
        return [node for node in conditions if not isinstance(node, allowed)]  # type: ignore[arg-type]

    for clause in every(syntax.Clause, matchers(program)):
        tests = (node for node in clause.walk() if isinstance(node, _OF_UPDATES))
        refuse(
            tests, "a 'when'", "it belongs in an 'update:'; a rule reads 'TRACK had slot = value'"
        )
    for choice in (node for node in everything(program) if isinstance(node, syntax.Conditional)):
        refuse(other_than(_ANYWHERE, choice.tests), "an 'if … else'", "only comparisons can")
    for case in every(syntax.Case, (track.update for track in program.tracks.values())):
        hint = "an update tests 'supported', 'current' and comparisons; move this into a rule"
        refuse(other_than(_ANYWHERE | _OF_UPDATES, case.tests), "an update", hint)
    for script in program.properties:
        calls = [call for call in every(syntax.Holds, script.where) if call.name in program.defines]
        others = other_than(_ANYWHERE | syntax.Holds, script.where)
        refuse([*others, *calls], "a property's 'where'", "only comparisons and facts can")
    for rewrite in program.rewrites:
        _check_rewrite(rewrite, program, findings)


def _check_rewrite(rewrite: syntax.Rewrite, program: Program, findings: Findings) -> None:
    for node in reach(rewrite.clauses, program.defines):
        if isinstance(node, syntax.Believes | syntax.Suggests):
            reason = "a rewrite reads no track or scorer"
        elif rewrite.speaker == "system" and _is_the_users(node):
            reason = "a system rewrite reads nothing of the user's"
        else:
            continue
        message = f"rewrite '{rewrite.name}' reads '{show(node)}', but {reason}"
        findings.error("rewrite-reads", message, node.place, "move this condition into a rule")
    for action in (rewrite.then, rewrite.otherwise):
        if action and action.kind == "reuse" and rewrite.speaker == "user":
            message = "only a system rewrite can reuse the previous system turn"
            findings.error("misplaced-reuse", message, action.place, "write 'for system …'")


def _is_the_users(node: syntax.Node) -> bool:
    match node:
        case syntax.Says("user") | syntax.SaysSomething("user") | syntax.Mentions():
            return True
    return isinstance(node, syntax.Name) and node.text in HYPOTHESIS_NUMBERS
