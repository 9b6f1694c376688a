"""A new belief before its goals are listed: a weighted sum of products of independent parts.

Listing multiplies out only the parts that differ from term to term. Each slot's own distribution
needs no listing at all.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, reduce

from rulekit.engine.goals import Steps, TooManyGoals, moved
from rulekit.model.factors import Goals, Values, picker, product, summed_to

Slots = tuple[str, ...]
Marginals = dict[str, dict[Values, float]]
"""The distribution of each slot alone."""

_PATHS_PER_GOAL = 5
"""How many products may be worked out, over all terms, for each goal that may be listed."""


class Moved:
    """Some old goals, and the steps that they take."""

    def __init__(self, slots: Slots, goals: Goals, steps: Steps) -> None:
        self.slots, self._old, self._steps = slots, goals, steps
        self._listed: Goals | None = None

    def same_as(self, other: "Part | None") -> bool:
        """Whether the other part is plainly this one."""
        return isinstance(other, Moved) and self._old is other._old and self._steps == other._steps

    def goals(self, most: int) -> Goals:
        """The new goals.

        Raises:
            TooManyGoals: If there are more than `most`.
        """
        if self._listed is None:
            self._listed = moved(self._old, self._steps, most)
        return self._listed

    @cached_property
    def marginals(self) -> Marginals:
        """Each slot's new distribution."""
        marginals = {}
        for at, slot in enumerate(self.slots):
            old = summed_to(self._old, [at])
            step = self._steps.get(at)
            marginals[slot] = dict(moved(old, {0: step}, math.inf)) if step else old
        return marginals


class Mixed:
    """Terms that differ. Each has a probability, and parts that together hold all the slots."""

    def __init__(self, slots: Slots, terms: Sequence[tuple[float, Sequence["Part"]]]) -> None:
        self.slots, self._terms = slots, terms
        self._listed: Goals | None = None

    def same_as(self, other: "Part | None") -> bool:
        """Whether the other part is plainly this one."""
        return self is other

    def goals(self, most: int) -> Goals:
        """The new goals.

        Raises:
            TooManyGoals: If there are more than `most`, or listing them takes too many products.
        """
        if self._listed is not None:
            return self._listed
        paths = 0
        for _, parts in self._terms:
            size = math.prod([len(part.goals(most)) for part in parts])
            paths += size
            if size > most or paths > _PATHS_PER_GOAL * most:
                raise TooManyGoals
        goals: dict[Values, float] = {}
        for weight, parts in self._terms:
            parts = sorted(parts, key=lambda part: len(part.goals(most)))
            start: Goals = {(): weight}
            term = reduce(product, [part.goals(most) for part in parts], start)
            places = {slot: at for at, slot in enumerate(s for part in parts for s in part.slots)}
            in_order = picker([places[slot] for slot in self.slots])
            for goal, p in zip(map(in_order, term), term.values(), strict=True):
                goals[goal] = goals.get(goal, 0.0) + p
            if len(goals) > most:
                raise TooManyGoals
        self._listed = goals
        return goals

    @cached_property
    def marginals(self) -> Marginals:
        """Each slot's new distribution."""
        marginals: Marginals = {slot: {} for slot in self.slots}
        for weight, parts in self._terms:
            for part in parts:
                for slot, marginal in part.marginals.items():
                    sums = marginals[slot]
                    for value, p in marginal.items():
                        sums[value] = sums.get(value, 0.0) + weight * p
        return marginals


Part = Moved | Mixed
"""A distribution over some slots, whose probabilities sum to 1."""

Term = tuple[float, list[Part]]


def mix(terms: Sequence[Term], order: Callable[[str], int]) -> list[Part]:
    """The independent parts of a weighted sum: those that all terms share, and one for the rest.

    Args:
        terms: Each holds the same slots. Their weights are scaled to sum to 1.
        order: The sort key of slots.
    """
    shared = terms[0][1]
    for _, parts in terms[1:]:
        if shared:
            by_slots = {part.slots: part for part in parts}
            shared = [part for part in shared if part.same_as(by_slots.get(part.slots))]
    if len(shared) == len(terms[0][1]):
        return shared
    apart, total = {part.slots for part in shared}, sum([weight for weight, _ in terms])
    rest = [(w / total, [one for one in parts if one.slots not in apart]) for w, parts in terms]
    slots = sorted((slot for part in rest[0][1] for slot in part.slots), key=order)
    return [*shared, Mixed(tuple(slots), rest)]
