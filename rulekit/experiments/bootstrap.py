"""Intervals and paired comparisons, by drawing whole dialogs with replacement."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulekit.experiments.results import Difference, Estimate

Floats = NDArray[np.float64]
"""Here mostly by dialog, figure, and numerator or denominator."""

_CELLS = 2_000_000
"""How many draws are held at once."""
_RUNS_AT_ONCE = 64


def resampled(runs: Sequence[Floats], resamples: int, seed: int) -> Iterator[Floats]:
    """Each run's figures in each resample. Every run meets the same draws, so they pair up.

    A run has, for each dialog and figure, a numerator and a denominator. A figure is NaN in a
    resample that drew nothing for it.
    """
    for start in range(0, len(runs), _RUNS_AT_ONCE):
        sums = np.stack(runs[start : start + _RUNS_AT_ONCE], axis=1)
        dialogs, random = len(sums), np.random.default_rng(seed)
        step = max(1, _CELLS // dialogs)
        blocks = []
        for done in range(0, resamples, step):
            rows = min(step, resamples - done)
            draws = random.integers(dialogs, size=(rows, dialogs))
            draws += np.arange(rows)[:, None] * dialogs
            counts = np.bincount(draws.ravel(), minlength=rows * dialogs).reshape(rows, dialogs)
            blocks.append(counts.astype(float) @ sums.reshape(dialogs, -1))
        totals = np.concatenate(blocks).reshape(resamples, *sums.shape[1:])
        with np.errstate(invalid="ignore"):
            ratios = totals[..., 0] / totals[..., 1]
        yield from np.moveaxis(ratios, 1, 0)


def _interval(draws: Floats) -> tuple[float, float]:
    low, high = np.percentile(draws, [2.5, 97.5])
    return float(low), float(high)


def _usable(draws: Floats) -> Floats:
    # Rounding, which depends on where a run stands in a matrix, must not pass for a difference.
    return np.round(draws[~np.isnan(draws)], 12) + 0.0


def estimate(value: float, draws: Floats) -> Estimate:
    """A figure with the middle 95% of its resamples."""
    return Estimate(value, *_interval(_usable(draws)))


def difference(value: float, draws: Floats) -> Difference:
    """A difference with its interval, and twice the share of resamples on the rarer side of 0."""
    draws = _usable(draws)
    rarer = min(int((draws <= 0).sum()), int((draws >= 0).sum()))
    return Difference(value, *_interval(draws), min(1.0, 2 * (rarer + 1) / (len(draws) + 1)))
