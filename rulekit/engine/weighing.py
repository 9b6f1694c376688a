"""Takes a joint belief through each hypothesis, and rules goals out of the results."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rulekit.engine.case_turn import CaseTurn
from rulekit.engine.goals import Branch
from rulekit.engine.guards import Choice, any_of
from rulekit.engine.links import Group, Linker, World
from rulekit.engine.mixtures import Known, Moved, Part, mix
from rulekit.engine.rules import WHOLE_GOAL
from rulekit.engine.ruling import Weighed, slots_behind, survival, weigh
from rulekit.engine.worlds import choices_in
from rulekit.model import trace
from rulekit.model.belief import Distribution
from rulekit.model.factors import summed_to
from rulekit.model.frozen import EMPTY, FrozenMap
from rulekit.model.ranking import likeliest_products, ranked

_TRACED_GOALS = 20
"""Of those that a rule rules out in one world, the likeliest."""


class Hypothesis(NamedTuple):
    """What one finding makes of the factors that it involves."""

    probability: float
    groups: list[Group]
    """Independent of each other. The probabilities of each one's worlds sum to 1."""


def weighed_hypotheses(
    turn: CaseTurn, touched: Collection[str], only: str | None = None
) -> list[Hypothesis]:
    """The hypotheses, once goals have been ruled out. Their probabilities sum to 1.

    Args:
        turn: The track's turn.
        touched: The slots that may change.
        only: If given, the results are right for this slot alone, and take less work.
    """
    linker = Linker(turn.brancher, turn.factor)
    restless = () if turn.brancher.quiet else touched
    before = []
    for evidence, p, hypothesis in turn.findings:
        pieces = turn.joint_pieces(evidence)
        if only:
            pieces = turn.needed_for((only, WHOLE_GOAL), pieces)
        before.append(
            Hypothesis(p, linker.groups(pieces, restless, turn.watch(p, hypothesis, only)))
        )
    if not any(world.rulings for _, groups in before for group in groups for world in group):
        return before

    odds = [
        (p, [[(w.probability, w.rulings) for w in one] for one in groups]) for p, groups in before
    ]
    weights = weigh(odds)
    total = sum([one.probability for one in weights])
    after = [
        Hypothesis(p / total, [_survivors(group, applied) for group in groups])
        for (_, groups), (p, applied) in zip(before, weights, strict=True)
        if p
    ]
    if turn.tracer:
        turn.tracer.ruled_out(_ruled_out(turn, before, weights))
        for event in _reweighed(turn, before, after, only):
            turn.tracer.observer(event)
    return after


def _survivors(group: Group, applied: Collection[str]) -> Group:
    weights = [world.probability * survival(world.rulings, applied) for world in group]
    total = sum(weights)
    return [w._replace(probability=p / total) for w, p in zip(group, weights, strict=True) if p]


def weighed_branches(turn: CaseTurn, old: Distribution) -> list[Branch]:
    """The branches of a track that has one distribution, once goals have been ruled out."""
    branches: list[Branch] = []
    for p, groups in weighed_hypotheses(turn, old.slots):
        own = [
            (p * world.probability, part.old, part.steps)
            for group in groups
            for world in group
            for part in world.parts
            if isinstance(part, Moved)  # As all are, where no two factors are linked.
        ]
        branches += own or [(p, old.goals, EMPTY)]
    return branches


def independent_parts(
    turn: CaseTurn, hypotheses: Sequence[Hypothesis], touched: Collection[str]
) -> list[Part]:
    """The new distribution of all the slots that are involved or touched."""
    order = turn.brancher.order
    terms = [
        (p, [part for group in groups for part in mix(group, order)]) for p, groups in hypotheses
    ]
    # Under a hypothesis that does not involve a factor, that factor stays as it is.
    helds = [{slot: None for part in parts for slot in part.slots} for _, parts in terms]
    involved = {slot: None for held in (*helds, touched) for slot in held}
    still: dict[str, Part] = {}
    for (_, parts), held in zip(terms, helds, strict=True):
        for slot in involved if len(held) < len(involved) else ():
            if slot not in held:
                if slot not in still:
                    slots, goals, _ = turn.factor(slot)
                    still |= dict.fromkeys(slots, Moved(slots, goals, EMPTY))
                parts.append(still[slot])
                held |= dict.fromkeys(still[slot].slots)
    return mix(terms, order)


def _ruled_out(
    turn: CaseTurn, before: Sequence[Hypothesis], weights: Sequence[Weighed]
) -> Iterator[trace.RuledOut]:
    track = turn.old.layout.track
    for (evidence, _, _), (p, groups), (_, applied) in zip(
        turn.findings, before, weights, strict=True
    ):
        for world in (world for group in groups for world in group):
            for piece in world.rulings:
                guards = (
                    one.guard for one in evidence.on(WHOLE_GOAL, None) if one.rule == piece.rule
                )
                guard, chance = any_of(guards), piece.chance * (piece.rule in applied)
                read = choices_in([piece._replace(guard=guard)])
                for goal, q in _goals(
                    turn, world, [c.slot for c in read if c.source == turn.brancher.has]
                ):
                    picks = {Choice(turn.brancher.has, slot): v for slot, v in goal.items()}
                    slots = slots_behind(guard, picks)
                    values = FrozenMap((s, v) for s, v in goal.items() if v and s in slots)
                    yield trace.RuledOut(
                        track, piece.rule, values, p * world.probability * q, chance
                    )


def _goals(
    turn: CaseTurn, world: World, slots: Sequence[str]
) -> Iterator[tuple[dict[str, str | None], float]]:
    """The likeliest values that these slots have in a world, after its first pass."""
    read = {slot: factor for factor in world.read for slot in factor.slots}
    factors = {one.slots: one for one in (read.get(slot) or turn.factor(slot) for slot in slots)}
    names, parts = [], []
    for factor in factors.values():
        own = [slot for slot in factor.slots if slot in slots]
        goals = summed_to(factor.goals, [factor.slots.index(slot) for slot in own])
        parts.append(([turn.brancher.order(slot) for slot in own], iter(ranked(goals))))
        names += own
    for picks, p in islice(likeliest_products(parts), _TRACED_GOALS):
        goal = dict(zip(names, (value for values in picks for value in values), strict=True))
        yield {slot: goal[slot] for slot in sorted(goal, key=turn.brancher.order)}, p


def _reweighed(
    turn: CaseTurn, before: Sequence[Hypothesis], after: Sequence[Hypothesis], only: str | None
) -> Iterator[trace.Reweighed]:
    known: Known = {}
    old_parts = independent_parts(turn, before, ())
    old = {slot: own for part in old_parts for slot, own in part.marginals(known).items()}
    for part in independent_parts(turn, after, old):
        for slot, new in part.marginals(known).items():
            changes = {v: new.get((v,), 0.0) - p for (v,), p in old[slot].items() if v}
            if only in (None, slot) and any(abs(change) > 1e-13 for change in changes.values()):
                yield trace.Reweighed(turn.old.layout.track, slot, FrozenMap(changes))
