"""Splits a distribution over goals into its factors: the smallest independent groups of slots."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from operator import itemgetter

Values = tuple[str | None, ...]
"""A value for each slot of a distribution. `None` is unknown."""

Goals = Mapping[Values, float]

Columns = list[int]
"""Some slots, by their places in a goal."""

_ROUNDING = 1e-12
"""How far a goal's probability may be from the product of its parts', if they are independent."""


def picker(columns: Sequence[int]) -> Callable[[Values], Values]:
    """A function that gives these columns of a goal."""
    if len(columns) > 1:
        return itemgetter(*columns)
    return itemgetter(slice(columns[0], columns[0] + 1) if columns else slice(0))


def summed_to(goals: Goals, columns: Sequence[int]) -> dict[Values, float]:
    """The distribution of some columns alone, in the order given."""
    sums: dict[Values, float] = {}
    for part, p in zip(map(picker(columns), goals), goals.values(), strict=True):
        sums[part] = sums.get(part, 0.0) + p
    return sums


def product(left: Goals, right: Goals) -> dict[Values, float]:
    """The distribution of two independent ones together, with their columns side by side."""
    return {a + b: p * q for a, p in left.items() for b, q in right.items()}


def factor_columns(goals: Goals) -> list[Columns]:
    """The columns of each factor. There is only one finest way to split a distribution."""
    values = [dict.fromkeys(column) for column in zip(*goals, strict=True)]
    sure = [[at] for at, held in enumerate(values) if len(held) == 1]
    doubtful = [at for at, held in enumerate(values) if len(held) > 1]
    if len(doubtful) < 2 or len(goals) < 4:  # Two doubtful factors would make four goals.
        return [*sure, doubtful] if doubtful else sure

    # Each block joins the factors of the blocks before it that are not independent beside it.
    factors: list[Columns] = []
    seen: Columns = []
    for block in _plainly_linked(goals, {at: list(islice(values[at], 4)) for at in doubtful}):
        seen += block
        apart = [one for one in factors if _independent(goals, one, _without(seen, [one]))]
        factors = [*apart, _without(seen, apart)]
    return sure + factors


def _without(columns: Columns, groups: list[Columns]) -> Columns:
    return sorted(set(columns).difference(*groups))


def _independent(goals: Goals, left: Columns, right: Columns) -> bool:
    both, cut = summed_to(goals, left + right), len(left)
    a, b = summed_to(both, range(cut)), summed_to(both, range(cut, cut + len(right)))
    total = math.fsum(both.values())
    return all(
        abs(p - a[goal[:cut]] * b[goal[cut:]] / total) <= _ROUNDING for goal, p in both.items()
    )


def _plainly_linked(goals: Goals, values: Mapping[int, list[str | None]]) -> list[Columns]:
    """Blocks of columns that a few look-ups prove linked, which spares most passes over the goals.

    Were two slots in different factors, changing one of them in the likeliest goal would scale
    its probability by the same amount whether or not the other is changed too.
    """
    top = max(goals, key=goals.__getitem__)

    def changed(goal: Values, at: int) -> list[Values]:
        return [(*goal[:at], value, *goal[at + 1 :]) for value in values[at] if value != top[at]]

    near = {at: [(goal, goals.get(goal, 0.0)) for goal in changed(top, at)] for at in values}

    def linked(one: int, other: int) -> bool:
        return any(
            abs(goals[top] * goals.get(both, 0.0) - p * q) > 10 * _ROUNDING
            for goal, p in near[one]
            for both, (_, q) in zip(changed(goal, other), near[other], strict=True)
        )

    blocks: list[Columns] = []
    for at in values:
        joined = [block for block in blocks if any(linked(at, other) for other in block[-8:])]
        blocks = [block for block in blocks if block not in joined]
        blocks.append([*(other for block in joined for other in block), at])
        if len(blocks) > 16:  # The look-ups are proving little, and their number is quadratic.
            return [*blocks, *([later] for later in values if later > at)]
    return blocks
