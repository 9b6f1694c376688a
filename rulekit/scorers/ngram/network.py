"""The network: from the features of turns to a logit for every value, against 0 for "none"."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from rulekit.scorers.ngram.features import MEASURES, Describer, Features


class Batch(NamedTuple):
    """The fields of `Features` for several turns, with rows of the embedding for keys."""

    rows: Tensor
    weights: Tensor
    sizes: Tensor
    candidates: Tensor
    measures: Tensor


def rows_of(keys: NDArray[np.int64], known: NDArray[np.int64]) -> NDArray[np.int64]:
    """The place of each key among the sorted ones that are known, from 1, or else 0."""
    places = np.searchsorted(known, keys, side="right")
    return np.where(known[places - 1] == keys, places, 0)


def batch_of(turns: Sequence[Features], device: str = "cpu") -> Batch:
    """Several turns as one. Their keys must be rows already."""
    rows, weights, sizes, candidates, measures = zip(*turns, strict=True)
    arrays = (*map(np.concatenate, (rows, weights, sizes)), *map(np.stack, (candidates, measures)))
    return Batch._make(torch.from_numpy(array).to(device) for array in arrays)


class Network(nn.Module):
    """Adds two opinions on a value.

    One is learned for each value from the whole turn, and so finds how the recogniser garbles it.
    The other is shared by all values, and so serves those that training never met.
    """

    def __init__(self, features: int, values: int, width: int) -> None:
        super().__init__()
        self.features = nn.Parameter(torch.randn(features + 1, width) * 0.02)
        self.values = nn.Parameter(torch.randn(values + 1, 2 * width + 1) * 0.02)
        self.values.data[0] = 0
        self.turn = nn.Linear(width, width)
        self.measures = nn.Linear(MEASURES, width)
        self.rivals = nn.Linear(width, width)
        self.context = nn.Linear(width, width)
        self.hidden = nn.Linear(width, width)
        self.candidate = nn.Linear(width, 1)
        self.direct = nn.Linear(MEASURES, 1)
        self.anything = nn.Linear(width, 1)
        nn.init.constant_(self.anything.bias, -5)

    def for_scoring(self) -> Self:
        """Done with learning, and in double precision but for the large embedding."""
        self.double().eval().requires_grad_(False)
        self.features.data = self.features.data.float()
        return self

    def forward(self, batch: Batch, describer: Describer, value_rows: Tensor) -> Tensor:
        """By turn and value."""
        width, slots = self.features.shape[1], len(describer.slots)
        weights = batch.weights * (batch.rows > 0)
        if self.training:
            weights = functional.dropout(weights, 0.2)
        starts = batch.sizes.cumsum(0) - batch.sizes
        bags = functional.embedding_bag(
            batch.rows, self.features, starts, mode="sum", per_sample_weights=weights
        )
        bags = bags.view(len(batch.candidates), -1, width).to(self.values.dtype)
        whole, by_slot, by_value = torch.split(bags, [1, slots, sum(describer.counts)], 1)
        whole = functional.dropout(whole, 0.2, self.training)
        values = self.values[value_rows] * (value_rows > 0)[:, None]
        outputs, identities, biases = torch.split(values, [width, width, 1], 1)

        measures = batch.measures.to(bags.dtype)
        own = self.measures(measures) + by_value
        own = (own + functional.embedding(batch.candidates, identities)).relu()
        best = torch.stack([part.max(1).values for part in own.split(describer.counts, 1)], 1)
        about = (self.turn(whole) + by_slot + self.rivals(best)).relu()
        about = functional.dropout(about, 0.1, self.training)
        counts = torch.tensor(describer.counts, device=own.device)
        close = (self.hidden(own) + self.context(about).repeat_interleave(counts, dim=1)).relu()
        anything, mixed = self.anything(about), about + whole
        logits = [
            mixed[:, slot] @ outputs[span].T + anything[:, slot]
            for slot, span in enumerate(describer.spans)
        ]
        every: Tensor = torch.cat(logits, 1) + biases.T
        shared = self.candidate(close) + self.direct(measures)
        return every.scatter_add(1, batch.candidates, shared[..., 0])


def probabilities(logits: Tensor, describer: Describer) -> Tensor:
    """The values of a slot are rivals of each other and of "none", unless it is a set."""
    parts = [
        part.sigmoid() if slot.many else functional.pad(part, (0, 1)).softmax(1)[:, :-1]
        for slot, part in zip(describer.slots, (logits[:, s] for s in describer.spans), strict=True)
    ]
    return torch.cat(parts, 1)
