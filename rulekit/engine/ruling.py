"""Weighs goals by the rules that rule them out.

Once all choices are made, such a rule either holds or does not. The rules that hold are a world's
*rulings*, and multiply its probability.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from rulekit.engine.guards import Gate, Guard, Picks, atoms, given
from rulekit.engine.rules import WHOLE_GOAL, Piece
from rulekit.engine.worlds import Pieces, best_pieces

_WITHIN = "rule out within the hypothesis"

Odds = Sequence[tuple[float, Pieces]]
"""The probability of each world of some linked slots, with its rulings."""


def rulings_in(pieces: Pieces) -> tuple[Pieces, Pieces]:
    """The pieces on slots, and each rule's piece of the highest chance among the others."""
    ruling = [piece for piece in pieces if piece.slot == WHOLE_GOAL]
    if not ruling:
        return pieces, ()
    best = best_pieces(ruling)
    return tuple([piece for piece in pieces if piece.slot != WHOLE_GOAL]), tuple(best.values())


def survival(rulings: Pieces, applied: Collection[str]) -> float:
    """What the rules that are applied leave of a world's probability."""
    return math.prod([1.0 - piece.chance for piece in rulings if piece.rule in applied])


class Weighed(NamedTuple):
    """One hypothesis, once goals have been ruled out."""

    probability: float
    """Not yet scaled to sum to 1 with the others'."""
    applied: Collection[str]
    """The rules that count in it."""


def weigh(hypotheses: Sequence[tuple[float, Sequence[Odds]]]) -> list[Weighed]:
    """What ruling out does to each hypothesis.

    Args:
        hypotheses: The probability of each, and the worlds of each independent group of its slots.
    """
    scopes: list[_Scope] = []
    shared: dict[str, None] = {}
    for p, groups in hypotheses:
        pieces: list[Piece] = [one for odds in groups for _, rulings in odds for one in rulings]
        shared |= {piece.rule: None for piece in pieces if piece.effect != _WITHIN}
        own = {piece.rule: None for piece in pieces if piece.effect == _WITHIN}
        within = _applicable(own, [_Scope(1.0, groups, [])])
        scopes.append(_Scope(p / _Scope(1.0, groups, []).left(within), groups, within))
    applied = _applicable(shared, scopes)
    return [Weighed(scope.left(applied), {*scope.applied, *applied}) for scope in scopes]


class _Scope(NamedTuple):
    """A hypothesis, with the rules that already count in it."""

    weight: float
    groups: Sequence[Odds]
    applied: list[str]

    def left(self, more: Sequence[str]) -> float:
        """Its probability, if these rules count as well."""
        rules = {*self.applied, *more}
        masses = (sum([p * survival(own, rules) for p, own in odds]) for odds in self.groups)
        return self.weight * math.prod(masses)


def _applicable(rules: Mapping[str, None], scopes: Sequence[_Scope]) -> list[str]:
    """The rules that each leave some goal, provided that together they leave one too."""
    alone = [rule for rule in rules if any(scope.left([rule]) for scope in scopes)]
    return alone if any(scope.left(alone) for scope in scopes) else []


def slots_behind(guard: Guard, picks: Picks) -> set[str]:
    """The slots of the picks that a guard reads, in the alternatives that they may meet."""
    if given(guard, picks) is False:
        return set()
    if isinstance(guard, Gate) and guard.operator != "none":
        return {slot for part in guard.parts for slot in slots_behind(part, picks)}
    return {atom.choice.slot for atom in atoms(guard) if atom.choice in picks}
