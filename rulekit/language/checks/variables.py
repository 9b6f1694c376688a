"""Each variable gets a value before it is tested or used."""

from collections.abc import Iterable, Sequence

import attrs

from rulekit.diagnostics import Place, did_you_mean
from rulekit.language import syntax
from rulekit.language.binding import Names, Plan, Planner, pick_of, variables
from rulekit.language.checks.sites import every, pair_of, rules
from rulekit.language.findings import Findings
from rulekit.language.program import Program

_NONE: Names = frozenset()
_SLOT: Names = frozenset({"slot"})


def check(program: Program, findings: Findings) -> None:
    """Report the variables that nothing binds."""
    checker = _Checker(program, findings)
    for define in program.defines.values():
        for clause in define.clauses:
            checker.check(define, clause.conditions, variables(*define.parameters), [])
    for rule in rules(program):
        for clause in rule.clauses:
            checker.check(rule, clause.conditions, _NONE, [rule.conclusion])
    for rewrite in program.rewrites:
        matched = variables(rewrite.act)
        for conditions in [clause.conditions for clause in rewrite.clauses] or [()]:
            checker.check(rewrite, conditions, matched, [rewrite.then])
        hint = "'otherwise' has only the variables of 'for'"
        checker.require(rewrite, [rewrite.otherwise], matched, hint)
    for track in program.tracks.values():
        checker.require(None, [track.prune], _NONE, "a threshold reads only parameters")
        if isinstance(track.update, syntax.Formula):
            checker.require(None, [track.update], _SLOT, "a formula's only variable is $slot")
        else:
            for case in track.update.cases:
                checker.check(case, case.tests, _SLOT, [case.value, case.chance])
    for fact in program.facts:
        checker.require(None, [fact], _NONE, "a fact is constant; a define takes variables")
    for test in program.tests:
        checker.require(None, test.steps, _NONE, "only a property has variables")
    for script in program.properties:
        drawn = variables(*script.draws)
        checker.check(script, script.where, drawn, [])
        checker.require(script, script.steps, drawn, "draw it with a 'for any' line")


def lacks_dollar(name: str, owner: syntax.Node) -> syntax.Node | None:
    """A bare word that is spelled like the variable, other than the slot in `food = $food`."""
    if any(pair_of(node) == (syntax.Text(name), syntax.Variable(name)) for node in owner.walk()):
        return None
    return next((n for n in owner.walk() if n in (syntax.Text(name), syntax.Name(name))), None)


class _RememberingPlanner(Planner):
    """A planner retries what is stuck after each step. Nested, that takes exponential time."""

    def __init__(self, program: Program) -> None:
        super().__init__(program.defines, program.scorers)
        self._plans: dict[object, Plan] = {}

    def plan(
        self, conditions: Sequence[syntax.Condition], bound: Names = _NONE, outside: Names = _NONE
    ) -> Plan:
        named = variables(*conditions).union(map(pick_of, self._scorers))
        key = (tuple(map(id, conditions)), bound & named, outside & named)
        if key not in self._plans:
            self._plans[key] = super().plan(conditions, bound & named, outside & named)
        return attrs.evolve(self._plans[key], bound=self._plans[key].bound | bound)


class _Checker:
    def __init__(self, program: Program, findings: Findings) -> None:
        self._defines = program.defines
        self._planner = _RememberingPlanner(program)
        self._findings = findings
        self._reported: set[tuple[Place, str]] = set()

    def check(
        self,
        owner: syntax.Node,
        conditions: Sequence[syntax.Condition],
        bound: Names,
        users: Sequence[syntax.Node | None],
    ) -> None:
        """Check conditions that must all hold, and the nodes that use what they bind."""
        if self._findings.full:
            return
        plan = self._explain(owner, conditions, bound, variables(*users))
        blamed = variables(*plan.stuck)
        hint = "bind it in every 'when', as in: user says inform($slot = $value)"
        if isinstance(owner, syntax.Case):
            hint = "bind it in this case, with 'supported' or 'current is'"
        elif variables(*conditions) - plan.bound - blamed:
            hint = "'not' binds nothing, so bind it in a condition outside"
        self.require(owner, users, plan.bound | blamed, hint)

    def require(
        self,
        owner: syntax.Node | None,
        nodes: Iterable[syntax.Node | None],
        bound: Names,
        hint: str,
    ) -> None:
        """Report each variable of these nodes that is not bound, once."""
        unbound = [v for v in every(syntax.Variable, nodes) if v.name not in bound]
        for name, variable in {v.name: v for v in reversed(unbound)}.items():
            if self._findings.full or ((owner or variable).place, name) in self._reported:
                continue
            self._reported.add(((owner or variable).place, name))
            if owner and (word := lacks_dollar(name, owner)):
                message = f"'{name}' lacks its $, so nothing gives ${name} a value"
                self._findings.error("missing-dollar", message, word.place, f"write ${name}")
                continue
            uses = [node.name for node in every(syntax.Variable, [owner])]
            lone = (other for other in bound if other != name and uses.count(other) == 1)
            close = did_you_mean(name, lone) or ""
            best = close.replace("'", "'$", 1) if close.endswith("?") else hint
            message = f"nothing gives ${name} a value"
            self._findings.error("unbound-variable", message, variable.place, best)

    def _explain(
        self,
        owner: syntax.Node,
        conditions: Sequence[syntax.Condition],
        bound: Names,
        outside: Names,
    ) -> Plan:
        plan = self._planner.plan(conditions, bound, outside)
        for stuck in plan.stuck:
            around = outside | variables(*(other for other in conditions if other is not stuck))
            match stuck:
                case syntax.Not(inner):
                    shared = variables(stuck) & around
                    hint = "'not' binds nothing, so bind it in a condition outside"
                    self.require(owner, [stuck], plan.bound | (variables(stuck) - shared), hint)
                    self._explain(owner, inner, plan.bound | shared, _NONE)
                case syntax.ExactlyOne(inner, each):
                    counted = self._explain(owner, inner, _NONE, around)
                    hint = "'exactly one' counts by itself, so bind it inside"
                    self.require(owner, each, counted.bound, hint)
                case syntax.Holds():
                    self._explain_call(owner, stuck, plan.bound)
                case _:
                    hint = "a comparison binds nothing, so bind it in another condition"
                    self.require(owner, [stuck], plan.bound, hint)
        return plan

    def _explain_call(self, owner: syntax.Node, call: syntax.Holds, bound: Names) -> None:
        define = self._defines[call.name]
        plans = self._planner.define_plans(call, bound)
        for parameter, term in zip(define.parameters, call.arguments, strict=False):
            if all(parameter.name in plan.bound for plan in plans):
                continue
            hint = f"'{call.name}' does not bind its ${parameter.name}, so it must be given one"
            self.require(owner, [term], bound, hint)
            if isinstance(term, syntax.Wildcard):
                message = "'_' matches anything, but one slot or value is needed here"
                self._findings.error("value-needed", message, term.place, hint)
