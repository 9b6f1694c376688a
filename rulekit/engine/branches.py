"""Splits one hypothesis's evidence on one distribution into branches.

Within a branch all choices that link slots are made, so each slot takes its step alone.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

from rulekit.engine.budget import Budget
from rulekit.engine.cases import Transition
from rulekit.engine.goals import Branch, Steps, moved
from rulekit.engine.guards import EVERY_VALUE, Choice, atoms
from rulekit.engine.rules import WHOLE_GOAL, Piece
from rulekit.engine.ruling import rulings_in
from rulekit.engine.sources import Sources
from rulekit.engine.worlds import OTHER, Pieces, assume, choices_in, shared_choices, split
from rulekit.model.factors import Goals, Values

_REMEMBERED = 64
"""Results kept for one guard."""


class Factor(NamedTuple):
    """Slots that are updated together, or one member of a set, with their goals."""

    slots: tuple[str, ...]
    goals: Goals
    member: str | None = None


TransitionKey = tuple[str, str | None, Pieces, bool]
"""A slot, the member at hand if it is a set, its pieces, and whether the pass is the second."""

Watch = Callable[[Branch], None] | None
"""Is told of each branch, in both passes."""


ReaderKey = tuple[Piece, str, tuple[str, ...], str | None]
"""A piece, a source of the goal's own, and the slots and the member of a factor."""


class GuardReader:
    """Settles the guard of one piece against the goals of a factor, and remembers the results."""

    def __init__(self, key: ReaderKey) -> None:
        self._piece, source, slots, member = key
        self._named: dict[Choice, dict[str | None, str | None]] = {}
        self._tests = len(tests := atoms(self._piece.guard))
        for choice, value in tests:
            if choice.source == source and choice.member == member and choice.slot in slots:
                self._named.setdefault(choice, {})[value] = value
        self.places = [slots.index(choice.slot) for choice in self._named]
        """Those of the slots that the guard reads."""
        self._known: dict[Values, Pieces] = {}
        self._distinct: dict[Pieces, Pieces] = {}

    def left_by(self, columns: Sequence[Values], budget: Budget) -> list[Pieces]:
        """For each goal of these columns: the piece with a simpler guard, or nothing."""
        # To this guard, all the values that it does not name are alike.
        seen = [
            columns[at] if EVERY_VALUE in named else map(named.get, columns[at], repeat(OTHER))
            for at, named in zip(self.places, self._named.values(), strict=True)
        ]
        answers = list(zip(*seen, strict=True))
        distinct = dict.fromkeys(answers)
        budget.spend_on_guards(len(distinct), len(distinct) * self._tests)
        fits = len(self._known) + len(distinct) <= _REMEMBERED
        known, lefts = (self._known, self._distinct) if fits else ({}, {})
        for answer in distinct:
            if answer not in known:
                left = assume((self._piece,), dict(zip(self._named, answer, strict=True)))
                known[answer] = lefts.setdefault(left, left)
        return list(map(known.__getitem__, answers))


class Brancher(NamedTuple):
    """What it takes to work out the branches of one track in one turn."""

    had: str
    has: str
    """The sources of the choices that the track's own goal settles."""
    sources: Sources
    unguarded: Mapping[TransitionKey, Transition]
    """The transitions that read no source, which hold in any turn."""
    guarded: Mapping[TransitionKey, Transition]
    readers: Mapping[ReaderKey, GuardReader]
    quiet: bool
    """A slot without evidence stays as it is."""
    order: Callable[[str], int]
    """The sort key of slots."""
    budget: Budget

    def branches(
        self, factor: Factor, pieces: Pieces, watch: Watch
    ) -> Iterator[tuple[Branch, Pieces]]:
        """The branches, each with the rules that rule it out."""
        if all(piece.guard is True and not piece.afterwards for piece in pieces):
            yield watched(watch, (1.0, factor.goals, self.steps(factor, pieces, False))), ()
            return
        for given, goals in self.by_own_choices(self.had, factor, pieces).items():
            for world, p in self.worlds(given).items():
                first, later = by_pass(world)
                branch = watched(watch, (p, goals, self.steps(factor, first, False)))
                if not later:
                    yield branch, ()
                    continue
                updated = factor._replace(goals=moved(goals, branch[2], self.budget))
                for left, alike in self.by_own_choices(self.has, updated, later).items():
                    second, rulings = rulings_in(left)
                    yield watched(watch, (p, alike, self.steps(factor, second, True))), rulings

    def worlds(
        self, pieces: Pieces, own: Callable[[Choice], bool] | None = None
    ) -> dict[Pieces, float]:
        """The pieces once the choices that link slots or rule out are made, but for `own` ones."""
        if not choices_in(pieces):
            return {pieces: 1.0}
        shared = shared_choices(pieces, lambda piece: (piece.slot, piece.afterwards))
        ruling = choices_in([piece for piece in pieces if piece.slot == WHOLE_GOAL])
        links = [
            one
            for one in dict.fromkeys((*shared, *ruling))
            if one.source != self.has and not (own and own(one))
        ]
        return split(pieces, links, self.sources, self.budget)

    def steps(self, factor: Factor, pieces: Pieces, afterwards: bool) -> Steps:
        """The transition of each of the factor's slots that may change in one pass."""
        slots = factor.slots
        by_slot: dict[str, Pieces] = {} if self.quiet or afterwards else dict.fromkeys(slots, ())
        for piece in pieces:
            by_slot[piece.slot] = (*by_slot.get(piece.slot, ()), piece)
        steps = {}
        for slot, own in by_slot.items():
            known = self.unguarded
            for piece in own:
                if piece.guard is not True:
                    known = self.guarded
            steps[slots.index(slot)] = known[slot, factor.member, own, afterwards]
        return steps

    def by_own_choices(self, source: str, factor: Factor, pieces: Pieces) -> Mapping[Pieces, Goals]:
        """The goals, grouped by what is left of the pieces once a goal answers `had` or `has`."""
        slots, goals, member = factor
        lefts: list[Iterable[Pieces]] = []
        columns: list[Values] = []
        for piece in pieces:
            if (
                piece.guard is True
                or not (reader := self.readers[piece, source, slots, member]).places
            ):
                lefts.append(repeat((piece,)))
                continue
            columns = columns or list(zip(*goals, strict=True))
            lefts.append(reader.left_by(columns, self.budget))
        if not columns:
            return {pieces: goals}
        self.budget.spend_on_goals(len(goals), 2 * len(pieces))
        alike: dict[tuple[int, ...], tuple[tuple[Pieces, ...], dict[Values, float]]] = {}
        for (goal, p), left in zip(goals.items(), zip(*lefts, strict=False), strict=False):
            # Equal leftovers are one object, and hashing their guards would take longer.
            if (key := tuple(map(id, left))) not in alike:
                alike[key] = left, {}
            alike[key][1][goal] = p
        self.budget.spend_on_guards(len(alike) * len(pieces))
        groups: dict[Pieces, Goals] = {}
        for left, some in alike.values():
            rest = sum(left, ())
            groups[rest] = {**groups[rest], **some} if rest in groups else some
        return groups if len(groups) > 1 else dict.fromkeys(groups, goals)


def watched(watch: Watch, branch: Branch) -> Branch:
    """The branch, once it has been told of."""
    if watch:
        watch(branch)
    return branch


def by_pass(pieces: Pieces) -> tuple[Pieces, Pieces]:
    """The pieces of the first pass, and those of afterwards rules."""
    later = tuple([piece for piece in pieces if piece.afterwards])
    return tuple([piece for piece in pieces if not piece.afterwards]) if later else pieces, later
