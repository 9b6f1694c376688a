"""Updates a factored belief by cases. Factors that the evidence does not involve cost nothing."""

from collections.abc import Collection

from rulekit import limits
from rulekit.engine.budget import Budget, TooManyGoals
from rulekit.engine.case_turn import CaseTurn
from rulekit.engine.mixtures import Part
from rulekit.engine.weighing import independent_parts, weighed_hypotheses
from rulekit.engine.worlds import choices_in
from rulekit.model.belief import Distribution


def new_factors(turn: CaseTurn, touched: Collection[str]) -> list[Distribution]:
    """The new factors of the slots touched, and of all those that the evidence links them to.

    Raises:
        TooManyGoals: If a track that does not prune would pass its limit, or even one slot takes
            too much work.
    """
    pruner, report = turn.pruner, (turn.notices, turn.observer)
    if not pruner.active:
        parts = _parts(turn, touched)
        listed = [(part.slots, part.goals(turn.brancher.budget)) for part in parts]
        return [
            factor for slots, goals in listed for factor in pruner.factors(slots, goals, *report)
        ]

    budget = Budget(turn.brancher.budget.most, limits.LINKED_CELLS)
    tracer = turn.tracer and turn.tracer.draft()
    try:
        parts = _parts(
            turn._replace(brancher=turn.brancher._replace(budget=budget), tracer=tracer), touched
        )
    except TooManyGoals:
        return _slot_by_slot(turn, touched)
    if turn.tracer and tracer:
        turn.tracer.adopt(tracer)

    factors = []
    for part in parts:
        try:
            goals = part.goals(Budget(min(budget.most, limits.LINKED_GOALS), limits.LINKED_CELLS))
        except TooManyGoals:
            alone = part.marginals({}).items()
            factors += [pruner.distribution((slot,), own, *report) for slot, own in alone]
        else:
            factors += pruner.factors(part.slots, goals, *report)
    return factors


def _parts(turn: CaseTurn, touched: Collection[str]) -> list[Part]:
    return independent_parts(turn, weighed_hypotheses(turn, touched), touched)


def _slot_by_slot(turn: CaseTurn, touched: Collection[str]) -> list[Distribution]:
    """Each involved slot's exact new distribution, from only the evidence that it needs."""
    for slot in touched:  # Each hypothesis sums the goals of each slot's factor.
        turn.brancher.budget.spend_on_goals(len(turn.findings) * len(turn.factor(slot).goals), 1)
    read = (
        choice.slot
        for evidence, _, _ in turn.findings
        for choice in choices_in(turn.joint_pieces(evidence))
        if choice.source in (turn.brancher.had, turn.brancher.has) and not choice.member
    )
    factors = {one.slots: None for one in map(turn.old.distribution, (*touched, *read))}
    distributions = []
    for slot in (slot for slots in factors for slot in slots):
        parts = independent_parts(turn, weighed_hypotheses(turn, [slot], only=slot), [slot])
        goals = next(part.marginals({})[slot] for part in parts if slot in part.slots)
        distributions.append(turn.pruner.distribution((slot,), goals, turn.notices, turn.observer))
    return distributions
