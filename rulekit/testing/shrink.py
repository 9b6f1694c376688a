"""Cuts from a failing dialog whatever it does not need in order to fail."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import attrs

from rulekit.model.act import in_order
from rulekit.model.turn import Turn

T = TypeVar("T")


def shrink(dialog: list[Turn], fails: Callable[[list[Turn]], bool]) -> list[Turn]:
    """A dialog that still fails, and that no single cut leaves failing."""
    while (simpler := next(filter(fails, _simpler_dialogs(dialog)), None)) is not None:
        dialog = simpler
    return dialog


def _simpler_dialogs(dialog: list[Turn]) -> Iterator[list[Turn]]:
    yield from map(list, _less_one(dialog))
    for at, turn in enumerate(dialog):
        for simpler in _simpler_turns(turn):
            yield [*dialog[:at], simpler, *dialog[at + 1 :]]


def _simpler_turns(turn: Turn) -> Iterator[Turn]:
    yield from (attrs.evolve(turn, user=user) for user in _less_one(turn.user))
    yield from (attrs.evolve(turn, words=words) for words in _less_one(turn.words))
    yield from (
        attrs.evolve(turn, system=acts)
        for acts in _less_one(getattr(turn.system, "given", in_order(turn.system)))
    )
    yield from (attrs.evolve(turn, context=kept) for kept in _less_one([*turn.context.items()]))
    yield from (attrs.evolve(turn, facts=dict(kept)) for kept in _less_one([*turn.facts.items()]))
    for scorer, picks in turn.suggestions.items():
        for fewer in _less_one(picks):
            yield attrs.evolve(turn, suggestions={**turn.suggestions, scorer: fewer})
    for at, hypothesis in enumerate(turn.user):
        simpler = [attrs.evolve(hypothesis, acts=a) for a in _less_one(in_order(hypothesis.acts))]
        if hypothesis.score != 1:
            simpler.append(attrs.evolve(hypothesis, score=1.0))
        for other in simpler:
            yield attrs.evolve(turn, user=(*turn.user[:at], other, *turn.user[at + 1 :]))


def _less_one(items: Sequence[T]) -> Iterator[tuple[T, ...]]:
    return ((*items[:at], *items[at + 1 :]) for at in range(len(items)))
