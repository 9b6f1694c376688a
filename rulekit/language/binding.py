"""Orders conditions so that each variable is bound before it is tested."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import attrs

from rulekit.language import syntax

Names = frozenset[str]


def variables(*nodes: syntax.Node | None) -> Names:
    """The names of all variables in these nodes."""
    inside = (inner for node in nodes if node for inner in node.walk())
    return frozenset(inner.name for inner in inside if isinstance(inner, syntax.Variable))


def pick_of(scorer: str) -> str:
    """The hidden variable in which `S suggests` leaves its pick for `S.entropy` and the like."""
    return f"{scorer} suggests"


def report_of(name: str, scorers: Collection[str]) -> tuple[str, str] | None:
    """The scorer and the report that a name such as `words.entropy` means, if it means one."""
    scorer, _, report = name.rpartition(".")
    return (scorer, report) if scorer in scorers else None


@attrs.frozen
class Step:
    """A condition, in its turn."""

    condition: syntax.Condition
    bound: Names
    """The variables that have a value when it runs."""
    outside: Names
    """The variables that appear outside it, and so are local to no `not` inside it."""


@attrs.frozen
class Plan:
    """An order for conditions that must all hold."""

    steps: tuple[Step, ...]
    bound: Names
    """The variables that have a value afterwards."""
    stuck: tuple[syntax.Condition, ...]
    """The conditions that test a variable which nothing binds. A checked program has none."""


class Planner:
    """Plans the conditions of one program, whose defines must not be recursive."""

    def __init__(self, defines: Mapping[str, syntax.Define], scorers: Collection[str]) -> None:
        self._defines = defines
        self._scorers = scorers
        self._define_plans: dict[tuple[str, Names], tuple[Plan, ...]] = {}
        self._define_is_uncertain: dict[str, bool] = {}

    def plan(
        self,
        conditions: Sequence[syntax.Condition],
        bound: Names = frozenset(),
        outside: Names = frozenset(),
    ) -> Plan:
        """Order the conditions: tests as soon as they can run, and tracks and scorers last.

        `outside` has the variables of whatever surrounds them, such as the rule's conclusion.
        """
        own = [variables(condition) for condition in conditions]
        around = [outside.union(bound, *own[:at], *own[at + 1 :]) for at in range(len(own))]
        pending = sorted(range(len(own)), key=lambda at: self._cost(conditions[at]))
        steps = []
        while True:
            for at in pending:
                step = Step(conditions[at], bound, around[at])
                if (binds := self._binds(step)) is not None:
                    steps.append(step)
                    bound |= binds
                    pending.remove(at)
                    break
            else:
                return Plan(tuple(steps), bound, tuple(conditions[at] for at in sorted(pending)))

    def define_plans(self, call: syntax.Holds, bound: Names) -> tuple[Plan, ...]:
        """A plan for each clause of a define, given which arguments have a value."""
        define = self._defines[call.name]
        given = frozenset(
            parameter.name
            for parameter, term in zip(define.parameters, call.arguments, strict=False)
            if isinstance(term, syntax.Text)
            or (isinstance(term, syntax.Variable) and term.name in bound)
        )
        if (call.name, given) not in self._define_plans:
            parameters = variables(*define.parameters)
            plans = (self.plan(clause.conditions, given, parameters) for clause in define.clauses)
            self._define_plans[call.name, given] = tuple(plans)
        return self._define_plans[call.name, given]

    def is_uncertain(self, nodes: Iterable[syntax.Node]) -> bool:
        """Whether any of these reads a track or a scorer, itself or through a define."""
        for inner in (inner for node in nodes for inner in node.walk()):
            if isinstance(inner, syntax.Believes | syntax.Suggests):
                return True
            if isinstance(inner, syntax.Holds) and (define := self._defines.get(inner.name)):
                if define.name not in self._define_is_uncertain:
                    self._define_is_uncertain[define.name] = self.is_uncertain(define.clauses)
                if self._define_is_uncertain[define.name]:
                    return True
        return False

    def _cost(self, condition: syntax.Condition) -> tuple[bool, int]:
        match condition:
            case syntax.Says() | syntax.ContextHas():
                breadth = 1
            case syntax.Holds(name="allows"):
                breadth = 4  # Unbound, it lists every value of a slot.
            case syntax.Holds() | syntax.ExactlyOne() | syntax.Believes() | syntax.Suggests():
                breadth = 2
            case syntax.InList():
                breadth = 3
            case _:
                breadth = 0
        return breadth == 4 or self.is_uncertain([condition]), breadth

    def _binds(self, step: Step) -> Names | None:
        """The variables that have a value after this step, or `None` if it cannot run yet."""
        condition, bound = step.condition, step.bound
        named = variables(condition)
        match condition:
            case syntax.Compare():
                return frozenset() if named | self._picks(condition) <= bound else None
            case syntax.Not(conditions):
                if not named & step.outside <= bound or self.plan(conditions, bound).stuck:
                    return None
                return frozenset()
            case syntax.ExactlyOne(conditions, each):
                # It counts apart from the other conditions, so it gets no value from them.
                inner = self.plan(conditions, outside=step.outside)
                return None if inner.stuck or not variables(*each) <= inner.bound else inner.bound
            case syntax.Holds(name) if name in self._defines:
                parameters = variables(*self._defines[name].parameters)
                plans = self.define_plans(condition, bound)
                return named if all(not p.stuck and parameters <= p.bound for p in plans) else None
            case syntax.Suggests(scorer):
                return named | {pick_of(scorer)}
        return named

    def _picks(self, node: syntax.Node) -> Names:
        names = (inner.text for inner in node.walk() if isinstance(inner, syntax.Name))
        reports = (report_of(name, self._scorers) for name in names)
        return frozenset(pick_of(report[0]) for report in reports if report)
