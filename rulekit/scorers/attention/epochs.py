"""The training loop: passes over the data, until the loss on held-out turns stops falling."""

import copy
import math
import random
from collections.abc import Callable, Sequence
from typing import Final, TypeVar

import torch
from torch import Tensor, nn

from rulekit.scorers.learner import Lesson

Item = TypeVar("Item")
Net = TypeVar("Net", bound=nn.Module)

_BATCH: Final = 32
_PATIENCE: Final = 6


def _batches(
    items: Sequence[Item], length: Callable[[Item], int], rng: random.Random
) -> list[list[Item]]:
    """Items of about one length go together, which saves padding."""
    ordered = sorted(items, key=lambda item: length(item) * rng.uniform(0.6, 1.4))
    batches = [ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH)]
    rng.shuffle(batches)
    return batches


def fitted(
    network: Net,
    loss_of: Callable[[Net, Sequence[Item]], Tensor],
    items: tuple[Sequence[Item], Sequence[Item]],
    length: Callable[[Item], int],
    epochs: int,
    lesson: Lesson,
) -> Net:
    """The running mean of the network's weights, from the epoch that did best on dev.

    `items` are those to train on and those to stop on; `loss_of` sums over a batch.
    """
    rng = random.Random(lesson.seed)
    train, dev = items[0], _batches(items[1], length, rng)
    optimizer = torch.optim.AdamW(network.parameters(), 4e-3, weight_decay=0.05, fused=True)
    mean = copy.deepcopy(network).eval().requires_grad_(False)
    best, best_loss, best_epoch, steps = mean, math.inf, 0, 0
    for epoch in range(1, epochs + 1):
        batches = _batches(train, length, rng)
        for batch in batches:
            optimizer.zero_grad()
            (loss_of(network, batch) / _BATCH).backward()  # type: ignore[no-untyped-call]
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            steps += 1
            share = max(0.3 / len(batches), 5 / (steps + 4))
            for slow, fast in zip(mean.parameters(), network.parameters(), strict=True):
                slow.lerp_(fast.detach(), share)
        note = f"epoch {epoch} of {epochs}"
        if dev:
            loss = sum(loss_of(mean, batch).item() for batch in dev) / len(items[1])
            note += f", loss {loss:.3f} on held-out turns"
            if loss < best_loss:
                best, best_loss, best_epoch = copy.deepcopy(mean), loss, epoch
        lesson.progress(epoch / epochs, note)
        if dev and epoch - best_epoch >= _PATIENCE:
            break
    return best
