"""Trains the default model."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import msgspec
import numpy as np
import torch
from torch import Tensor

from rulekit.scorers.attention.default.batches import Menu, batch_of, menu_of
from rulekit.scorers.attention.default.features import Features, Reader, vocabulary_of
from rulekit.scorers.attention.default.network import Network
from rulekit.scorers.attention.default.scorer import Description
from rulekit.scorers.attention.epochs import fitted
from rulekit.scorers.learner import Learned, Lesson
from rulekit.scorers.targets import Example
from rulekit.scorers.torch_runs import tensors_of

_WIDTH: Final = 64


class _Item(NamedTuple):
    features: Features
    labelled: list[bool]
    said: list[int]
    held: list[int]


def _item(example: Example, reader: Reader) -> _Item:
    targets = example.targets.items()
    said = [reader.numbers.get((slot, value)) for slot, t in targets for value in t.said]
    held = [reader.numbers.get((slot, value)) for slot, t in targets for value in t.held]
    return _Item(
        reader.read(example.turn),
        [slot.name in example.targets for slot in reader.slots],
        [number for number in said if number is not None],
        [number for number in held if number is not None],
    )


def _loss(odds: Tensor, items: Sequence[_Item], menu: Menu) -> Tensor:
    """The log loss, where a value that is held already is as right as "none"."""
    marks = np.zeros((2, *odds.shape), np.float32)
    for row, item in enumerate(items):
        marks[0, row, item.said] = marks[1, row, item.held] = 1
    said, held = torch.from_numpy(marks).to(odds)
    labelled = torch.tensor([item.labelled for item in items], device=odds.device)
    right = torch.where(menu.sums(said) > 0, menu.sums(odds * said), 1 + menu.sums(odds * held))
    one_of = menu.sums(odds).log1p() - (right + 1e-20).log()
    members = menu.sums((odds.log1p() - said * (odds + 1e-20).log()) * (1 - held))
    return (torch.where(menu.is_set, members, one_of) * labelled).sum()


def train(lesson: Lesson, epochs: int | None) -> Learned:
    """Learn from the lesson's examples."""
    lesson = lesson.with_dev()
    taught = {name for example in lesson.train for name in example.targets}
    slots = {name: slot for name, slot in lesson.setup.slots.items() if name in taught}
    vocabulary = vocabulary_of([example.turn for example in lesson.train], slots)
    reader = Reader(vocabulary, slots)
    menu = menu_of(reader, lesson.device)

    def loss_of(network: Network, items: Sequence[_Item]) -> Tensor:
        batch = batch_of([item.features for item in items], reader, torch.float32, lesson.device)
        return _loss(network(batch, network.choices(menu)).odds, items, menu)

    network = fitted(
        Network(vocabulary, _WIDTH).to(lesson.device),
        loss_of,
        ([_item(e, reader) for e in lesson.train], [_item(e, reader) for e in lesson.dev]),
        lambda item: len(item.features.words),
        epochs or min(max(60_000 // len(lesson.train), 4), 40),
        lesson,
    )
    return Learned(msgspec.to_builtins(Description(_WIDTH, vocabulary)), tensors_of(network))
