"""Finds the likeliest goals when none reaches the threshold and they are too many to list.

A path is one old goal in one branch. The table `masses` has a row for each partial new goal, and a
column for each tail: the moves that some paths have left to make. This is the one place where the
engine computes on arrays, since such tables have millions of cells.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit import limits
from rulekit.engine.budget import Budget
from rulekit.engine.cases import Moves
from rulekit.engine.goals import Branch
from rulekit.model.factors import Goals
from rulekit.model.ranking import tiebreak

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_PATH = 8
"""What one slot of one path costs, in the cells of a `Budget`."""


class _Level(NamedTuple):
    """One slot. Its tails are sorted by the tail that follows."""

    values: list[str | None]
    odds: Floats
    """For each value and tail: the probability of moving to that value."""
    starts: Indices
    """Where the tails that each following tail continues begin."""
    ceilings: Floats
    """For each value and tail: `odds` times those of the best moves at every later slot."""


def likeliest(branches: Sequence[Branch], count: int, budget: Budget) -> Goals:
    """The `count` likeliest new goals. Past the limit on cells, the likeliest that were found."""
    levels, masses = _levels(branches, budget)
    # A narrow search tells how unlikely a goal may be and still count, which bounds the full one.
    goals, missed = _search(levels, masses, count, 0.0, limits.SEARCH_CELLS // 50, count)
    least = min(goals.values()) if len(goals) == count else 0.0
    if missed > least * (1 + 1e-9):
        widest = 20 * count
        goals, _ = _search(levels, masses, count, least * (1 - 1e-9), limits.SEARCH_CELLS, widest)
    return goals


def _levels(branches: Sequence[Branch], budget: Budget) -> tuple[list[_Level], Floats]:
    """Each slot's level, and the mass of each tail of the first."""
    olds = {id(goals): list(zip(*goals, strict=True)) for _, goals, _ in branches}
    width = len(olds[id(branches[0][1])])
    budget.spend(_PATH * width * sum(len(goals) for _, goals, _ in branches))
    weights = np.concatenate(
        [weight * np.array([*goals.values()]) for weight, goals, _ in branches]
    )
    tails, peaks = np.zeros(len(weights), np.intp), np.ones(1)
    levels = []
    for index in reversed(range(width)):
        numbers: dict[Moves, int] = {}
        paths: list[int] = []
        for _, goals, steps in branches:
            column, step = olds[id(goals)][index], steps.get(index)
            moves = {
                old: step.moves[old] if step else ((old, 1.0),) for old in dict.fromkeys(column)
            }
            number = {old: numbers.setdefault(ways, len(numbers)) for old, ways in moves.items()}
            paths += map(number.__getitem__, column)
        values = sorted({v for ways in numbers for v, _ in ways}, key=lambda v: tiebreak((v,)))
        distinct, tails = np.unique(tails * len(numbers) + paths, return_inverse=True)
        budget.spend(len(values) * len(distinct))
        rows = {value: row for row, value in enumerate(values)}
        table = np.zeros((len(values), len(numbers)))
        for ways, number_of_ways in numbers.items():
            for value, q in ways:
                table[rows[value], number_of_ways] = q
        following, first_moves = np.divmod(distinct, len(numbers))
        odds = table[:, first_moves]
        starts = np.flatnonzero(np.diff(following, prepend=-1))
        levels.append(_Level(values, odds, starts, odds * peaks[following]))
        peaks = levels[-1].ceilings.max(axis=0)
    return levels[::-1], np.bincount(tails, weights).astype(np.float64)[None, :]


def _search(
    levels: Sequence[_Level], masses: Floats, count: int, floor: float, cells: int, rows: int
) -> tuple[Goals, float]:
    """The likeliest goals above the floor, and the highest bound that was dropped for room."""
    picks = np.zeros((1, 0), np.intp)
    missed = 0.0
    widest = max(len(level.values) for level in levels)
    for level in levels:
        bounds = (masses @ level.ceilings.T).ravel()
        kept = np.flatnonzero(bounds > floor)
        last = level is levels[-1]
        room = count if last else min(rows, max(1, cells // max(masses.shape[1], widest // 4)))
        if len(kept) > room:
            # Rows are in the order of their values, which a stable sort keeps among equals.
            order = kept[np.argsort(np.round(-np.log(bounds[kept]), 10), kind="stable")]
            missed = missed if last else max(missed, bounds[order[room]])
            kept = np.sort(order[:room])
        parents, values = np.divmod(kept, len(level.values))
        masses = masses[parents]
        masses *= level.odds[values]
        masses = np.add.reduceat(masses, level.starts, axis=1)
        picks = np.column_stack([picks[parents], values])
    columns = ([level.values[n] for n in picks[:, at].tolist()] for at, level in enumerate(levels))
    return dict(zip(zip(*columns, strict=True), masses[:, 0].tolist(), strict=True)), missed
