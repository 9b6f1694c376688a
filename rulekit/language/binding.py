"""Orders conditions so that each variable is bound before it is tested."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, assert_never

from rulekit.language import resolved
from rulekit.language.resolved import Names, every, pick_of, variables

_NONE: Names = frozenset()


class Step(NamedTuple):
    """A condition, in its turn."""

    condition: resolved.Condition
    bound: Names
    """The variables that have a value when it runs."""
    binds: Names
    """Those that it gives one."""
    wanted: Names
    """Those of them that something else reads."""


class Plan(NamedTuple):
    """An order for conditions that must all hold."""

    steps: tuple[Step, ...]
    bound: Names
    """The variables that have a value afterwards."""
    stuck: tuple[resolved.Condition, ...]
    """The conditions that test a variable which nothing binds. A checked program has none."""
    cost: float
    """About how many rows it works through."""


def is_given(term: resolved.Term | None, bound: Names) -> bool:
    """Whether a term's text is known while these variables are bound."""
    return isinstance(term, resolved.Text) or (
        isinstance(term, resolved.Variable) and term.name in bound
    )


def inputs_of(*nodes: resolved.Node | None) -> Names:
    """The variables in these nodes, and the picks whose reports they read."""
    return variables(*nodes).union(pick_of(r.scorer) for r in every(resolved.Report, nodes))


class Planner:
    """Plans the conditions of one program. Of the steps that can run, the cheapest comes next."""

    def __init__(self, defines: Mapping[str, resolved.Define]) -> None:
        self._defines = defines
        self._define_plans: dict[tuple[str, Names], tuple[Plan, ...]] = {}

    def cost(self, step: Step) -> float:
        """About how many rows a step makes of one. To the checker, any order will do."""
        return 0

    def plan(
        self, conditions: Sequence[resolved.Condition], bound: Names = _NONE, outside: Names = _NONE
    ) -> Plan:
        """Order the conditions. `outside` has the variables that are read after them."""
        named = [inputs_of(condition) for condition in conditions]
        uses = Counter(name for names in named for name in names)
        uses.update(pick_of(c.scorer) for c in conditions if isinstance(c, resolved.Suggests))
        shared = outside.union(name for name, count in uses.items() if count > 1)
        ready: dict[int, tuple[float, Step]] = {}
        steps: list[Step] = []
        pending, changed = dict(enumerate(conditions)), None
        rows, cost = 1.0, 0.5
        while True:
            for at, condition in pending.items():
                if changed is not None and changed.isdisjoint(named[at]):
                    continue
                if (after := self._bound_by(condition, named[at], bound)) is not None:
                    step = Step(condition, bound, after - bound, (after - bound) & shared)
                    ready[at] = self.cost(step), step
            if not ready:
                return Plan(tuple(steps), bound, tuple(pending.values()), cost)
            at = min(ready, key=lambda at: (ready[at][0], at))
            growth, step = ready.pop(at)
            if step.binds:
                rows *= growth
                cost = max(cost, rows)
            steps.append(step._replace(bound=bound))
            changed = steps[-1].binds
            bound |= changed
            del pending[at]

    def define_plans(self, call: resolved.DefineCall, bound: Names) -> tuple[Plan, ...]:
        """A plan for each clause of a define, given which arguments have a value."""
        define = self._defines[call.name]
        pairs = zip(define.parameters, call.arguments, strict=False)
        given = frozenset(parameter.name for parameter, term in pairs if is_given(term, bound))
        if (call.name, given) not in self._define_plans:
            parameters = variables(*define.parameters)
            plans = (self.plan(clause.conditions, given, parameters) for clause in define.clauses)
            self._define_plans[call.name, given] = tuple(plans)
        return self._define_plans[call.name, given]

    def _bound_by(self, node: resolved.Condition, named: Names, bound: Names) -> Names | None:
        """The variables that a condition leaves with a value, or `None` if it cannot run yet."""
        match node:
            case resolved.Compare():
                return _NONE if named <= bound else None
            case resolved.Let(_, expression):
                return named if inputs_of(expression) <= bound else None
            case resolved.Not(_, needs):
                return _NONE if needs <= bound else None
            case resolved.ExactlyOne():
                return counted_by(node)
            case resolved.DefineCall(name):
                parameters = variables(*self._defines[name].parameters)
                plans = self.define_plans(node, bound)
                return named if all(not p.stuck and parameters <= p.bound for p in plans) else None
            case resolved.BuiltinCall(_, terms):
                return (
                    named if node.relation.runs_with([is_given(t, bound) for t in terms]) else None
                )
            case resolved.Suggests(scorer):
                return named | {pick_of(scorer)}
            case (
                resolved.Says()
                | resolved.SaysSomething()
                | resolved.Mentions()
                | resolved.ContextHas()
                | resolved.Believes()
                | resolved.Fits()
                | resolved.InList()
                | resolved.FactLookup()
                | resolved.Supported()
                | resolved.CurrentIs()
                | resolved.CurrentOpposed()
            ):
                return named
            case _:
                assert_never(node)


def counted_by(node: resolved.ExactlyOne) -> Names:
    """The variables that `exactly one` counts and binds: all but those that a `not` has alone."""
    inner = (c for c in node.conditions if not isinstance(c, resolved.Not))
    return _NONE.union(
        *(counted_by(c) if isinstance(c, resolved.ExactlyOne) else variables(c) for c in inner)
    )
