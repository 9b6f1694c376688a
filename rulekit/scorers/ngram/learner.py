"""The kind `ngram`: trains and loads its networks."""

import random
from collections.abc import Sequence
from typing import Annotated, Any, Final

import attrs
import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from rulekit.diagnostics import error
from rulekit.model.scorer import ScorerSetup
from rulekit.scorers import learner
from rulekit.scorers.learner import TrainedNetwork, TrainingRun
from rulekit.scorers.ngram.features import Describer, Features, describer_of
from rulekit.scorers.ngram.network import Network, batch_of, rows_of
from rulekit.scorers.ngram.scorer import Description, NgramScorer
from rulekit.scorers.targets import Example
from rulekit.scorers.torch_runs import tensors_of
from rulekit.scorers.words import TOKENS

_WIDTH: Final = 128
_BATCH: Final = 64
_RATE: Final = 5e-3
_RARE: Final = 12
"""A feature that fewer turns have is left out, unless the data is small."""
_EPOCHS: Final = 5
_FORGETTING: Final = 2.5
"""The weight decay of the embedding, which would otherwise learn its turns by heart."""
_LEAST_STEPS: Final = 400


class Options(learner.Options, frozen=True, kw_only=True):
    """What `scorer NAME = ngram(…)` may say."""

    epochs: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """Unless given, it goes by the amount of data."""


def _with_halves(examples: Sequence[Example]) -> list[Example]:
    """Some turns once more without their acts, or their words, so that either serves alone."""
    both = [example for example in examples if example.turn.words and example.turn.user]
    worded = (attrs.evolve(e, turn=attrs.evolve(e.turn, user=())) for e in both[::4])
    parsed = (attrs.evolve(e, turn=attrs.evolve(e.turn, words=())) for e in both[1::8])
    return [*examples, *worded, *parsed]


def _common(turns: Sequence[Features]) -> NDArray[np.int64]:
    """The keys that are worth a row of the embedding, in order."""
    keys, counts = np.unique(np.concatenate([np.unique(t.keys) for t in turns]), return_counts=True)
    return keys[counts >= min(_RARE, 1 + len(turns) // 800)]


def _marks(examples: Sequence[Example], describer: Describer) -> Tensor:
    """By turn and value: whether it is said, whether it is held, and whether its slot counts."""
    marks = np.zeros((3, len(examples), len(describer.pairs)), bool)
    for row, example in enumerate(examples):
        for slot, span in zip(describer.slots, describer.spans, strict=True):
            if (target := example.targets.get(slot.name)) is None:
                continue
            said, held = (
                [describer.numbers[p] for v in values if (p := (slot.name, v)) in describer.numbers]
                for values in (target.said, target.held)
            )
            marks[0, row, said] = marks[1, row, held] = True
            marks[2, row, span] = bool(said) or not target.said
    return torch.from_numpy(marks)


def _loss(logits: Tensor, marks: Tensor, describer: Describer) -> Tensor:
    """The log loss, where a value that is held already is as right as "none"."""
    total = logits.new_zeros(())
    for slot, span in zip(describer.slots, describer.spans, strict=True):
        own, (said, held, labelled) = logits[:, span], marks[:, :, span]
        if slot.many:
            losses = functional.softplus(torch.where(said, -own, own)) * (labelled & ~held)
        else:
            silent = ~said.any(1, keepdim=True)
            right = torch.cat([said | held & silent, silent], 1)
            own = functional.pad(own, (0, 1))
            losses = own.logsumexp(1) - own.masked_fill(~right, -1e9).logsumexp(1)
            losses = losses * labelled[:, 0]
        total = total + losses.sum()
    return total / len(logits)


def train(run: TrainingRun, options: Options) -> TrainedNetwork:
    """Learn from the run's examples, for a fixed number of passes."""
    taught = {name for example in run.train for name in example.targets}
    slots = tuple(slot for name, slot in run.setup.slots.items() if name in taught)
    describer = describer_of(slots, TOKENS)
    if not describer.slots:
        message = "no labelled slot lists its values, so there is nothing to choose from"
        raise error("no-labels", message, hint="list them in the ontology")
    examples = _with_halves(run.train)
    turns = [describer.describe(example.turn) for example in examples]
    keys = _common(turns)
    turns = [turn._replace(keys=rows_of(turn.keys, keys)) for turn in turns]
    marks = _marks(examples, describer).to(run.device)
    met = marks[0].any(0)
    value_rows = met.cumsum(0) * met

    network = Network(len(keys), int(met.sum()), _WIDTH).to(run.device)
    steps = -(-len(turns) // _BATCH)
    epochs = options.epochs or max(_EPOCHS, _LEAST_STEPS // steps)
    groups: list[dict[str, Any]] = [
        {"params": [network.features], "weight_decay": _FORGETTING},
        {
            "params": [
                weights for weights in network.parameters() if weights is not network.features
            ]
        },
    ]
    optimizer = torch.optim.AdamW(groups, _RATE, weight_decay=0.1, fused=True)
    order, rng = list(range(len(turns))), random.Random(run.seed)
    for epoch in range(epochs):
        rng.shuffle(order)
        for step in range(steps):
            done = (epoch * steps + step + 0.5) / (epochs * steps)
            for group in optimizer.param_groups:
                group["lr"] = _RATE * min(10 * done, (1 - done) / 0.9)
            chosen = order[step::steps]
            logits = network(
                batch_of([turns[n] for n in chosen], run.device), describer, value_rows
            )
            optimizer.zero_grad()
            _loss(logits, marks[:, chosen], describer).backward()
            optimizer.step()
        run.progress((epoch + 1) / epochs, f"epoch {epoch + 1} of {epochs}")

    values = [pair for pair, known in zip(describer.pairs, met.tolist(), strict=True) if known]
    description = Description(_WIDTH, [slot.name for slot in describer.slots], values)
    return TrainedNetwork(msgspec.to_builtins(description), {"keys": keys, **tensors_of(network)})


def load(learned: TrainedNetwork, setup: ScorerSetup, options: Options) -> NgramScorer:
    """One network as a scorer."""
    return NgramScorer(learned, setup, options.cutoff)
