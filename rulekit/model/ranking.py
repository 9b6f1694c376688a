"""Puts goals in order: the likeliest first, and equally likely ones by their values."""

import heapq
import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from rulekit.model.factors import Goals, Values
from rulekit.model.ontology import Slot

Ranked = tuple[Values, float]


def rank(probability: float) -> float:
    """A sort key that puts the likelier first, and ties those that differ only by rounding."""
    return round(-math.log(probability), 10) if probability > 0 else math.inf


def tiebreak(values: Values) -> list[tuple[bool, str]]:
    """A sort key for equally likely goals: by their values, with unknown last."""
    return [(value is None, value or "") for value in values]


def ranked(goals: Goals) -> list[Ranked]:
    """The goals, likeliest first."""
    if len(goals) == 1:
        return list(goals.items())
    return sorted(goals.items(), key=lambda item: (rank(item[1]), tiebreak(item[0])))


def in_text_order(slot: Slot) -> Iterator[str]:
    """The slot's listed values, sorted as text. Its range is gone through only as far as read."""
    numbers = slot.numbers or range(0)
    named = sorted(islice(slot.listed(), slot.size - len(numbers)))
    numbers = numbers if numbers.step > 0 else numbers[::-1]
    # Among numbers of one sign and length, the order of their texts is that of their sizes.
    runs = []
    for digits in range(1, len(str(max(abs(numbers.start), abs(numbers.stop)))) + 1):
        low, high = 10 ** (digits - 1), 10**digits
        runs.append(_within(numbers, low if digits > 1 else 0, high))
        runs.append(_within(numbers, 1 - high, 1 - low)[::-1])
    return heapq.merge(named, *(map(str, run) for run in runs))


def _within(numbers: range, low: int, high: int) -> range:
    return numbers[bisect_left(numbers, low) : bisect_left(numbers, high)]


def likeliest_products(
    parts: Sequence[tuple[Sequence[int], Iterator[Ranked]]],
) -> Iterator[tuple[list[Values], float]]:
    """Each way to pick one goal from every part, with its probability, likeliest first.

    Args:
        parts: Independent distributions. Each has the places of its slots in the order that breaks
            ties, and its goals, likeliest first.
    """
    read = [[next(goals)] for _, goals in parts]
    first_cost = -math.fsum(math.log(entries[0][1]) for entries in read)
    # A pick names only the parts in which it takes a later goal than the first. Moving down only
    # in parts from the last one moved reaches each pick once, and always from a likelier one.
    heap: list[tuple[float, list[Any], dict[int, int]]] = [(0.0, [], {})]

    def push(picks: dict[int, int]) -> None:
        cost, changes = first_cost, []
        for at, pick in picks.items():
            (first, p), (values, q) = read[at][0], read[at][pick]
            cost += math.log(p) - math.log(q)
            keys = zip(parts[at][0], tiebreak(first), tiebreak(values), strict=True)
            changes += [(place, old, new) for place, old, new in keys if old != new]
        # This sorts as all the values would: the first slot that differs decides.
        order = [(-1, at, new) if new < old else (1, -at, new) for at, old, new in sorted(changes)]
        heapq.heappush(heap, (round(cost, 10), [*order, (0,)], picks))

    while heap:
        picks = heapq.heappop(heap)[2]
        entries = [entries[picks.get(at, 0)] for at, entries in enumerate(read)]
        yield [values for values, _ in entries], math.prod([p for _, p in entries])
        for at in range(max(picks, default=0), len(parts)):
            pick = picks.get(at, 0) + 1
            if pick == len(read[at]):
                read[at] += [entry for entry in islice(parts[at][1], 1) if entry[1]]
            if pick < len(read[at]):
                push({**picks, at: pick})
