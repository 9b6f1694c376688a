"""Fits the parameters of formulas by the gradient of the log loss through whole dialogs."""

import math
from collections.abc import Mapping
from typing import Final

import torch
from torch import Tensor

from rulekit.engine.formulas import CompiledFormula
from rulekit.fitting.methods import FitMethod
from rulekit.fitting.recording import record
from rulekit.fitting.replay import TensorUpdate
from rulekit.fitting.sample import Progress, Sample
from rulekit.fitting.tensors import TENSORS
from rulekit.language import resolved
from rulekit.scorers.torch_runs import one_thread
from rulekit.tracker.tracker import Tracker

_ITERATIONS: Final = 120
_PULL: Final = 0.02
"""What a coordinate pays for the square of its move, so that it stays if the data is silent."""
_NUDGE: Final = 0.5


class Descent:
    """The formulas that have these parameters, recorded on a sample."""

    def __init__(self, tracker: Tracker, sample: Sample, methods: Mapping[str, FitMethod]) -> None:
        self._methods, self._dialogs = methods, len(sample.dialogs)
        formulas = {
            name: CompiledFormula(track.update, TENSORS)
            for name, track in tracker.program.tracks.items()
            if isinstance(track.update, resolved.Formula)
            and any(name in method.tracks for method in methods.values())
        }
        self.replays = {
            (track, slot): TensorUpdate(formulas[track], tracker.layouts[track].slots[slot], series)
            for (track, slot), series in record(tracker, sample, formulas).items()
        }

    def losses(self, values: Mapping[str, float | Tensor], tracks: frozenset[str]) -> Tensor:
        """The log loss of each dialog on these tracks."""
        numbers = {name: torch.as_tensor(v, dtype=torch.float64) for name, v in values.items()}
        total = torch.zeros(self._dialogs, dtype=torch.float64)
        for (track, _), replay in self.replays.items():
            if track in tracks:
                total = total + replay.losses(numbers, self._dialogs)
        return total

    def exercise(self, values: Mapping[str, float], names: list[str]) -> dict[str, int]:
        """For each of these parameters, how many dialogs' losses it makes a difference to."""
        methods, counts = {name: self._methods[name] for name in names}, {}
        with one_thread():
            before = {
                t: self.losses(values, t) for t in {method.tracks for method in methods.values()}
            }
            for name, method in methods.items():
                nudged = method.scale.value(method.scale.coordinate(values[name]) + _NUDGE)
                after = self.losses({**values, name: nudged}, method.tracks)
                counts[name] = int(((after - before[method.tracks]).abs() > 1e-9).sum())
        return counts

    def fit(
        self, values: Mapping[str, float], names: list[str], progress: Progress
    ) -> dict[str, float]:
        """The best values of these parameters, with the others as they are."""
        fitted = dict(values)
        # Tracks that share no parameter are separate problems, and each is quicker alone.
        groups: list[frozenset[str]] = []
        for name in names:
            tracks = self._methods[name].tracks
            linked = [group for group in groups if group & tracks]
            groups = [*(group for group in groups if group not in linked), tracks.union(*linked)]
        with one_thread():
            for tracks in groups:
                own = [name for name in names if self._methods[name].tracks <= tracks]
                fitted |= self._descend(fitted, own, tracks, progress)
        return fitted

    def _descend(
        self,
        values: Mapping[str, float],
        names: list[str],
        tracks: frozenset[str],
        progress: Progress,
    ) -> dict[str, float]:
        scales = [self._methods[name].scale for name in names]
        coordinates = [scale.coordinate(values[n]) for n, scale in zip(names, scales, strict=True)]
        start = torch.tensor(coordinates, dtype=torch.float64)
        point = start.clone().requires_grad_()
        least, best, tries = math.inf, {name: values[name] for name in names}, 0

        def loss() -> float:
            nonlocal least, best, tries
            point.grad = None
            parts = zip(names, scales, point, strict=True)
            tried = {name: scale.value(at, TENSORS) for name, scale, at in parts}
            pull = _PULL * (point - start).square().sum()
            total = (self.losses({**values, **tried}, tracks).sum() + pull) / self._dialogs
            (point.grad,) = torch.autograd.grad(total, point)
            if not (total.isfinite() and point.grad.isfinite().all()):
                point.grad.zero_()
                return 2 * abs(least) + 1 if least < math.inf else 0.0  # Sends the step back.
            if total.item() < least:
                least, best = total.item(), {name: value.item() for name, value in tried.items()}
            tries += 1
            progress(f"fitting {', '.join(sorted(tracks))}: step {tries}, {least:.4f} a dialog")
            return total.item()

        optimiser = torch.optim.LBFGS(
            [point], max_iter=_ITERATIONS, tolerance_change=1e-6, line_search_fn="strong_wolfe"
        )
        optimiser.step(loss)
        return best
