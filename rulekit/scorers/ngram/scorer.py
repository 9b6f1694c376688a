"""One trained network as a scorer."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

import msgspec
import numpy as np
import torch

from rulekit.model.scorer import ScorerSetup
from rulekit.model.turn import Suggestion, Turn
from rulekit.scorers.learner import TrainedNetwork, check_slots
from rulekit.scorers.ngram.features import describer_of
from rulekit.scorers.ngram.network import Network, batch_of, probabilities, rows_of
from rulekit.scorers.torch_runs import one_thread, restore

_BATCH: Final = 64
_DECIMALS: Final = 8
"""Results are computed in double precision and rounded, which hides the order of summing."""


class Description(msgspec.Struct):
    """What a model folder says of one network."""

    width: int
    slots: list[str]
    values: list[tuple[str, str]]
    """The slots and values that training met, each of which has a vector."""


class NgramScorer:
    """Suggests every value that is at least as likely as the cutoff."""

    def __init__(self, learned: TrainedNetwork, setup: ScorerSetup, cutoff: float) -> None:
        description = msgspec.convert(learned.description, Description)
        known = description.slots
        check_slots(known, setup)
        slots = tuple(slot for name, slot in setup.slots.items() if name in known)
        self._describer = describer_of(slots, learned.splitter)
        weights = dict(learned.tensors)
        self._keys, self._cutoff = weights.pop("keys").astype(np.int64), cutoff
        rows = {pair: row for row, pair in enumerate(description.values, 1)}
        self._value_rows = torch.tensor([rows.get(pair, 0) for pair in self._describer.pairs])
        with torch.random.fork_rng(devices=[]):
            network = Network(len(self._keys), len(rows), description.width)
        restore(network, weights)
        self._network = network.for_scoring()

    def suggest(self, turn: Turn) -> Iterable[Suggestion]:
        """The values that it picks in one turn."""
        return self.suggest_many([turn])[0]

    def suggest_many(self, turns: Sequence[Turn]) -> Sequence[Iterable[Suggestion]]:
        """What `suggest` gives for each turn."""
        with one_thread(), torch.inference_mode():
            batches = (turns[start : start + _BATCH] for start in range(0, len(turns), _BATCH))
            return [picks for batch in batches for picks in self._picks(batch)]

    def _picks(self, turns: Sequence[Turn]) -> Iterator[list[Suggestion]]:
        describer = self._describer
        described = map(describer.describe, turns)
        batch = batch_of([one._replace(keys=rows_of(one.keys, self._keys)) for one in described])
        logits = self._network(batch, describer, self._value_rows)
        for row in probabilities(logits, describer).numpy():
            likely = np.flatnonzero(row >= self._cutoff).tolist()
            yield [Suggestion(*describer.pairs[n], round(float(row[n]), _DECIMALS)) for n in likely]
