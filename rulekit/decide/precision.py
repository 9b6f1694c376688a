"""Finds the thresholds that give a wanted precision, and measures what thresholds deliver."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from os import PathLike
from typing import NamedTuple, get_args

import attrs

from rulekit.decide.decisions import SLACK, Action, action_for, are_close
from rulekit.decide.predictions import Prediction, predictions_by_dialog
from rulekit.decide.thresholds import Thresholds
from rulekit.diagnostics import error
from rulekit.formats.corpora.opening import open_corpus
from rulekit.tracker.tracker import Tracker

_STEPS = 10_000
"""Thresholds have four decimals."""
_MARGIN = 1.645
"""Standard errors, for a one-sided bound at 95%."""


class ActionCount(NamedTuple):
    """How often one action was taken, and how often its values held the right one."""

    decisions: int
    right: int


def action_counts(
    predictions: Iterable[Prediction], thresholds: Thresholds
) -> dict[Action, ActionCount]:
    """What these thresholds deliver. An `ask` names no value, so none is right."""
    taken: Counter[Action] = Counter()
    right: Counter[Action] = Counter()
    for prediction in predictions:
        action = action_for(prediction.first, prediction.second, thresholds)
        taken[action] += 1
        if action != "ask":
            right[action] += prediction.first_right or (
                action == "choose" and prediction.second_right
            )
    return {action: ActionCount(taken[action], right[action]) for action in get_args(Action)}


class _Candidate(NamedTuple):
    probability: float
    right: bool
    speaker: str


def _downwards(candidates: Iterable[_Candidate]) -> Iterator[tuple[float, Iterator[_Candidate]]]:
    """From the highest threshold down, each with the candidates that it lets in."""

    def threshold(candidate: _Candidate) -> float:
        return math.floor((candidate.probability + SLACK) * _STEPS) / _STEPS

    return groupby(sorted(candidates, reverse=True), threshold)


def _assured(candidates: Iterable[_Candidate]) -> Iterator[tuple[float, float]]:
    """From the highest threshold down, each with the precision that it can be relied on for.

    That is the observed one less a margin, from a standard error that is clustered by speaker.
    """
    counts: Counter[str] = Counter()
    rights: Counter[str] = Counter()
    count = right = 0
    nn = nr = rr = 0  # Sums over speakers of their count squared, times right, and right squared.
    for threshold, group in _downwards(candidates):
        for _, hit, speaker in group:
            n, r = counts[speaker], rights[speaker]
            nn, nr, rr = nn + 2 * n + 1, nr + r + hit * (n + 1), rr + hit * (2 * r + 1)
            counts[speaker], rights[speaker] = n + 1, r + hit
            count, right = count + 1, right + hit
        share = right / count
        deviation = math.sqrt(max(0.0, rr - 2 * share * nr + share**2 * nn)) / count
        # One more, counted as wrong, keeps a few hits with no error from passing for certainty.
        yield threshold, right / (count + 1) - _MARGIN * deviation


def _lowest(candidates: Sequence[_Candidate], wanted: float) -> float:
    """The lowest threshold above which the candidates are right as often as is wanted."""
    assured = dict(_assured(candidates))
    if enough := [threshold for threshold, precision in assured.items() if precision >= wanted]:
        return min(enough)
    best = math.floor(max([0.0, *assured.values()]) * 1000) / 1000
    message = (
        f"no threshold gives 'accept' a precision of {wanted:g}: "
        f"these {len(candidates):,} decisions assure at most {best:g}"
    )
    raise error("precision", message, hint="ask for less, or give more dialogs")


def _worthwhile(candidates: Iterable[_Candidate], wanted: float, never: float) -> float:
    """The threshold at which the candidates just above it are still right as often as is wanted.

    A share over all above it would let good questions pay for hopeless ones. This is the point at
    which an isotonic regression crosses `wanted`.
    """
    found, best, surplus = never, 0.0, 0.0
    for threshold, group in _downwards(candidates):
        surplus += sum(candidate.right - wanted for candidate in group)
        if surplus > best + SLACK:
            found, best = threshold, surplus
    return found


def check_precisions(*wanted: float | None) -> None:
    """Refuse what is no precision, before any tracking is spent on it."""
    for precision in wanted:
        if precision is not None and not 0 < precision < 1:
            message = f"a precision lies above 0 and below 1, such as 0.95, not {precision:g}"
            raise error("bad-option", message)


def thresholds_for(
    predictions: Sequence[Prediction], precision: float, question_precision: float | None
) -> Thresholds:
    """Each threshold in turn, from the predictions that the ones before it leave."""

    def single(prediction: Prediction) -> _Candidate:
        return _Candidate(prediction.first, prediction.first_right, prediction.speaker)

    def pair(prediction: Prediction) -> _Candidate:
        right = prediction.first_right or prediction.second_right
        return _Candidate(prediction.first + prediction.second, right, prediction.speaker)

    # The sure values would otherwise pay for accepting others that are more likely wrong.
    likely = [
        single(prediction)
        for prediction in predictions
        if prediction.first + SLACK >= 0.5 + 1 / _STEPS
    ]
    found = Thresholds(accept=_lowest(likely, precision))
    if question_precision is None:
        return found
    left = [
        prediction
        for prediction in predictions
        if action_for(prediction.first, prediction.second, found) != "accept"
    ]
    if pairs := [
        pair(prediction) for prediction in left if are_close(prediction.first, prediction.second)
    ]:
        found = attrs.evolve(found, choose=_worthwhile(pairs, question_precision, 1.0))
    if singles := [single(c) for c in left if action_for(c.first, c.second, found) != "choose"]:
        confirm = _worthwhile(singles, question_precision, found.accept)
        found = attrs.evolve(found, confirm=confirm)
    return found


def fit_thresholds(
    tracker: Tracker,
    data: str | PathLike[str],
    precision: float = 0.95,
    question_precision: float | None = None,
) -> Thresholds:
    """Find from labelled dialogs the lowest thresholds that give a wanted precision.

    Args:
        tracker: The tracker that the thresholds are for.
        data: A file or folder of labelled dialogs, or a dataset's name.
        precision: The share of accepted values that must be right.
        question_precision: If given, `choose` and `confirm` are set too: where even the most
            doubtful questions name the right value this often.

    Returns:
        The thresholds, the same for every slot.

    Raises:
        RulekitError: `precision`, if the dialogs cannot assure that much; `no-labels`;
            `bad-option`, for a precision that is out of range; or if the dialogs cannot be read.
    """
    check_precisions(precision, question_precision)
    predictions = list(chain.from_iterable(predictions_by_dialog(tracker, open_corpus(data))))
    return thresholds_for(predictions, precision, question_precision)
