"""Packs the features of several turns into tensors."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from rulekit.model.ontology import DONTCARE
from rulekit.scorers.attention.batching import padded
from rulekit.scorers.attention.default.features import Features, Featurizer


class Bags(NamedTuple):
    """Lists of rows of an embedding table, as `EmbeddingBag` takes them."""

    rows: Tensor
    starts: Tensor


def bags(lists: Sequence[Sequence[int]], device: str) -> Bags:
    """The lists, end to end."""
    rows = np.fromiter(chain.from_iterable(lists), np.int64)
    starts = np.array([0, *accumulate(map(len, lists))][:-1], np.int64)
    return Bags(torch.from_numpy(rows).to(device), torch.from_numpy(starts).to(device))


class Candidates(NamedTuple):
    """The slots and values to choose from."""

    slot_names: Bags
    slot_rows: Tensor
    """In the table of the slots that training knew. Row 0 serves all others."""
    is_set: Tensor
    value_names: Bags
    """Each once, since slots often share values."""
    name_of: Tensor
    slot_of: Tensor
    is_dontcare: Tensor

    def sums(self, per_value: Tensor) -> Tensor:
        """For each turn and slot, the sum over its values."""
        zeros = per_value.new_zeros(len(per_value), len(self.is_set))
        return zeros.index_add(1, self.slot_of, per_value)


def candidates_of(featurizer: Featurizer, device: str = "cpu") -> Candidates:
    """The featurizer's slots and values."""

    def names(texts: Iterable[str]) -> Bags:
        cut = map(featurizer.splitter.words_of, texts)
        return bags(
            [[p for word in words for p in featurizer.pieces(word)] for words in cut], device
        )

    rows = {name: row for row, name in enumerate(featurizer.vocabulary.slots, 1)}
    numbers: dict[str, int] = {}
    name_of = [numbers.setdefault(value, len(numbers)) for _, value in featurizer.values]
    return Candidates(
        names(slot.name for slot in featurizer.slots),
        torch.tensor([rows.get(slot.name, 0) for slot in featurizer.slots], device=device),
        torch.tensor([slot.many for slot in featurizer.slots], device=device),
        names(numbers),
        torch.tensor(name_of, device=device),
        torch.tensor([s for s, _ in featurizer.values], device=device),
        torch.tensor([value == DONTCARE for _, value in featurizer.values], device=device),
    )


class Batch(NamedTuple):
    """`Features` of several turns, padded."""

    pieces: Bags
    """Of each distinct word."""
    words: Tensor
    lengths: Tensor
    word_features: Tensor
    hints: Tensor
    acts: Tensor
    cues: Bags
    slot_features: Tensor
    mention_turns: Tensor
    mentions: Tensor
    mention_features: Tensor
    texts: list[list[str]]


def batch_of(
    turns: Sequence[Features], featurizer: Featurizer, dtype: torch.dtype, device: str = "cpu"
) -> Batch:
    """These turns together."""

    def tensor(array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(device, dtype if array.dtype == np.float32 else None)

    numbers = {"": 0}
    words = [np.array([numbers.setdefault(w, len(numbers)) for w in t.words]) for t in turns]
    return Batch(
        bags([featurizer.pieces(word) for word in numbers], device),
        tensor(padded(words)),
        tensor(np.array([len(turn.words) for turn in turns])),
        tensor(padded([turn.word_features for turn in turns])),
        tensor(padded([turn.hints for turn in turns])),
        tensor(np.stack([turn.acts for turn in turns])),
        bags([turn.cues for turn in turns], device),
        tensor(np.stack([turn.slot_features for turn in turns])),
        tensor(np.repeat(np.arange(len(turns)), [len(turn.mentions) for turn in turns])),
        tensor(np.concatenate([turn.mentions for turn in turns])),
        tensor(np.concatenate([turn.mention_features for turn in turns])),
        [turn.words for turn in turns],
    )
