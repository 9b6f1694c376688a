"""Updates a belief by cases: each old goal goes through each outcome."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.engine.branches import Brancher, Factor, GuardReader, TransitionKey
from rulekit.engine.budget import Budget, TooManyGoals, TooMuchWork
from rulekit.engine.by_factors import new_factors
from rulekit.engine.by_members import new_members
from rulekit.engine.case_turn import CaseTurn
from rulekit.engine.cases import CaseInputs, CompiledCases, Decision, Transition
from rulekit.engine.evidence import Evidence, Finding
from rulekit.engine.fusion import Fusion, Policy
from rulekit.engine.goals import Steps, expand
from rulekit.engine.memo import Memo
from rulekit.engine.pruning import Pruner
from rulekit.engine.rules import WHOLE_GOAL
from rulekit.engine.sources import Sources
from rulekit.engine.tracing import Tracer
from rulekit.engine.weighing import weighed_branches
from rulekit.model.belief import Belief, Distribution, Layout
from rulekit.model.frozen import EMPTY, FrozenMap
from rulekit.model.state import Notice


class CaseUpdate:
    """One track's update by cases, with its parameters bound."""

    def __init__(
        self,
        layout: Layout,
        cases: CompiledCases,
        policy: Policy,
        parameters: Mapping[str, float],
        pruner: Pruner,
        max_goals: int,
    ) -> None:
        self._layout, self._policy, self._quiet = layout, policy, cases.quiet
        self._pruner, self._max_goals = pruner, max_goals
        self._order = {name: at for at, name in enumerate(layout.slots)}.__getitem__
        self._decisions = Memo[CaseInputs, Decision](
            lambda inputs: cases.decide(layout.slots[inputs[0]], inputs, parameters)
        )
        self._unguarded = self._transitions(EMPTY)
        self._readers = Memo(GuardReader)
        self._own = f"{layout.track} had", f"{layout.track} has"
        self._cells = limits.UPDATE_CELLS * max(1, max_goals / limits.GOALS)
        self._plain_steps = Memo(self._steps)

    def apply(
        self,
        old: Belief,
        findings: Sequence[Finding],
        sources: Sources,
        notices: list[Notice],
        tracer: Tracer | None,
    ) -> Belief:
        """The belief after this turn."""
        layout = self._layout
        if not (touched := self._touched(old, findings)):
            return old
        brancher = self._brancher(sources)
        turn = CaseTurn(old, findings, brancher, self._pruner, notices, tracer, self._plain_steps)
        if ruling := WHOLE_GOAL in touched:
            del touched[WHOLE_GOAL]
        single = [slot for slot in touched if slot in layout.positions]
        try:
            sets = old.sets if len(single) == len(touched) else self._sets(turn, touched)
            if not single and not ruling:
                return Belief(layout, old.distributions, sets)
            if layout.whole:
                return Belief(
                    layout, (self._distribution(turn, old.distributions[0], ruling),), sets
                )
            if len(layout.positions) == 1 and not layout.factored:
                only = self._distribution(turn, old.distribution(*single), False)
                return Belief(layout, () if only.blank else (only,), sets)
            return Belief.of(layout, self._distributions(turn, single), sets)
        except TooManyGoals as problem:
            what = f"pass {self._max_goals:,} goals"
            if isinstance(problem, TooMuchWork):
                what = f"take too long to move its goals through {len(findings):,} hypotheses"
            hint = "add or raise `prune below`, track the slots `separately`, or raise max-goals"
            raise error("limit", f"track '{layout.track}' would {what}", hint=hint) from None

    def _distributions(self, turn: CaseTurn, touched: list[str]) -> list[Distribution]:
        """The new distributions, and those that stay as they are."""
        old = turn.old
        if self._layout.factored:
            new = new_factors(turn, touched)
        else:
            touched.sort(key=self._order)
            new = [self._distribution(turn, old.distribution(slot), False) for slot in touched]
        gone = {slot for one in new for slot in one.slots}
        return new + [one for one in old.distributions if one.slots[0] not in gone]

    def _touched(self, old: Belief, findings: Sequence[Finding]) -> dict[str, None]:
        """The slots that may change."""
        touched = {slot: None for evidence, _, _ in findings for slot in evidence.slots}
        if not self._quiet and (old.distributions or old.sets or self._restless):
            held = [slot for one in old.distributions for slot in one.slots]
            touched |= dict.fromkeys((*self._restless, *held, *old.sets))
        if not self._pruner.active:
            return touched
        # A belief may have been stored under another threshold, or have no goal that reaches it.
        floor = self._pruner.floor
        for one in old.distributions:
            if touched.keys().isdisjoint(one.slots) and (
                one.rest or min(one.goals.values()) < floor
            ):
                touched |= dict.fromkeys(one.slots)
        for slot, members in old.sets.items():
            if min(members.values()) < floor:
                touched[slot] = None
        return touched

    @cached_property
    def _restless(self) -> list[str]:
        """The slots to which the cases give a value when they are unknown and have no evidence."""
        return [
            slot
            for slot in self._layout.positions
            if any(value for value, _, _ in self._decisions[slot, None, None, None, False])
        ]

    def _distribution(self, turn: CaseTurn, old: Distribution, ruling: bool) -> Distribution:
        """The new distribution of slots that always stay together."""
        pruner, budget = self._pruner, turn.brancher.budget
        if ruling and old.slots:
            branches = weighed_branches(turn, old)
        else:
            branches = turn.branches(Factor(old.slots, turn.old.goals(old)))
        if not (new := expand(branches, budget, pruner.floor if pruner.active else 0)):
            from rulekit.engine.likeliest import likeliest  # It imports numpy, and is rarely used.

            new = likeliest(branches, limits.GOALS_WHEN_ALL_PRUNED, budget)
        return pruner.distribution(old.slots, new, turn.notices, turn.observer)

    def _sets(self, turn: CaseTurn, touched: Iterable[str]) -> Mapping[str, Mapping[str, float]]:
        sets, slots = dict(turn.old.sets), self._layout.slots
        for slot in touched:
            if slots[slot].many:
                sets[slot] = new_members(turn, slot)
                if not sets[slot]:
                    del sets[slot]
        in_order = {s: sets[s] for s in sorted(sets, key=self._order)} if len(sets) > 1 else sets
        return FrozenMap(in_order)

    def _transitions(self, sources: Sources) -> Memo[TransitionKey, Transition]:
        return Memo(
            lambda key: Transition(
                key[:2], Fusion(key[2], sources, self._policy), self._decisions, key[3]
            )
        )

    def _brancher(self, sources: Sources) -> Brancher:
        guarded = self._unguarded if sources is EMPTY else self._transitions(sources)
        budget = Budget(self._max_goals, self._cells)
        had, has = self._own
        unguarded, readers = self._unguarded, self._readers
        return Brancher(
            had, has, sources, unguarded, guarded, readers, self._quiet, self._order, budget
        )

    def _steps(self, key: tuple[Evidence, tuple[str, ...], str | None]) -> Steps:
        evidence, slots, member = key
        named = [slot for slot in evidence.slots if slot in slots]
        pieces = tuple([piece for slot in named for piece in evidence.on(slot, member)])
        return self._brancher(EMPTY).steps(Factor(slots, EMPTY, member), pieces, False)
