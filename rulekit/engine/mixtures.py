"""A new belief before its goals are listed: a weighted sum of products of independent parts.

Listing multiplies out only the parts that differ from term to term. Each slot's own distribution
needs no listing at all.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from rulekit.engine.budget import Budget, TooManyGoals
from rulekit.engine.goals import Steps, moved
from rulekit.model.factors import Goals, Values, picker, product, summed_to

Slots = tuple[str, ...]
Marginals = Mapping[str, Goals]
"""The distribution of each slot alone."""

Known = dict[int, Marginals]
"""Those that have been worked out, by the `id` of their goals. Many parts share old goals."""


class Moved:
    """Some old goals, and the steps that they take."""

    def __init__(self, slots: Slots, goals: Goals, steps: Steps) -> None:
        self.slots, self.old, self.steps = slots, goals, steps
        self._listed: Goals | None = None

    def same_as(self, other: "Part | None") -> bool:
        """Whether the other part is plainly this one."""
        return isinstance(other, Moved) and self.old is other.old and self.steps == other.steps

    def goals(self, budget: Budget) -> Goals:
        """The new goals.

        Raises:
            TooManyGoals: If they are more than the budget allows.
        """
        if self._listed is None:
            self._listed = moved(self.old, self.steps, budget)
        return self._listed

    def marginals(self, known: Known) -> Marginals:
        """Each slot's new distribution."""
        if (old := known.get(id(self.old))) is None:
            old = {slot: summed_to(self.old, [at]) for at, slot in enumerate(self.slots)}
            known[id(self.old)] = old
        new, unlimited = dict(old), Budget(math.inf, math.inf)
        for at, step in self.steps.items():
            new[self.slots[at]] = moved(old[self.slots[at]], {0: step}, unlimited)
        return new


class Mixed:
    """Terms that differ. Each has a probability, and parts that together hold all the slots."""

    def __init__(self, slots: Slots, terms: Sequence[tuple[float, Sequence["Part"]]]) -> None:
        self.slots, self._terms = slots, terms
        self._listed: Goals | None = None

    def same_as(self, other: "Part | None") -> bool:
        """Whether the other part is plainly this one."""
        return self is other

    def goals(self, budget: Budget) -> Goals:
        """The new goals.

        Raises:
            TooManyGoals: If they are more than the budget allows.
        """
        if self._listed is not None:
            return self._listed
        terms = []
        for weight, parts in self._terms:
            listed = [(part.goals(budget), part.slots) for part in parts]
            if (size := math.prod([len(goals) for goals, _ in listed])) > budget.most:
                raise TooManyGoals
            budget.spend_on_goals(2 * size, len(self.slots))
            terms.append((weight, listed))
        sums: dict[Values, float] = {}
        for weight, listed in terms:
            listed.sort(key=lambda part: len(part[0]))
            term, slots = listed[0]
            for goals, more in listed[1:]:
                term, slots = product(term, goals), slots + more
            in_order: Iterable[Values] = term
            if slots != self.slots:
                places = {slot: at for at, slot in enumerate(slots)}
                in_order = map(picker([places[slot] for slot in self.slots]), term)
            for goal, p in zip(in_order, term.values(), strict=True):
                sums[goal] = sums.get(goal, 0.0) + weight * p
            if len(sums) > budget.most:
                raise TooManyGoals
        self._listed = sums
        return sums

    def marginals(self, known: Known) -> Marginals:
        """Each slot's new distribution."""
        marginals: dict[str, dict[Values, float]] = {slot: {} for slot in self.slots}
        for weight, parts in self._terms:
            for part in parts:
                for slot, marginal in part.marginals(known).items():
                    sums = marginals[slot]
                    for value, p in marginal.items():
                        sums[value] = sums.get(value, 0.0) + weight * p
        return marginals


Part = Moved | Mixed
"""A distribution over some slots, whose probabilities sum to 1."""

Term = tuple[float, list[Part], *tuple[object, ...]]
"""A weight, and parts that are independent. Whatever follows them is not read."""


def mix(terms: Sequence[Term], order: Callable[[str], int]) -> list[Part]:
    """The independent parts of a weighted sum: those that all terms share, and one for the rest.

    Args:
        terms: Each holds the same slots. Their weights are scaled to sum to 1.
        order: The sort key of slots.
    """
    shared = terms[0][1]
    if len(terms) == 1:
        return shared
    for _, parts, *_ in terms[1:]:
        if shared:
            by_slots = {part.slots: part for part in parts}
            shared = [part for part in shared if part.same_as(by_slots.get(part.slots))]
    if len(shared) == len(terms[0][1]):
        return shared
    apart, total = {part.slots for part in shared}, sum([term[0] for term in terms])
    rest = [(w / total, [one for one in parts if one.slots not in apart]) for w, parts, *_ in terms]
    slots = sorted((slot for part in rest[0][1] for slot in part.slots), key=order)
    return [*shared, Mixed(tuple(slots), rest)]
