"""Fits thresholds and chances, which have no gradient, by trying values on the real engine."""

import math
from collections.abc import Mapping
from typing import Final

from rulekit.diagnostics import RulekitError
from rulekit.fitting.sample import Progress, Sample
from rulekit.fitting.scales import Scale
from rulekit.tracker.tracker import Tracker

_LEAPS: Final = (-4, -2, -1, 1, 2, 4)
_FINEST_STEP: Final = 0.03
_GAIN: Final = 1e-3
"""A value must lower the sum of all losses by this much to replace another."""


class Search:
    """Moves one parameter at a time: first far, since a threshold's loss has steps, then near."""

    def __init__(
        self, tracker: Tracker, sample: Sample, scales: Mapping[str, Scale], progress: Progress
    ) -> None:
        self._tracker, self._sample = tracker, sample
        self._scales, self._progress = scales, progress
        self._tried: dict[tuple[float, ...], list[float] | None] = {}

    def exercise(self, values: Mapping[str, float]) -> dict[str, int]:
        """For each parameter, the number of dialogs to whose loss it makes a difference."""
        before = self._losses(values) or []
        counts = {}
        for name in self._scales:
            changed: set[int] = set()
            for value in self._far(name, values[name]):
                pairs = zip(before, self._losses({**values, name: value}) or before, strict=True)
                changed.update(n for n, (old, new) in enumerate(pairs) if abs(old - new) > 1e-9)
            counts[name] = len(changed)
        return counts

    def fit(self, values: Mapping[str, float], names: list[str]) -> dict[str, float]:
        """The best values found for these parameters, with the others as they are."""
        best = dict(values)
        for name in names:
            best = self._best(best, name, self._far(name, values[name]))
        step = 0.5
        while step >= _FINEST_STEP:
            before = best
            for name in names:
                best = self._best(best, name, self._steps(name, best[name], (-step, step)))
            if best == before:
                step /= 2
        return best

    def _steps(self, name: str, value: float, steps: tuple[float, ...]) -> list[float]:
        scale = self._scales[name]
        size = 1.0 if scale.low is not None else abs(self._tracker.parameters[name]) / 2 or 1.0
        at = scale.coordinate(value)
        return [scale.rounded(scale.value(at + step * size)) for step in steps]

    def _far(self, name: str, value: float) -> list[float]:
        scale = self._scales[name]
        if scale.low is None or scale.high is None:
            return self._steps(name, value, _LEAPS)
        return [scale.rounded(scale.low + (scale.high - scale.low) * n / 5) for n in range(6)]

    def _best(self, values: dict[str, float], name: str, choices: list[float]) -> dict[str, float]:
        for choice in choices:
            other = {**values, name: choice}
            if self._total(other) < self._total(values) - _GAIN:
                values = other
        return values

    def _total(self, values: Mapping[str, float]) -> float:
        losses = self._losses(values)
        return math.inf if losses is None else math.fsum(losses)

    def _losses(self, values: Mapping[str, float]) -> list[float] | None:
        """The log loss of each dialog, or `None` if the tracker fails with these values."""
        key = tuple(values.values())
        if key not in self._tried:
            self._progress(f"searching: run {len(self._tried) + 1}")
            try:
                tracker = self._tracker.variant(self._tracker.settings.then(parameters=values))
                self._tried[key] = [
                    sum(sums.loss for (_, group), sums in tally.sums.items() if group is None)
                    for tally in self._sample.tallies(tracker)
                ]
            except RulekitError:
                self._tried[key] = None
        return self._tried[key]
