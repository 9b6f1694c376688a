"""Each variable gets a value before it is tested or used."""

from collections.abc import Iterable, Sequence

from rulekit.diagnostics import Place, closest
from rulekit.language import resolved
from rulekit.language.binding import Plan, Planner, is_given
from rulekit.language.findings import Findings
from rulekit.language.program import Program
from rulekit.language.resolved import Names, every, pair_of, variables

_NONE: Names = frozenset()
_SLOT: Names = frozenset({"slot"})


def check(program: Program, findings: Findings) -> None:
    """Report the variables that nothing binds."""
    checker = _Checker(program, findings)
    for define in program.defines.values():
        for clause in define.clauses:
            checker.check(define, clause.conditions, variables(*define.parameters), [])
    for rule in every(resolved.Rule, program.switches.values()):
        for clause in rule.clauses:
            checker.check(rule, clause.conditions, _NONE, [rule.conclusion])
    for matcher in program.matchers if program.scorers else ():
        chance = matcher.conclusion.chance if isinstance(matcher, resolved.Rule) else None
        for clause in matcher.clauses:
            _check_reports([*clause.conditions, *filter(None, [chance])], clause, set(), findings)
    for rewrite in program.rewrites:
        matched = variables(rewrite.act)
        for conditions in [clause.conditions for clause in rewrite.clauses] or [()]:
            checker.check(rewrite, conditions, matched, [rewrite.then])
        hint = "'otherwise' has only the variables of 'for'"
        checker.require(rewrite, [rewrite.otherwise], matched, hint)
    for phrase in program.phrases:
        for conditions in [clause.conditions for clause in phrase.clauses] or [()]:
            checker.check(phrase, conditions, phrase.bound, [*phrase.writes, phrase.chance])
    for track in program.tracks.values():
        checker.require(None, [track.prune], _NONE, "a threshold reads only parameters")
        if isinstance(track.update, resolved.Formula):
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


def lacks_dollar(name: str, owner: resolved.Node) -> resolved.Node | None:
    """A bare word that is spelled like the variable, other than the slot in `food = $food`."""
    if any(
        pair_of(node) == (resolved.Text(name), resolved.Variable(name)) for node in owner.walk()
    ):
        return None
    return next((n for n in owner.walk() if n == resolved.Text(name)), None)


def _check_reports(
    nodes: Sequence[resolved.Node], clause: resolved.Clause, picked: set[str], findings: Findings
) -> None:
    """A report, such as `words.entropy`, is about exactly one pick."""
    picked = picked | {node.scorer for node in nodes if isinstance(node, resolved.Suggests)}
    for node in nodes:
        if isinstance(node, resolved.Not | resolved.ExactlyOne):
            seen = picked if isinstance(node, resolved.Not) else set()
            _check_reports(node.conditions, clause, seen, findings)
            continue
        for report in every(resolved.Report, [node]):
            scorer = report.scorer
            count = sum(pick.scorer == scorer for pick in every(resolved.Suggests, [clause]))
            if scorer not in picked or count != 1:
                message = (
                    f"'{scorer}.{report.name}' needs exactly one '{scorer} suggests' in its 'when'"
                )
                hint = f"put '{scorer} suggests $slot = $value' beside it"
                hint = "move the others into a define" if count > 1 else hint
                findings.error("report-without-pick", message, report.place, hint)


class _Checker:
    def __init__(self, program: Program, findings: Findings) -> None:
        self._defines = program.defines
        self._planner = Planner(program.defines)
        self._findings = findings
        self._reported: set[tuple[Place, str]] = set()

    def check(
        self,
        owner: resolved.Node,
        conditions: Sequence[resolved.Condition],
        bound: Names,
        users: Sequence[resolved.Node | None],
    ) -> None:
        """Check conditions that must all hold, and the nodes that use what they bind."""
        if self._findings.full:
            return
        plan = self._explain(owner, conditions, bound)
        blamed = variables(*plan.stuck)
        hint = "bind it in every 'when', as in: user says inform($slot = $value)"
        if isinstance(owner, resolved.Case):
            hint = "bind it in this case, with 'supported' or 'current is'"
        elif isinstance(owner, resolved.Phrase):
            hint = "put it in every pattern, or bind it in every 'when'"
        elif variables(*conditions) - plan.bound - blamed:
            hint = "'not' binds nothing, so bind it in a condition outside"
        self.require(owner, users, plan.bound | blamed, hint)

    def require(
        self,
        owner: resolved.Node | None,
        nodes: Iterable[resolved.Node | None],
        bound: Names,
        hint: str,
    ) -> None:
        """Report each variable of these nodes that is not bound, once."""
        unbound = [v for v in every(resolved.Variable, nodes) if v.name not in bound]
        for name, variable in {v.name: v for v in reversed(unbound)}.items():
            if self._findings.full or ((owner or variable).place, name) in self._reported:
                continue
            self._reported.add(((owner or variable).place, name))
            if owner and (word := lacks_dollar(name, owner)):
                message = f"'{name}' lacks its $, so nothing gives ${name} a value"
                self._findings.error(
                    "missing-dollar", message, word.place, f"write ${name}", f"${name}"
                )
                continue
            uses = [node.name for node in every(resolved.Variable, [owner])]
            lone = (other for other in bound if other != name and uses.count(other) == 1)
            meant = (other := closest(name, lone)) and f"${other}"
            best = f"did you mean '{meant}'?" if meant else hint
            message = f"nothing gives ${name} a value"
            self._findings.error("unbound-variable", message, variable.place, best, meant)

    def _explain(
        self, owner: resolved.Node, conditions: Sequence[resolved.Condition], bound: Names
    ) -> Plan:
        """Plan the conditions and those inside them, and report why any cannot run."""
        plan = self._planner.plan(conditions, bound)
        for node in conditions:
            if isinstance(node, resolved.Not):
                hint = "'not' binds nothing, so bind it in a condition outside"
                self.require(owner, [node], plan.bound | (variables(node) - node.needs), hint)
                self._explain(owner, node.conditions, node.needs)
            elif isinstance(node, resolved.ExactlyOne):
                counted = self._explain(owner, node.conditions, _NONE)
                hint = "'exactly one' counts by itself, so bind it inside"
                self.require(owner, node.each, counted.bound, hint)
        for node in plan.stuck:
            if isinstance(node, resolved.DefineCall | resolved.BuiltinCall):
                self._explain_call(owner, node, plan.bound)
            elif isinstance(node, resolved.Let):
                self.require(owner, [node.expression], plan.bound, "bind it in another condition")
            elif isinstance(node, resolved.Compare):
                hint = "a comparison binds nothing, so bind it in another condition"
                self.require(owner, [node], plan.bound, hint)
        return plan

    def _explain_call(
        self, owner: resolved.Node, call: resolved.DefineCall | resolved.BuiltinCall, bound: Names
    ) -> None:
        if isinstance(call, resolved.BuiltinCall):
            needed = {at: f"argument {at + 1}" for at in call.relation.needs}
        else:
            plans = self._planner.define_plans(call, bound)
            parameters = enumerate(self._defines[call.name].parameters)
            needed = {
                at: f"${p.name}"
                for at, p in parameters
                if any(p.name not in x.bound for x in plans)
            }
        for at, term in enumerate(call.arguments):
            if at in needed and not is_given(term, bound):
                hint = f"'{call.name}' does not bind its {needed[at]}, so it must be given one"
                self.require(owner, [term], bound, hint)
                if isinstance(term, resolved.Wildcard):
                    message = "'_' matches anything, but one slot or value is needed here"
                    self._findings.error("value-needed", message, term.place, hint)
