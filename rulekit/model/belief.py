"""What one track believes: independent distributions over goals, and sets beside them."""

import heapq
import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Literal

import attrs

from rulekit.diagnostics import did_you_mean, error
from rulekit.model.frozen import EMPTY, FrozenMap
from rulekit.model.ontology import Slot, fold

Kind = Literal["jointly", "separately", "as sets", "as one of", "as any of"]

Values = tuple[str | None, ...]
"""A value for each slot of a distribution. `None` is unknown."""

Goal = dict[str, str | tuple[str, ...]]
"""The slots that are known, each with its value or, for a set, its members."""

Query = Mapping[str, str | Collection[str] | None]


def rank(probability: float) -> float:
    """A sort key that puts the likelier first, and ties those that differ only by rounding."""
    return round(-math.log(probability), 10) if probability > 0 else math.inf


def tiebreak(values: Values) -> list[tuple[bool, str]]:
    """A sort key for equally likely goals: by their values, with unknown last."""
    return [(value is None, value or "") for value in values]


def ranked(goals: Mapping[Values, float]) -> list[tuple[Values, float]]:
    """The goals, likeliest first."""
    if len(goals) == 1:
        return list(goals.items())
    return sorted(goals.items(), key=lambda item: (rank(item[1]), tiebreak(item[0])))


def membership(member: str, probability: float) -> dict[Values, float]:
    """One member of a set as a distribution of its own."""
    sides = ((member,), probability), ((None,), 1.0 - probability)
    return {side: p for side, p in sides if p}


@attrs.frozen(cache_hash=True)
class Layout:
    """The shape of a track's belief. Its slots have `many` set where the track holds a set."""

    track: str
    kind: Kind
    slots: Mapping[str, Slot] = attrs.field(eq=False, repr=False)
    factored: bool = False
    """It is a joint track that keeps independent slots in separate distributions."""

    @cached_property
    def groups(self) -> tuple[tuple[str, ...], ...]:
        """The slots of each distribution."""
        single = tuple(name for name, slot in self.slots.items() if not slot.many)
        return (single,) if self.kind == "jointly" else tuple((name,) for name in single)

    @cached_property
    def positions(self) -> Mapping[str, tuple[int, int]]:
        """For each slot that is no set: which distribution holds it, and where in its goals."""
        return {
            name: (number, index)
            for number, group in enumerate(self.groups)
            for index, name in enumerate(group)
        }

    @cached_property
    def _names(self) -> dict[str, str]:
        return {fold(name): name for name in self.slots}

    def find(self, name: str) -> Slot | None:
        """The slot of this name in any letter case, if the track is over it."""
        return self.slots.get(name) or self.slots.get(self._names.get(fold(name), name))

    def slot(self, name: str) -> Slot:
        """The slot of this name, which the track must be over."""
        if slot := self.find(name):
            return slot
        message = f"track '{self.track}' has no slot '{name}'"
        raise error("unknown-slot", message, hint=did_you_mean(name, self.slots))


@attrs.frozen
class Distribution:
    """Probabilities that sum to 1, over the goals of some slots."""

    slots: tuple[str, ...]
    goals: Mapping[Values, float]
    rest: float = 0.0
    """Mass that the listed values missing from `goals` share evenly. Only weights leave any."""


@attrs.frozen
class Belief:
    """One track's belief after a turn."""

    layout: Layout
    distributions: tuple[Distribution, ...]
    """One for each of the layout's groups."""
    sets: Mapping[str, Mapping[str, float]] = EMPTY
    """The probability of each member, for the sets that are not empty."""

    @classmethod
    def start(cls, layout: Layout) -> "Belief":
        """Every slot unknown, and every set empty."""
        unknown = (Distribution(g, FrozenMap({(None,) * len(g): 1.0})) for g in layout.groups)
        return cls(layout, tuple(unknown))

    def share(self, distribution: Distribution) -> float:
        """The probability of each value that has only its part of `rest`."""
        if not distribution.rest:
            return 0.0
        slot = self.layout.slots[distribution.slots[0]]
        held = sum(value is not None and slot.lists(value) for (value,) in distribution.goals)
        return distribution.rest / max(1, slot.size - held)

    def goals(self, distribution: Distribution) -> Mapping[Values, float]:
        """Every possible goal of a distribution, with `rest` spelled out."""
        if not distribution.rest:
            return distribution.goals
        share, slot = self.share(distribution), self.layout.slots[distribution.slots[0]]
        goals: dict[Values, float] = {(value,): share for value in slot.listed()}
        goals.update(distribution.goals)
        return {goal: p for goal, p in goals.items() if p}

    def marginal(self, slot: str) -> dict[str | None, float]:
        """The probability of each value, in no order. `None` is unknown, which a set never is."""
        if slot not in self.layout.positions:
            return dict(self.sets.get(slot, EMPTY).items())
        number, index = self.layout.positions[slot]
        marginal: dict[str | None, float] = {}
        for goal, p in self.goals(self.distributions[number]).items():
            total = marginal.get(goal[index], 0.0) + p
            marginal[goal[index]] = total if total < 1 else 1.0
        return marginal

    def marginals(self) -> dict[str, dict[str, float]]:
        """For each slot that may be known, its values, likeliest first. The rest is unknown."""
        marginals = {}
        for slot in self.layout.slots:
            known = [(v, p) for v, p in self.marginal(slot).items() if v is not None]
            if known:
                marginals[slot] = dict(sorted(known, key=lambda item: (rank(item[1]), item[0])))
        return marginals

    def probability(self, goal: Query) -> float:
        """The probability that the slots named have these values, whatever the others have.

        `None` is unknown. For a set, name a member or several, or `None` for the empty set.
        """
        total = 1.0
        wanted: dict[int, dict[int, str | None]] = {}
        for name, value in goal.items():
            slot = self.layout.slot(name)
            if slot.many:
                total *= self._holds(slot, value)
            elif value is None or isinstance(value, str):
                number, index = self.layout.positions[slot.name]
                wanted.setdefault(number, {})[index] = value and (slot.resolve(value) or value)
            else:
                raise error("bad-query", f"slot '{slot.name}' holds one text, not {value!r}")
        for number, values in wanted.items():
            total *= self._mass(self.distributions[number], values)
        return min(total, 1.0)

    def _holds(self, slot: Slot, wanted: str | Collection[str] | None) -> float:
        members = self.sets.get(slot.name, EMPTY)
        if wanted is None:
            return math.prod(1.0 - p for p in members.values())
        names = [wanted] if isinstance(wanted, str) or not isinstance(wanted, Iterable) else wanted
        if not all(isinstance(name, str) for name in names):
            raise error("bad-query", f"slot '{slot.name}' holds texts, not {wanted!r}")
        return math.prod(members.get(m, 0.0) for m in sorted({slot.resolve(n) or n for n in names}))

    def _mass(self, distribution: Distribution, wanted: Mapping[int, str | None]) -> float:
        if len(distribution.slots) == 1 and (wanted[0],) not in distribution.goals:
            slot = self.layout.slots[distribution.slots[0]]
            return self.share(distribution) if wanted[0] and slot.lists(wanted[0]) else 0.0
        return math.fsum(
            p
            for goal, p in distribution.goals.items()
            if all(goal[index] == value for index, value in wanted.items())
        )

    def best(self) -> Goal:
        """The likeliest goal. A set has its members of probability 0.5 or more."""
        goal: Goal = {}
        for distribution in self.distributions:
            goals = self.goals(distribution)
            if len(goals) > 1:
                near = max(goals.values()) * (1 - 1e-9)
                goals = {values: p for values, p in goals.items() if p >= near}
            values, _ = ranked(goals)[0]
            goal.update((s, v) for s, v in zip(distribution.slots, values, strict=True) if v)
        for slot, members in self.sets.items():
            if held := sorted(m for m, p in members.items() if rank(p) <= rank(1.0 - p)):
                goal[slot] = tuple(held)
        return goal

    def likeliest(self) -> Iterator[tuple[Goal, float]]:
        """Every possible goal with its probability, likeliest first."""
        parts = [(d.slots, ranked(self.goals(d))) for d in self.distributions]
        for slot, members in self.sets.items():
            for member, p in sorted(members.items()):
                parts.append(((slot,), ranked(membership(member, p))))
        # A goal picks one entry of each part. Moving down only in parts from the last one moved
        # reaches each goal once, and always from a likelier one.
        heap: list[tuple[float, Any, float, tuple[int, ...], int]] = []

        def push(picks: tuple[int, ...], moved: int) -> None:
            entries = [entries[pick] for (_, entries), pick in zip(parts, picks, strict=True)]
            p = math.prod(q for _, q in entries)
            order = [tiebreak(values) for values, _ in entries]
            heapq.heappush(heap, (rank(p), order, p, picks, moved))

        push((0,) * len(parts), 0)
        while heap:
            _, _, p, picks, moved = heapq.heappop(heap)
            goal: Goal = {}
            for (slots, entries), pick in zip(parts, picks, strict=True):
                for slot, value in zip(slots, entries[pick][0], strict=True):
                    if value is not None:
                        goal[slot] = (*goal.get(slot, ()), value) if slot in self.sets else value
            yield goal, p
            for at in range(moved, len(parts)):
                if picks[at] + 1 < len(parts[at][1]):
                    push((*picks[:at], picks[at] + 1, *picks[at + 1 :]), at)

    def as_data(self) -> dict[str, Any]:
        """Lists and dicts for JSON, with no loss. Slots that are surely unknown are left out."""
        distributions = []
        for d in self.distributions:
            goals = [
                {"goal": {s: v for s, v in zip(d.slots, goal, strict=True) if v}, "probability": p}
                for goal, p in d.goals.items()
            ]
            if d.rest or any(goal["goal"] for goal in goals):
                rest = {"rest": d.rest} if d.rest else {}
                distributions.append({"slots": list(d.slots), "goals": goals, **rest})
        sets = {slot: dict(members) for slot, members in self.sets.items()}
        return {"kind": self.layout.kind, "distributions": distributions, "sets": sets}
