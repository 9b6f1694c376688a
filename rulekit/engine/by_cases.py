"""Updates a belief by cases: each old goal goes through each outcome."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.engine.branches import Brancher, Factor
from rulekit.engine.by_factors import new_factors
from rulekit.engine.by_members import new_members
from rulekit.engine.case_turn import CaseTurn, on_single_slots
from rulekit.engine.cases import CompiledCases, Decision, Question, Transition
from rulekit.engine.evidence import Evidence, Finding
from rulekit.engine.fusion import Fusion, Policy
from rulekit.engine.goals import Branch, Steps, TooManyGoals, expand
from rulekit.engine.memo import Memo
from rulekit.engine.pruning import Pruner
from rulekit.engine.sources import Sources
from rulekit.engine.tracing import Tracer
from rulekit.engine.worlds import Pieces
from rulekit.model.belief import Belief, Distribution, Layout
from rulekit.model.frozen import EMPTY, FrozenMap
from rulekit.model.state import Notice

_TransitionKey = tuple[str, str | None, Pieces, bool]
"""A slot, the member at hand if it is a set, its pieces, and whether the pass is the second."""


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
        self._decisions = Memo[Question, Decision](
            lambda question: cases.decide(layout.slots[question[0]], question, parameters)
        )
        self._unguarded = self._transitions(EMPTY)
        self._sourceless = self._brancher(EMPTY)
        whole = Factor(tuple(layout.positions), EMPTY)
        self._whole_steps = Memo[Evidence, Steps](
            lambda evidence: self._sourceless.steps(whole, on_single_slots(evidence, layout), False)
        )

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
        brancher = self._sourceless if sources is EMPTY else self._brancher(sources)
        turn = CaseTurn(old, findings, brancher, self._pruner, notices, tracer)
        single = [slot for slot in touched if slot in layout.positions]
        try:
            sets = old.sets if len(single) == len(touched) else self._sets(turn, touched)
            if not single:
                return Belief(layout, old.distributions, sets)
            if layout.whole:
                return Belief(layout, (self._distribution(turn, old.distributions[0]),), sets)
            if layout.factored:
                changed = new_factors(turn, single)
            else:
                single.sort(key=self._order)
                changed = [self._distribution(turn, old.distribution(slot)) for slot in single]
        except TooManyGoals:
            raise error(
                "limit",
                f"track '{layout.track}' would pass {self._max_goals:,} goals",
                hint="add or raise `prune below`, track the slots `separately`, or raise max-goals",
            ) from None
        gone = {slot for one in changed for slot in one.slots}
        kept = [one for one in old.distributions if one.slots[0] not in gone]
        return Belief.of(layout, kept + changed, sets)

    def _touched(self, old: Belief, findings: Sequence[Finding]) -> dict[str, None]:
        """The slots that may change."""
        touched = {slot: None for evidence, _, _ in findings for slot in evidence.slots}
        if not self._quiet:
            held = [slot for one in old.distributions for slot in one.slots]
            touched |= dict.fromkeys((*self._restless, *held, *old.sets))
        # A belief may have been stored under another threshold, or have no goal that reaches it.
        floor = self._pruner.floor
        for one in old.distributions:
            if one.rest or min(one.goals.values()) < floor:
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

    def _distribution(self, turn: CaseTurn, old: Distribution) -> Distribution:
        """The new distribution of slots that always stay together."""
        pruner, whole, goals = self._pruner, self._layout.whole, turn.old.goals(old)
        branches: list[Branch] = []
        for evidence, p, reading in turn.findings:
            if whole and evidence.plain and not turn.tracer:
                branches.append((p, goals, self._whole_steps[evidence]))
                continue
            pieces = turn.joint_pieces(evidence) if whole else evidence.on(old.slots[0], None)
            found = turn.brancher.branches(Factor(old.slots, goals), pieces, turn.watch(p, reading))
            branches += [(p * q, some, steps) for q, some, steps in found]
        if not (new := expand(branches, self._max_goals, pruner.floor if pruner.active else 0)):
            from rulekit.engine.likeliest import likeliest  # It imports numpy, and is rarely used.

            new = likeliest(branches, limits.GOALS_WHEN_ALL_PRUNED)
        return pruner.distribution(old.slots, new, turn.notices, turn.observer)

    def _sets(self, turn: CaseTurn, touched: Iterable[str]) -> Mapping[str, Mapping[str, float]]:
        slots = self._layout.slots
        sets = {**turn.old.sets, **{s: new_members(turn, s) for s in touched if slots[s].many}}
        return FrozenMap([(s, sets[s]) for s in sorted(sets, key=self._order) if sets[s]])

    def _transitions(self, sources: Sources) -> Memo[_TransitionKey, Transition]:
        return Memo(
            lambda key: Transition(
                key[:2], Fusion(key[2], sources, self._policy), self._decisions, key[3]
            )
        )

    def _brancher(self, sources: Sources) -> Brancher:
        guarded, track = self._transitions(sources), self._layout.track

        def transition(*key: *_TransitionKey) -> Transition:
            for piece in key[2]:
                if piece.guard is not True:
                    return guarded[key]
            return self._unguarded[key]

        had, has = f"{track} had", f"{track} has"
        return Brancher(had, has, sources, transition, self._quiet, self._order, self._max_goals)
