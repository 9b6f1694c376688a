"""Moves whole goals through the transitions of their slots, one slot at a time."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from operator import itemgetter

from rulekit.engine.budget import Budget, TooManyGoals
from rulekit.engine.cases import Transition
from rulekit.engine.memo import Memo
from rulekit.model.factors import Goals, Values

Steps = Mapping[int, Transition]
"""The transition of each position that may change. Given the steps, positions are independent."""

Branch = tuple[float, Goals, Steps]
"""The probability of a world, some old goals, and what that world does to them."""

_FEW = 200
"""Up to this many partial goals, moving them all is quicker than weeding them."""

_TRIFLING = 8
"""So few goals are not worth counting as work."""


def expand(branches: Sequence[Branch], budget: Budget, floor: float = 0.0) -> Goals | None:
    """The new goals, less some below the floor. `None` if that leaves none that reaches it."""
    parts = [goals for _, goals, _ in branches]
    work = [(index, number) for number, branch in enumerate(branches) for index in branch[2]]
    work.sort()
    weeded, at = False, -1
    for index, number in work:
        if floor and index != at and sum(map(len, parts)) > _FEW:
            parts, weeded = _weed(branches, parts, index, floor, budget), True
        parts[number], at = _step(parts[number], index, branches[number][2][index], budget), index
    result: dict[Values, float] = {}
    most = budget.most
    for (weight, _, _), goals in zip(branches, parts, strict=True):
        if len(goals) > _TRIFLING:
            budget.spend_on_goals(len(goals), 0)
        for goal, p in goals.items():
            result[goal] = result.get(goal, 0.0) + weight * p
    if weeded and max(result.values(), default=0.0) < floor:
        return None
    if len(result) > most and sum(p >= floor for p in result.values()) > most:
        raise TooManyGoals
    return result


def moved(goals: Goals, steps: Steps, budget: Budget) -> Goals:
    """All the new goals of one branch."""
    for index, transition in steps.items():
        goals = _step(goals, index, transition, budget)
    return goals


def _step(goals: Goals, index: int, transition: Transition, budget: Budget) -> Goals:
    moves, most = transition.moves, budget.most
    after: dict[Values, float] = {}
    for goal, p in goals.items():
        current = goal[index]
        for value, q in moves[current]:
            new = goal if value == current else goal[:index] + (value,) + goal[index + 1 :]  # noqa: RUF005
            after[new] = after.get(new, 0.0) + p * q
        if len(after) > most:
            raise TooManyGoals
    if len(after) > _TRIFLING:
        budget.spend_on_goals(len(after), len(goal))
    return after


def _weed(
    branches: Sequence[Branch], parts: list[Goals], index: int, floor: float, budget: Budget
) -> list[Goals]:
    """Drop the goals whose slots before `index` rule out reaching the floor.

    The bound is summed over all branches and old goals, so no goal is lost for being made of many
    small paths.
    """
    # Until they are moved, branches share their goals, so those are gone through only once.
    distinct = {id(goals): goals for goals in parts}
    for goals in distinct.values():
        budget.spend_on_goals(len(goals), len(next(iter(goals), ())))
    held = Memo[tuple[int, int], set[str | None]](
        lambda key: set(map(itemgetter(key[1]), distinct[key[0]]))
    )
    ceilings = dict.fromkeys(distinct, 0.0)
    for (weight, _, steps), goals in zip(branches, parts, strict=True):
        if goals:
            later = (_peak(held[id(goals), at], step) for at, step in steps.items() if at >= index)
            ceilings[id(goals)] += weight * math.prod(later)
    bounds: dict[Values, float] = {}
    prefixes = {key: list(map(itemgetter(slice(index)), goals)) for key, goals in distinct.items()}
    for key, ceiling in ceilings.items():
        for prefix, p in zip(prefixes[key], distinct[key].values(), strict=True):
            bounds[prefix] = bounds.get(prefix, 0.0) + ceiling * p
    hopeful = {prefix for prefix, bound in bounds.items() if bound >= floor}
    if len(hopeful) == len(bounds):
        return parts
    kept = {
        key: dict(compress(goals.items(), map(hopeful.__contains__, prefixes[key])))
        for key, goals in distinct.items()
    }
    return [kept[id(goals)] for goals in parts]


def _peak(values: Iterable[str | None], transition: Transition) -> float:
    """The probability of the likeliest move that any of these values can make."""
    return max((q for value in values for _, q in transition.moves[value]), default=0.0)
