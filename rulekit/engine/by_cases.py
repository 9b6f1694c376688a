"""Updates a belief by cases: each old goal goes through each outcome."""

from collections.abc import Iterator, Mapping, Sequence

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.engine.cases import CompiledCases, Decision, Question, Transition
from rulekit.engine.evidence import Evidence, Finding, Part, Position
from rulekit.engine.fusion import Fusion, Policy
from rulekit.engine.goals import Branch, Goals, Steps, TooManyGoals, expand
from rulekit.engine.guards import Choice
from rulekit.engine.memo import Memo
from rulekit.engine.pruning import Pruner
from rulekit.engine.sources import Sources
from rulekit.engine.tracing import Tracer
from rulekit.engine.worlds import Pieces, assume, choices_in, shared_choices, split
from rulekit.model.belief import Belief, Layout, Values, membership
from rulekit.model.frozen import EMPTY, FrozenMap
from rulekit.model.state import Notice

_Key = tuple[Position, Pieces, bool]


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
        self._had, self._has = f"{layout.track} had", f"{layout.track} has"
        self._parts: list[Part] = [tuple((slot, None) for slot in g) for g in layout.groups]
        self._sets = [name for name, slot in layout.slots.items() if slot.many]
        self._decisions = Memo[Question, Decision](
            lambda question: cases.decide(layout.slots[question[0]], question, parameters)
        )
        self._plain = self._transitions(EMPTY)
        self._plain_steps = Memo[tuple[Evidence, Part], Steps](
            lambda key: self._steps(key[1], key[0].over(key[1]), self._plain, False)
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
        touched = {slot for evidence, _, _ in findings for slot in evidence.slots}
        if self._quiet and not touched and not self._pruner.active:
            return old
        guarded = self._transitions(sources) if sources is not EMPTY else self._plain
        turn = findings, sources, guarded, tracer
        pruner, observer = self._pruner, tracer.observer if tracer else None
        distributions = []
        for part, distribution in zip(self._parts, old.distributions, strict=True):
            goals = old.goals(distribution)
            if not (self._quiet and touched.isdisjoint(distribution.slots)):
                goals = self._move(part, goals, *turn, pruner.floor if pruner.active else 0)
            elif not distribution.rest and min(goals.values()) >= pruner.floor:
                distributions.append(distribution)
                continue
            distributions.append(pruner.distribution(distribution.slots, goals, notices, observer))

        sets = {}
        for slot in self._sets:
            members = old.sets.get(slot, EMPTY)
            if slot in touched or (members and not self._quiet):
                moved = self._members(slot, members, findings)
                members = {**members, **{m: self._move_member(old, slot, m, *turn) for m in moved}}
            if members and (kept := pruner.members(slot, members, observer)):
                sets[slot] = kept
        return Belief(self._layout, tuple(distributions), FrozenMap(sets) if sets else EMPTY)

    def _members(
        self, slot: str, old: Mapping[str, float], findings: Sequence[Finding]
    ) -> list[str]:
        """The members of a set that may change."""
        named = {
            piece.value: None
            for evidence, _, _ in findings
            for piece in evidence.slots.get(slot, ())
            if piece.value is None or piece.effect == "support" or piece.value in old
        }
        everyone = old if None in named or not self._quiet else ()
        return [member for member in dict.fromkeys((*everyone, *named)) if member]

    def _move_member(
        self,
        old: Belief,
        slot: str,
        member: str,
        findings: Sequence[Finding],
        sources: Sources,
        guarded: Memo[_Key, Transition],
        tracer: Tracer | None,
    ) -> float:
        part: Part = ((slot, member),)
        goals = membership(member, old.sets.get(slot, EMPTY).get(member, 0.0))
        if self._layout.kind == "jointly" and self._reads_own_goal(findings, slot, member):
            # The member rides along with the joint goal, so that `had` and `has` are exact.
            part = (*self._parts[0], *part)
            joint = old.goals(old.distributions[0]).items()
            goals = {(*goal, *own): q * r for goal, q in joint for own, r in goals.items()}
        moved = self._move(part, goals, findings, sources, guarded, tracer, 0)
        if all(goal[-1] for goal in moved):
            return 1.0  # Not the sum, which rounding would leave a hair below.
        return sum([q for goal, q in moved.items() if goal[-1]])

    def _reads_own_goal(self, findings: Sequence[Finding], slot: str, member: str) -> bool:
        return any(
            choice.source in (self._had, self._has) and choice.member is None
            for evidence, _, _ in findings
            for choice in choices_in(evidence.on(slot, member))
        )

    def _move(
        self,
        part: Part,
        goals: Goals,
        findings: Sequence[Finding],
        sources: Sources,
        guarded: Memo[_Key, Transition],
        tracer: Tracer | None,
        floor: float,
    ) -> Goals:
        """The new goals of one part, less some below the floor."""
        branches: list[Branch] = []
        try:
            for evidence, p, reading in findings:
                if evidence.plain and not tracer:
                    branches.append((p, goals, self._plain_steps[evidence, part]))
                    continue
                for q, some, steps, later in self._branches(
                    part, goals, evidence, sources, guarded
                ):
                    if tracer:
                        tracer.moved(part, reading, (p * q, some, steps))
                    if not later:
                        branches.append((p * q, some, steps))
                        continue
                    updated = expand([(1.0, some, steps)], self._max_goals) or EMPTY
                    for pieces, alike in _by_own_choices(self._has, part, updated, later).items():
                        branches.append((p * q, alike, self._steps(part, pieces, guarded, True)))
                        if tracer:
                            tracer.moved(part, reading, branches[-1])
            if moved := expand(branches, self._max_goals, floor):
                return moved
        except TooManyGoals:
            raise error(
                "limit",
                f"track '{self._layout.track}' would pass {self._max_goals:,} goals",
                hint="add or raise `prune below`, track the slots `separately`, or raise max-goals",
            ) from None
        from rulekit.engine.likeliest import likeliest  # Few turns get here, and it imports numpy.

        return likeliest(branches, limits.GOALS_WHEN_ALL_PRUNED)

    def _branches(
        self,
        part: Part,
        goals: Goals,
        evidence: Evidence,
        sources: Sources,
        guarded: Memo[_Key, Transition],
    ) -> Iterator[tuple[float, Goals, Steps, Pieces]]:
        """Each world in which the positions are independent, with its second pass."""
        pieces = evidence.over(part)
        for given, alike in _by_own_choices(self._had, part, goals, pieces).items():
            shared = shared_choices(given, lambda piece: (piece.slot, piece.afterwards))
            links = [choice for choice in shared if choice.source != self._has]
            for world, p in split(given, links, sources).items():
                first = tuple(piece for piece in world if not piece.afterwards)
                later = tuple(piece for piece in world if piece.afterwards)
                yield p, alike, self._steps(part, first, guarded, False), later

    def _steps(
        self, part: Part, pieces: Pieces, guarded: Memo[_Key, Transition], afterwards: bool
    ) -> Steps:
        by_slot: dict[str, Pieces] = {}
        for piece in pieces:
            by_slot[piece.slot] = (*by_slot.get(piece.slot, ()), piece)
        steps = {}
        for index, position in enumerate(part):
            own = by_slot.get(position[0], ())
            if own or not (self._quiet or afterwards):
                known = self._plain if all(piece.guard is True for piece in own) else guarded
                steps[index] = known[position, own, afterwards]
        return steps

    def _transitions(self, sources: Sources) -> Memo[_Key, Transition]:
        return Memo(
            lambda key: Transition(
                key[0], Fusion(key[1], sources, self._policy), self._decisions, key[2]
            )
        )


def _by_own_choices(source: str, part: Part, goals: Goals, pieces: Pieces) -> dict[Pieces, Goals]:
    """The goals, grouped by what is left of the pieces once a goal answers `had` or `has`."""
    tested = choices_in(pieces)
    own = [(i, choice) for i, at in enumerate(part) if (choice := Choice(source, *at)) in tested]
    if not own:
        return {pieces: goals}
    groups: dict[Pieces, dict[Values, float]] = {}
    group_of: dict[Values, dict[Values, float]] = {}
    for goal, p in goals.items():
        answers = tuple([goal[index] for index, _ in own])
        if answers not in group_of:
            left = assume(pieces, {choice: goal[index] for index, choice in own})
            group_of[answers] = groups.setdefault(left, {})
        group_of[answers][goal] = p
    return dict(groups.items())
