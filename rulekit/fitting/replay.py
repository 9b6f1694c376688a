"""Takes one slot through all recorded dialogs at once, as the engine would without pruning."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rulekit.engine.formulas import CompiledFormula
from rulekit.evaluation.scores import LEAST_PROBABILITY
from rulekit.fitting.recording import Series, fixed_terms
from rulekit.language.resolved import numbers_in
from rulekit.model.ontology import Slot


class _Step(NamedTuple):
    """One turn of each series that has it. Rows are values, one series after another."""

    terms: dict[str, Tensor]
    computed: Tensor
    right: Tensor
    scored: Tensor
    unknown_terms: dict[str, Tensor]
    unknown_right: Tensor
    turn_scored: Tensor


def _step(series: Sequence[Series], turn: int, names: Sequence[str]) -> _Step:
    def split(tables: Sequence[NDArray[Any]]) -> tuple[Tensor, Tensor]:
        rows = np.concatenate([table[turn, :-1] for table in tables])
        return torch.from_numpy(rows), torch.from_numpy(np.stack([t[turn, -1] for t in tables]))

    def named(table: Tensor) -> dict[str, Tensor]:
        return dict(zip(names, table.T.contiguous(), strict=True))

    terms, unknown_terms = split([one.terms for one in series])
    right, unknown_right = split([one.right_values.right for one in series])
    scored, turn_scored = split([one.right_values.scored for one in series])
    computed, _ = split([one.computed for one in series])
    return _Step(
        named(terms), computed, right, scored, named(unknown_terms), unknown_right, turn_scored
    )


class TensorUpdate:
    """The beliefs about one slot, and their loss, as functions of the parameters."""

    def __init__(self, formula: CompiledFormula, slot: Slot, series: Sequence[Series]) -> None:
        self._formula, self._slot = formula, slot
        self._reads = numbers_in([formula.node], "term")
        # With the longest first, the series that go on are always the first rows.
        self.series = sorted(series, key=lambda one: -len(one.terms))
        counts = [[1] * len(one.values) + [one.unheard] for one in self.series]
        self._counts = torch.tensor([n for own in counts for n in own], dtype=torch.float64)
        self._owners = torch.repeat_interleave(torch.tensor(list(map(len, counts))))
        self._dialogs = torch.tensor([one.dialog for one in self.series])
        self._steps = [
            _step([one for one in self.series if len(one.terms) > turn], turn, fixed_terms(formula))
            for turn in range(len(self.series[0].terms))
        ]

    def beliefs(self, parameters: Mapping[str, Tensor]) -> Iterator[tuple[Tensor, Tensor]]:
        """After each turn: the probability of each row, and of each series' unknown."""
        old = torch.zeros_like(self._counts)
        unknown = torch.ones(len(self.series), dtype=torch.float64)
        for step in self._steps:
            old, unknown = old[: len(step.right)], unknown[: len(step.unknown_right)]
            old, unknown = self._advance(old, unknown, step, parameters)
            yield old, unknown

    def losses(self, parameters: Mapping[str, Tensor], dialogs: int) -> Tensor:
        """The log loss of each dialog."""
        total = torch.zeros(dialogs, dtype=torch.float64)
        for step, (new, unknown) in zip(self._steps, self.beliefs(parameters), strict=True):
            if self._slot.many:
                truth, scored = torch.where(step.right, new, 1 - new), step.scored
                owners = self._dialogs[self._owners[: len(new)]]
            else:
                truth = self._sums(new * step.right, step) + unknown * step.unknown_right
                scored, owners = step.turn_scored, self._dialogs[: len(unknown)]
            # Adding the challenge's floor, where it takes the larger, keeps a gradient below it.
            total = total.index_add(0, owners, -(truth + LEAST_PROBABILITY).log() * scored)
        return total

    def _sums(self, rows: Tensor, step: _Step) -> Tensor:
        zeros = rows.new_zeros(len(step.unknown_right))
        return zeros.index_add(0, self._owners[: len(rows)], rows)

    def _advance(
        self, old: Tensor, unknown: Tensor, step: _Step, parameters: Mapping[str, Tensor]
    ) -> tuple[Tensor, Tensor]:
        formula, name, many = self._formula, self._slot.name, self._slot.many
        owners, counts = self._owners[: len(old)], self._counts[: len(old)]
        shared = {"old-unknown": unknown}
        if "rival-old" in self._reads:
            shared["rival-old"] = self._sums(old * counts, step)
        if "best-old" in self._reads:
            shared["best-old"] = torch.zeros_like(unknown).scatter_reduce(0, owners, old, "amax")
        own = {term: values.index_select(0, owners) for term, values in shared.items()}
        if "rival-old" in own:
            own["rival-old"] = (own["rival-old"] - old).clamp(min=0)
        if many:
            own["old-unknown"] = 1 - old
        numbers = {**parameters, **step.terms, **own, "old": old}
        computed = step.computed | (old > 0)
        new = torch.where(computed, formula.value(numbers, name), 0.0).clamp(min=0)

        if formula.node.unknown is None:
            if many:
                return new.clamp(max=1), unknown
            total = self._sums(new, step)
            return new / total.clamp(min=1).index_select(0, owners), (1 - total).clamp(min=0)
        if many:
            absent = torch.where(computed, formula.unknown(numbers, name), 1.0).clamp(min=0)
            return new / torch.where(new == 0, 1.0, new + absent), unknown
        numbers = {**parameters, **step.unknown_terms, **shared, "old": torch.zeros_like(unknown)}
        absent = formula.unknown(numbers, name).clamp(min=0)
        total = self._sums(new * counts, step) + absent
        empty = total == 0
        return new / (total + empty).index_select(0, owners), (absent + empty) / (total + empty)
