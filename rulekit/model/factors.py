"""Splits a distribution over goals into its factors: the smallest independent groups of slots."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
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
    for block in _plainly_linked(goals, {at: list(values[at])[:4] for at in doubtful}):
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
    near: dict[int, list[tuple[str | None, float]]] = {}
    for at, some in values.items():
        before, after = top[:at], top[at + 1 :]
        near[at] = [(v, goals.get((*before, v, *after), 0.0)) for v in some if v != top[at]]

    def linked(one: int, block: Columns) -> bool:
        for other in block[-8:]:
            goal = list(top)
            for (a, p), (b, q) in itertools.product(near[one], near[other]):
                goal[one], goal[other] = a, b
                if abs(goals[top] * goals.get(tuple(goal), 0.0) - p * q) > 10 * _ROUNDING:
                    return True
        return False

    blocks: list[Columns] = []
    for at in values:
        joined = [block for block in blocks if linked(at, block)]
        blocks = [block for block in blocks if block not in joined]
        blocks.append([*(other for block in joined for other in block), at])
        if len(blocks) > 16:  # The look-ups are proving little, and their number is quadratic.
            return [*blocks, *([later] for later in values if later > at)]
    return blocks
