"""Scores a turn of tracker output as the official scorer of DSTC2 and DSTC3 does."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from rulekit.evaluation.challenge_labels import TurnTruth
from rulekit.evaluation.scored_items import ScoredItem
from rulekit.formats.outputs.dstc_output import OutputTurn
from rulekit.model.belief import Goal

Ranking = list[tuple[Hashable, float]]
"""Hypotheses, likeliest first. `None` is nothing, which has all the mass that no other claims."""

_SCORE = itemgetter(1)


class Item(NamedTuple):
    """A ranking beside the truth: all that any figure of the table needs."""

    top: Hashable
    truth: Hashable
    confidence: float
    probability: float
    others: float
    other_squares: float
    reciprocal_rank: float

    @property
    def l2(self) -> float:
        """The squared distance from certainty of the truth."""
        return (1 - self.probability) ** 2 + self.other_squares


def ranking(scores: Iterable[tuple[Hashable, float]]) -> Ranking:
    """The hypotheses in order, scaled down to 1 or filled up to it. Equal ones keep their order."""
    listed = list(scores)
    # Rounding decides which scores tie on the ROC curve, so this adds as the official scorer does:
    # left to right, which `sum` no longer does.
    total = 0.0
    for _, p in listed:
        total += p
    if total > 1:
        listed, total = [(hypothesis, p / total) for hypothesis, p in listed], 1.0
    listed.append((None, 1 - total))
    listed.sort(key=_SCORE, reverse=True)
    return listed


def measure(ranked: Ranking, truth: Hashable) -> Item:
    """One ranking against the truth."""
    probability = others = squares = reciprocal = 0.0
    for place, (hypothesis, p) in enumerate(ranked, 1):
        if hypothesis == truth:
            probability, reciprocal = p, reciprocal or 1 / place
        else:
            others += p
            squares += p * p
    return Item(ranked[0][0], truth, ranked[0][1], probability, others, squares, reciprocal)


def slot_rankings(output: OutputTurn, slots: Iterable[str]) -> dict[str, Ranking]:
    """A ranking for each slot named, and for any other that the output has."""
    listed = output.goal_labels
    return {s: ranking(listed.get(s, {}).items()) for s in dict.fromkeys([*slots, *listed])}


def measure_product(rankings: Mapping[str, Ranking], goal: Mapping[str, str]) -> Item:
    """The joint goal that is the product of the slots. A rank is the product of their ranks."""
    top, confidence, probability, squares, reciprocal = [], 1.0, 1.0, 1.0, 1.0
    if not goal.keys() <= rankings.keys():
        probability = reciprocal = 0.0
    for slot, ranked in rankings.items():
        item = measure(ranked, goal.get(slot))
        if item.top is not None:
            top.append((slot, item.top))
        confidence *= item.confidence
        probability *= item.probability
        squares *= item.other_squares + item.probability**2
        reciprocal *= item.reciprocal_rank
    return Item(
        frozenset(top) or None,
        frozenset(goal.items()) or None,
        confidence,
        probability,
        1 - probability,
        squares - probability**2,
        reciprocal,
    )


def measure_joint(output: OutputTurn, goal: Mapping[str, str], slots: Iterable[str]) -> Item:
    """The output's joint goal: its own list, or else the product of its slots."""
    if not isinstance(output.goal_labels_joint, list):
        return measure_product(slot_rankings(output, slots), goal)
    listed = [(frozenset(joint.slots.items()), joint.score) for joint in output.goal_labels_joint]
    return measure(ranking(listed), frozenset(goal.items()) or None)


def measure_request(output: OutputTurn, slot: str, truth: bool) -> Item:
    """Yes against no, for one requested slot."""
    if slot not in output.requested_slots:
        return measure([(False, 1.0), (True, 0.0)], truth)
    p = output.requested_slots[slot]
    return measure(ranking([(True, p), (False, 1 - p)]), truth)


def judge(
    truths: Sequence[TurnTruth], outputs: Sequence[OutputTurn], slots: Sequence[str]
) -> list[ScoredItem]:
    """The scored items behind the published figures: schedule 2, label scheme a."""
    scored_items = []
    for turn, (truth, output) in enumerate(zip(truths, outputs, strict=True)):
        if truth.mentioned and truth.goal is not None:
            item = measure_joint(output, truth.goal, slots)
            top = sorted(item.top) if isinstance(item.top, frozenset) else []
            scored_items.append(_scored_item("goal", turn, item, dict(truth.goal), dict(top)))
        if truth.method_heard and truth.method is not None:
            item = measure(ranking(output.method_label.items()), truth.method)
            scored_items.append(
                _scored_item("method", turn, item, _method(truth.method), _method(item.top))
            )
        if truth.requested is not None:
            for slot in truth.pending:
                item = measure_request(output, slot, slot in truth.requested)
                yes: Goal = {"requested": (slot,)}
                sides = (yes if item.truth else {}), (yes if item.top else {})
                scored_items.append(_scored_item("requested", turn, item, *sides))
    return scored_items


def _method(method: Hashable) -> Goal:
    return {"method": method} if isinstance(method, str) and method != "none" else {}


def _scored_item(track: str, turn: int, item: Item, expected: Goal, best: Goal) -> ScoredItem:
    wrong: tuple[str, ...] = ()
    found = len(best)
    if best != expected:
        wrong = tuple(sorted({slot for slot, _ in best.items() ^ expected.items()}))
        found = len(best.items() & expected.items())
    pairs = (found, len(best) - found, len(expected) - found)
    right = item.top == item.truth
    figures = item.confidence, item.probability, item.l2
    return ScoredItem(track, turn, expected, best, *figures, wrong, right, pairs)
