"""Marks which values of a slot are right in each turn, as the corpus's protocol scores them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit.evaluation.challenge_labels import TurnTruth
from rulekit.evaluation.grading import Target
from rulekit.formats.outputs.dstc_output import NO_METHOD
from rulekit.model.ontology import Slot


class TrackLabel(NamedTuple):
    """The right values of one track in one turn."""

    track: str
    turn: int
    pairs: frozenset[tuple[str, str]]
    meaning: Callable[[str, str], str | None]
    covers: Callable[[str], bool]


class RightValues(NamedTuple):
    """Each array has a row for each turn. Columns are values, then all the others, then unknown."""

    right: NDArray[np.bool_]
    scored: NDArray[np.bool_]
    """For a set, each member that is scored. Otherwise the turn is scored if the last column is."""


def track_labels(truth: Sequence[Any]) -> Iterator[TrackLabel]:
    """The label of each track and turn that a protocol's `truth` scores."""
    for turn, item in enumerate(truth):
        if isinstance(item, Target):
            yield TrackLabel(item.track, item.turn, item.pairs, item.meaning, item.covers)
        else:
            yield from _challenge_labels(turn, item)


def _challenge_labels(turn: int, truth: TurnTruth) -> Iterator[TrackLabel]:
    if truth.mentioned and truth.goal is not None:
        yield TrackLabel("goal", turn, frozenset(truth.goal.items()), _itself, bool)
    if truth.method_heard and truth.method is not None:
        pairs = frozenset({("method", truth.method)} - {("method", NO_METHOD)})
        yield TrackLabel("method", turn, pairs, _itself, bool)
    if truth.requested is not None:
        pairs = frozenset(("requested", member) for member in truth.requested)
        yield TrackLabel("requested", turn, pairs, partial(_if_among, truth.pending), bool)


def _itself(slot: str, value: str) -> str | None:
    return None if (slot, value) == ("method", NO_METHOD) else value


def _if_among(members: Sequence[str], _: str, member: str) -> str | None:
    return member if member in members else None


def right_values_of(
    labels: Sequence[TrackLabel], slot: Slot, values: Sequence[str], turns: int
) -> RightValues:
    """The right values by those of a track's labels that cover this slot."""
    right, scored = np.zeros((2, turns, len(values) + 2), bool)
    for label in labels:
        if not label.covers(slot.name):
            continue
        wanted = {value for name, value in label.pairs if name == slot.name}
        meanings = [label.meaning(slot.name, value) for value in values]
        if slot.many:
            scored[label.turn, :-2] |= np.array([m is not None for m in meanings], bool)
            right[label.turn, :-2] |= np.array([m in wanted for m in meanings], bool)
        elif len(wanted) <= 1:
            truth = min(wanted, default=None)
            spelled = truth and slot.resolve(truth)
            unheard = bool(spelled and slot.lists(spelled) and spelled not in values)
            right[label.turn] = [*(m == truth for m in meanings), unheard, truth is None]
            scored[label.turn, -1] = True
    return RightValues(right, scored)
