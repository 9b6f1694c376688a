"""Finds the rules that can never fire or change nothing, and the cases that are never reached."""

import math
import operator
from collections.abc import Sequence

from rulekit.language import syntax
from rulekit.language.binding import variables
from rulekit.language.checks.constants import constant
from rulekit.language.checks.expressions import is_number
from rulekit.language.checks.sites import every, inside, matchers
from rulekit.language.findings import Findings
from rulekit.language.printer import show
from rulekit.language.program import Program, Track

_RANGES = {"user.score": (math.ulp(0), 1.0), "user.rank": (1.0, math.inf)}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def check(program: Program, findings: Findings) -> None:
    """Report what the main file says in vain."""
    main = program.sources[0].name
    for matcher in (matcher for matcher in matchers(program) if matcher.place.file == main):
        for clause in matcher.clauses:
            if reason := _impossible(clause.conditions, program):
                message = f"this 'when' of '{matcher.name}' can never hold: {reason}"
                findings.warning("never-fires", message, clause.place, "correct it, or remove it")
        if isinstance(matcher, syntax.Rewrite) and matcher.otherwise and not matcher.clauses:
            message = "with no 'when', the 'otherwise' is never reached"
            findings.error("unreachable-case", message, matcher.otherwise.place, "add a 'when'")
    for track in program.tracks.values():
        if isinstance(track.update, syntax.Cases) and track.update.place.file == main:
            _check_cases(track.update.cases, program, findings)
        for rule in track.rules:
            # `forget everything` may stand outside, and need not serve every track.
            if rule.place.file == main and rule.conclusion.slot and (why := _idle(rule, track)):
                message = f"rule '{rule.name}' changes nothing: {why[0]}"
                findings.warning("no-effect", message, rule.conclusion.place, why[1])


def _check_cases(cases: Sequence[syntax.Case], program: Program, findings: Findings) -> None:
    for at, case in enumerate(cases):
        sure = (c for c in cases[:at] if not c.chance or constant(c.chance, {}) == 1)
        earlier = next((c for c in sure if c.tests and _follows(c.tests, case.tests)), None)
        reason = _impossible(case.tests, program)
        if earlier:
            message = f"the case on line {earlier.place.line} holds whenever this one does"
            findings.error("unreachable-case", message, case.place, "put the narrower case first")
        elif reason:
            message = f"this case can never hold: {reason}"
            findings.error("unreachable-case", message, case.place, "correct it, or remove it")


def _follows(wide: Sequence[syntax.Condition], narrow: Sequence[syntax.Condition]) -> bool:
    """Whether each wide test is among the narrow ones, or asks only that there be some value."""
    # A variable that is local to a `not` among the wide tests may be bound among the narrow ones.
    bound = variables(*(test for test in wide if not isinstance(test, syntax.Not))) | {"slot"}
    if set(wide) <= set(narrow) and variables(*wide) <= bound:
        return True
    uses = [variable.name for variable in every(syntax.Variable, wide)]

    def is_met(test: syntax.Condition) -> bool:
        if not isinstance(test, syntax.Supported | syntax.CurrentIs):
            return test in narrow and variables(test) <= {"slot"}
        free = variables(test) - {"slot"}
        if test.value == syntax.Wildcard() or any(uses.count(name) == 1 for name in free):
            same = (other for other in narrow if isinstance(other, type(test)))
            return any(not every(syntax.Unknown, [other]) for other in same)
        return test in narrow and not free

    return all(map(is_met, wide))


def _impossible(conditions: Sequence[syntax.Condition], program: Program) -> str | None:
    present: set[syntax.Node] = set(conditions)
    for says in (condition for condition in conditions if isinstance(condition, syntax.Says)):
        present.add(syntax.SaysSomething(says.speaker))
        present.add(syntax.Says(says.speaker, syntax.ActPattern(says.act.name)))
    equal: dict[syntax.Node, str] = {}
    for condition in conditions:
        match condition:
            case syntax.Not(denied) if present.issuperset(denied):
                return f"'{show(condition)}' contradicts the rest"
            case syntax.CurrentOpposed() if syntax.CurrentIs(syntax.Unknown()) in present:
                return "an unknown value is never opposed"
            case syntax.Compare() if _is_false(condition, program):
                return f"'{show(condition)}' is always false"
            case syntax.Compare("=", syntax.Variable() as variable, right):
                text = _text(right, program)
                if syntax.Compare("!=", variable, right) in present or (
                    text is not None and equal.setdefault(variable, text) != text
                ):
                    return f"'{show(condition)}' contradicts the rest"
    return None


def _text(side: syntax.Expression, program: Program) -> str | None:
    if isinstance(side, syntax.Name) and is_number(side.text, program):
        return None
    return side.text if isinstance(side, syntax.Name | syntax.Text | syntax.Number) else None


def _range(side: syntax.Expression) -> tuple[float, float] | None:
    if (value := constant(side, {})) is not None:
        return value, value
    return _RANGES.get(side.text) if isinstance(side, syntax.Name) else None


def _is_false(test: syntax.Compare, program: Program) -> bool:
    if test.left == test.right:
        return test.operator in ("!=", "<", ">")
    if test.operator in _ORDERS:
        left, right = _range(test.left), _range(test.right)
        holds = _ORDERS[test.operator]
        return bool(left and right and not any(holds(a, b) for a in left for b in right))
    texts = _text(test.left, program), _text(test.right, program)
    return None not in texts and (texts[0] == texts[1]) != (test.operator == "=")


def _idle(rule: syntax.Rule, track: Track) -> tuple[str, str] | None:
    """Why the rule's evidence cannot reach the belief, and what to do."""
    effect, chance = rule.conclusion.effect, rule.conclusion.chance
    if chance and constant(chance, {}) == 0:
        return "its chance is 0", "raise the chance, or disable the rule"
    read = set(inside([track.update]))
    if effect == "note" and syntax.EvidenceOf(rule.name) not in read:
        return "no formula reads its note", f"read evidence({rule.name}) in the track's formula"
    if isinstance(track.update, syntax.Cases) and effect != "note":
        tests = {type(node) for node in read}
        # Opposition also acts on what is supported, unless support wins.
        via_support = syntax.Supported in tests and track.contradiction != "support wins"
        if effect == "support" and tests.isdisjoint({syntax.Supported, syntax.CurrentOpposed}):
            return "the update never tests 'supported'", "add: if supported $new then become $new"
        if effect != "support" and syntax.CurrentOpposed not in tests and not via_support:
            return "the update never tests 'current opposed'", "add: if current opposed then forget"
    return None
