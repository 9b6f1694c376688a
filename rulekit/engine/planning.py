"""Guesses how many rows each condition gives, so that the planner runs the narrow ones first."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import assert_never

from rulekit.engine.facts import Columns
from rulekit.engine.relations import Lookup, Relations
from rulekit.engine.scene import MayHold, Signs
from rulekit.language import resolved
from rulekit.language.binding import Planner, Step, is_given
from rulekit.model.ontology import Ontology

_ACTS = 0.3
"""Most turns lack any one act."""
_VALUES, _SLOTS, _CELLS = 8, 4, 10
"""A belief's values for a slot, its known slots, and what a built-in gives."""
_SCORER = 50
"""Not its rows, but high enough that a scorer is asked only when the turn's own conditions hold."""


def columns_of(terms: Sequence[resolved.Term], step: Step) -> tuple[Columns, Columns]:
    """The columns of a lookup whose text is known when it runs, and the others that matter."""
    given = tuple(at for at, term in enumerate(terms) if is_given(term, step.bound))
    wanted = (
        at
        for at, term in enumerate(terms)
        if isinstance(term, resolved.Variable) and at not in given
        if term.name in step.wanted or terms.count(term) > 1
    )
    return given, tuple(wanted)


def terms_of(node: Lookup) -> tuple[resolved.Term, ...]:
    """What a lookup compares with each column."""
    return (node.item,) if isinstance(node, resolved.InList) else node.arguments


class JoinPlanner(Planner):
    """A planner that knows the rows of one ontology."""

    def __init__(self, defines: Mapping[str, resolved.Define], relations: Relations) -> None:
        super().__init__(defines)
        self._relations = relations

    def cost(self, step: Step) -> float:
        """About how many rows it makes of one."""
        match node := step.condition:
            case resolved.Says() | resolved.ContextHas():
                return _ACTS
            case resolved.Believes(slot=slot, value=value):
                slots = 1 if is_given(slot, step.bound) else _SLOTS
                return slots * (_VALUES if step.binds & resolved.variables(value) else 1)
            case resolved.Suggests():
                return _SCORER
            case resolved.FactLookup() | resolved.BuiltinCall() | resolved.InList():
                return self._lookup_cost(node, step)
            case resolved.DefineCall():
                if not (step.binds or self._defines[node.name].reads.scorers):
                    return 1  # It can only drop rows, and its answers are remembered.
                return sum(plan.cost for plan in self.define_plans(node, step.bound))
            case resolved.ExactlyOne() | resolved.Fits():
                return _SCORER if resolved.reads_of([node], self._defines).scorers else 1
            case resolved.Not(conditions):
                # It makes no rows, but seldom drops one, so a laborious one waits for the others.
                reads = resolved.reads_of([node], self._defines)
                if len(conditions) == 1 and not isinstance(conditions[0], resolved.DefineCall):
                    return _SCORER if reads.scorers else 1.5 if reads.tracks else _ACTS
                return _SCORER if reads.scorers else _SLOTS + bool(reads.tracks)
            case (
                resolved.SaysSomething()
                | resolved.Mentions()
                | resolved.Compare()
                | resolved.Let()
                | resolved.Supported()
                | resolved.CurrentIs()
                | resolved.CurrentOpposed()
            ):
                return 0
            case _:
                assert_never(node)

    def _lookup_cost(self, node: Lookup, step: Step) -> float:
        if not step.binds:
            return 0
        if table := self._relations.table_of(node):
            # A fact with no rows may get many from a turn.
            unknown = isinstance(node, resolved.FactLookup) and not table.rows
            return _CELLS if unknown else table.expected_matches(*columns_of(terms_of(node), step))
        assert isinstance(node, resolved.BuiltinCall)
        is_vast = node.relation.is_vast and step.binds & resolved.variables(node.arguments[-1])
        return math.inf if is_vast else _CELLS


class Triggers:
    """Tells from the names of a turn's acts and facts alone which rules cannot hold in it."""

    def __init__(
        self, defines: Mapping[str, resolved.Define], relations: Relations, ontology: Ontology
    ) -> None:
        self._defines, self._relations, self._act_name = defines, relations, ontology.act_name
        self._in_some_turn = self._test(lambda _kind, _name: True)

    def test(self, signs: Signs) -> MayHold:
        """Whether a `when` may hold in a turn with these signs."""
        speakers = {speaker for speaker, _ in signs}
        return self._test(
            lambda kind, name: kind in speakers if name is None else (kind, name) in signs
        )

    def may_ever_fire(self, switch: resolved.Rule | resolved.Rewrite) -> bool:
        """It cannot if it needs a built-in relation for which the ontology gives no rows."""
        if isinstance(switch, resolved.Rewrite) and (switch.otherwise or not switch.clauses):
            return True
        return any(map(self._in_some_turn, switch.clauses))

    def _test(self, has: Callable[[str, str | None], bool]) -> MayHold:
        known: dict[int, bool] = {}

        def may_hold(node: resolved.Node) -> bool:
            if (answer := known.get(id(node))) is None:
                answer = known[id(node)] = worked_out(node)
            return answer

        def worked_out(node: resolved.Node) -> bool:
            match node:
                case resolved.Clause(conditions) | resolved.ExactlyOne(conditions):
                    return all(map(may_hold, conditions))
                case resolved.Says(speaker, act):
                    return has(speaker, self._act_name(act.name))
                case resolved.SaysSomething(speaker):
                    return has(speaker, None)
                case resolved.DefineCall(name):
                    return any(map(may_hold, self._defines[name].clauses))
                case resolved.FactLookup(name, terms):
                    return bool(self._relations.fact(name, len(terms)).rows) or has("fact", name)
                case resolved.BuiltinCall():
                    table = self._relations.table_of(node)
                    return table is None or bool(table.rows)
            return True

        return may_hold
