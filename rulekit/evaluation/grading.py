"""Measures a belief against a labelled goal, without listing the goals that it holds."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from rulekit.evaluation.scored_items import ScoredItem
from rulekit.model.belief import Belief, Distribution, Goal, Values, rank


class Target(NamedTuple):
    """A labelled goal, with the way in which its protocol compares values."""

    track: str
    turn: int
    expected: Goal
    pairs: frozenset[tuple[str, str]]
    """The slots and values of the truth, as `meaning` gives them."""
    meaning: Callable[[str, str], str | None]
    """What a slot's value counts as. `None` is as good as unknown."""
    covers: Callable[[str], bool]
    """Whether a slot is scored."""
    groups: tuple[str, ...] = ()


class _Part(NamedTuple):
    """One of a belief's independent parts. Their figures multiply."""

    truth: float
    confidence: float
    squares: float


def grade(belief: Belief, target: Target) -> ScoredItem:
    """How one belief scores against its label."""
    wanted: dict[str, set[str]] = {}
    for slot, value in target.pairs:
        wanted.setdefault(slot, set()).add(value)
    best: Goal = {}
    parts = []
    for distribution in belief.distributions:
        if not any(map(target.covers, distribution.slots)):
            continue
        if distribution.slots[0] not in wanted and (part := _never_heard(belief, distribution)):
            parts.append(part)
        else:
            parts.append(_distribution(belief, distribution, target, wanted, best))
    if belief.layout.factored:
        best = {slot: best[slot] for slot in sorted(best, key=belief.layout.positions.__getitem__)}
    for slot, members in belief.sets.items():
        if target.covers(slot):
            parts += _members(slot, members, target, wanted.pop(slot, set()))
            if held := tuple(sorted(m for m, p in members.items() if rank(p) <= rank(1 - p))):
                best[slot] = held

    # What is still wanted lies in slots of which the belief holds nothing.
    truth = 0.0 if wanted else _product([part.truth for part in parts])
    said = {
        (slot, meaning)
        for slot, values in best.items()
        for value in ((values,) if isinstance(values, str) else values)
        if (meaning := target.meaning(slot, value)) is not None
    }
    found = len(said & target.pairs)
    return ScoredItem(
        target.track,
        target.turn,
        target.expected,
        best,
        _product([part.confidence for part in parts]),
        truth,
        max(0.0, 1 - 2 * truth + _product([part.squares for part in parts])),
        tuple(sorted({slot for slot, _ in said ^ target.pairs})),
        said == target.pairs,
        (found, len(said) - found, len(target.pairs) - found),
        target.groups,
    )


def _product(factors: list[float]) -> float:
    """The same in any order, so that a belief read from a file scores as the original did."""
    return math.prod(sorted(factors), start=1.0)


def _distribution(
    belief: Belief,
    distribution: Distribution,
    target: Target,
    wanted: dict[str, set[str]],
    best: Goal,
) -> _Part:
    """A distribution's figures. It takes its slots out of `wanted`, and adds its top to `best`."""
    columns = [(at, slot) for at, slot in enumerate(distribution.slots) if target.covers(slot)]
    asked = [wanted.pop(slot, set()) for _, slot in columns]
    truth = tuple(min(values, default=None) for values in asked)

    def meaning(goal: Values) -> Values:
        return tuple([(value := goal[at]) and target.meaning(slot, value) for at, slot in columns])

    goals, share = distribution.goals, belief.share(distribution)
    top = belief.top(distribution)
    if share and belief.layout.kind == "as one of":
        goals, share = belief.goals(distribution), 0.0
    unheard = round(distribution.rest / share) if share else 0
    if top not in goals:
        goals, unheard = {**goals, top: share}, unheard - 1
    terms: dict[Values, list[float]] = {}
    for goal, p in goals.items():
        terms.setdefault(meaning(goal), []).append(p)
    masses = {goal: math.fsum(ps) for goal, ps in terms.items()}

    if share and truth[0] is not None:
        slot = belief.layout.slots[distribution.slots[0]]
        value = slot.resolve(truth[0])
        if value is not None and slot.lists(value) and (value,) not in goals:
            masses[truth] = masses.get(truth, 0.0) + share
            unheard -= 1

    best.update((slot, value) for at, slot in columns if (value := top[at]) is not None)
    possible = all(len(values) < 2 for values in asked)
    squares = math.fsum(p * p for p in masses.values()) + unheard * share * share
    return _Part(masses.get(truth, 0.0) if possible else 0.0, masses[meaning(top)], squares)


def _never_heard(belief: Belief, distribution: Distribution) -> _Part | None:
    """The figures of a slot that is rightly unknown and has heard no value, as most of many are."""
    unknown, rest = distribution.goals.get((None,)), distribution.rest
    if not unknown or len(distribution.goals) > 1 or belief.layout.kind == "as one of":
        return None
    count = belief.layout.slots[distribution.slots[0]].size if rest else 1
    share = rest / count
    return (
        _Part(unknown, unknown, unknown**2 + count * share * share) if share < unknown / 2 else None
    )


def _members(
    slot: str, members: Mapping[str, float], target: Target, wanted: set[str]
) -> list[_Part]:
    """A yes or no for each member that is held or wanted."""
    absent = dict.fromkeys(wanted, 1.0)
    for member, p in sorted(members.items()):
        if (meaning := target.meaning(slot, member)) is not None:
            absent[meaning] = absent.get(meaning, 1.0) * (1 - p)
    return [
        _Part(1 - q if member in wanted else q, max(q, 1 - q), q * q + (1 - q) ** 2)
        for member, q in absent.items()
    ]
