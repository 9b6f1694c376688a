"""Moves whole goals through the transitions of their slots: all of them, or the likeliest first."""

import heapq
from collections.abc import Iterator, Mapping, Sequence

from rulekit.engine.cases import Moves, Transition
from rulekit.model.belief import Values, rank

Goals = Mapping[Values, float]
Steps = Sequence[tuple[int, Transition]]
"""The transition of each position that may change. Given the steps, positions are independent."""

Branch = tuple[float, Goals, Steps]
"""Some old goals, the probability of a world, and what that world does to them."""


class TooManyGoals(Exception):
    """Listing the goals would take more than was allowed."""


def expand(branches: Sequence[Branch], most: int) -> dict[Values, float]:
    """Every new goal."""
    result: dict[Values, float] = {}
    for weight, goals, steps in branches:
        for index, transition in steps:
            moves, before, after = transition.moves, goals, dict[Values, float]()
            for goal, p in before.items():
                current = goal[index]
                for value, q in moves[current]:
                    new = goal if value == current else (*goal[:index], value, *goal[index + 1 :])
                    after[new] = after.get(new, 0.0) + p * q
                if len(after) > most:
                    raise TooManyGoals
            goals = after
        for goal, p in goals.items():
            result[goal] = result.get(goal, 0.0) + weight * p
        if len(result) > most:
            raise TooManyGoals
    return result


class _Tail:
    """The moves of the positions that a partial goal has yet to fill. Paths share equal tails."""

    __slots__ = ("moves", "next", "peak")

    def __init__(self, moves: Moves, following: "_Tail | None") -> None:
        self.moves = moves
        self.next: _Tail = following or self
        self.peak: float = max(q for _, q in moves) * following.peak if following else 1.0


def _tails(branches: Sequence[Branch]) -> dict[_Tail, float]:
    end = _Tail((), None)
    known: dict[tuple[Transition | None, str | None, _Tail], _Tail] = {}
    masses: dict[_Tail, float] = {}
    for weight, goals, steps in branches:
        transitions = dict(steps)
        for goal, p in goals.items():
            tail = end
            for index in reversed(range(len(goal))):
                transition, current = transitions.get(index), goal[index]
                if (key := (transition, current, tail)) not in known:
                    moves = transition.moves[current] if transition else ((current, 1.0),)
                    known[key] = _Tail(moves, tail)
                tail = known[key]
            masses[tail] = masses.get(tail, 0.0) + weight * p
    return masses


def likeliest(
    branches: Sequence[Branch], floor: float, fallback: int
) -> Iterator[tuple[Values, float]]:
    """The new goals that reach the floor or, if none does, the `fallback` likeliest.

    Goals grow one slot at a time, best first. A partial goal's bound is summed over all branches
    and old goals, so no goal is lost for being made of many small paths.
    """
    order: tuple[tuple[bool, str | None], ...] = ()
    heap = [(0.0, order, 1.0, _tails(branches))]
    found, above = 0, False
    while heap and (above or found < fallback):
        _, order, bound, masses = heapq.heappop(heap)
        if above and bound < floor:
            return
        if not next(iter(masses)).moves:
            found, above = found + 1, above or bound >= floor
            yield tuple([value for _, value in order]), bound
            continue
        children: dict[str | None, dict[_Tail, float]] = {}
        for tail, mass in masses.items():
            following = tail.next
            for value, q in tail.moves:
                child = children.setdefault(value, {})
                child[following] = child.get(following, 0.0) + mass * q
        for value, child in children.items():
            bound = sum([mass * tail.peak for tail, mass in child.items()])
            heapq.heappush(heap, (rank(bound), (*order, (value is None, value)), bound, child))
