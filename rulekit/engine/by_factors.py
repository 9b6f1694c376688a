"""Updates a factored belief by cases. Factors that the evidence does not involve cost nothing."""

from collections.abc import Collection

from rulekit import limits
from rulekit.engine.case_turn import CaseTurn
from rulekit.engine.goals import TooManyGoals
from rulekit.engine.links import Linker
from rulekit.engine.mixtures import Moved, Part, Term, mix
from rulekit.model.belief import Distribution
from rulekit.model.frozen import EMPTY


def new_factors(turn: CaseTurn, touched: Collection[str]) -> list[Distribution]:
    """The new factors of the slots touched, and of all those that the evidence links them to.

    Raises:
        TooManyGoals: If a track that does not prune would pass its limit.
    """
    linker = Linker(turn.brancher, turn.factor)
    restless = () if turn.brancher.quiet else touched
    terms: list[Term] = [
        (p, linker.parts(turn.joint_pieces(evidence), restless, turn.watch(p, reading)))
        for evidence, p, reading in turn.findings
    ]
    # Under a hypothesis that does not involve a factor, that factor stays as it is.
    involved = {slot: None for _, parts in terms for part in parts for slot in part.slots}
    factors = map(turn.old.distribution, (*involved, *touched))
    still = {one.slots[0]: Moved(one.slots, one.goals, EMPTY) for one in factors}
    for _, parts in terms:
        held = {slot for part in parts for slot in part.slots}
        parts += [part for slot, part in still.items() if slot not in held]
    return [factor for part in mix(terms, turn.brancher.order) for factor in _pruned(turn, part)]


def _pruned(turn: CaseTurn, part: Part) -> list[Distribution]:
    pruner, most = turn.pruner, turn.brancher.max_goals
    try:
        goals = part.goals(min(most, limits.LINKED_GOALS) if pruner.active else most)
    except TooManyGoals:
        if not pruner.active:
            raise
        return [
            pruner.distribution((slot,), alone, turn.notices, turn.observer)
            for slot, alone in part.marginals.items()
        ]
    return pruner.factors(part.slots, goals, turn.notices, turn.observer)
