"""Splits one hypothesis's evidence on one distribution into branches.

Within a branch all choices that link slots are made, so each slot takes its step alone.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import repeat
from typing import NamedTuple

from rulekit.engine.budget import Budget
from rulekit.engine.cases import Transition
from rulekit.engine.goals import Branch, Steps, moved
from rulekit.engine.guards import EVERY_VALUE, Choice, atoms
from rulekit.engine.memo import Memo
from rulekit.engine.rules import WHOLE_GOAL, Piece
from rulekit.engine.ruling import rulings_in
from rulekit.engine.sources import Sources
from rulekit.engine.worlds import OTHER, Pieces, assume, choices_in, shared_choices, split
from rulekit.model.factors import Goals, Values


class Factor(NamedTuple):
    """Slots that are updated together, or one member of a set, with their goals."""

    slots: tuple[str, ...]
    goals: Goals
    member: str | None = None


TransitionKey = tuple[str, str | None, Pieces, bool]
"""A slot, the member at hand if it is a set, its pieces, and whether the pass is the second."""

Watch = Callable[[Branch], None] | None
"""Is told of each branch, in both passes."""


class _Fates(NamedTuple):
    """What the goals of a factor leave of one piece."""

    left: list[Pieces]
    """The piece with a simpler guard, or nothing."""
    numbers: Iterable[int]
    """For each goal, which of those."""


class Brancher(NamedTuple):
    """What it takes to work out the branches of one track in one turn."""

    had: str
    has: str
    """The sources of the choices that the track's own goal settles."""
    sources: Sources
    unguarded: Mapping[TransitionKey, Transition]
    """The transitions that read no source, which hold in any turn."""
    guarded: Mapping[TransitionKey, Transition]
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
        worlds = split(pieces, links, self.sources)
        self.budget.spend_on_guards(len(worlds) * len(pieces))
        return worlds

    def steps(self, factor: Factor, pieces: Pieces, afterwards: bool) -> Steps:
        """The transition of each of the factor's slots that may change in one pass."""
        slots = factor.slots
        by_slot: dict[str, Pieces] = {} if self.quiet or afterwards else dict.fromkeys(slots, ())
        for piece in pieces:
            by_slot[piece.slot] = (*by_slot.get(piece.slot, ()), piece)
        steps = {}
        for slot, own in by_slot.items():
            known = self.guarded if choices_in(own) else self.unguarded
            steps[slots.index(slot)] = known[slot, factor.member, own, afterwards]
        return steps

    def by_own_choices(self, source: str, factor: Factor, pieces: Pieces) -> Mapping[Pieces, Goals]:
        """The goals, grouped by what is left of the pieces once a goal answers `had` or `has`."""
        goals = factor.goals
        if all(choice.source != source for choice in choices_in(pieces)):
            return {pieces: goals}
        columns: Memo[int, list[str | None]] = Memo(lambda at: [goal[at] for goal in goals])
        fates = {
            at: fate
            for at, piece in enumerate(pieces)
            if (fate := self._fates(source, factor, piece, columns))
        }
        if not fates:
            return {pieces: goals}
        self.budget.spend_on_goals(len(goals), len(fates))
        alike: dict[tuple[int, ...], dict[Values, float]] = {}
        keys = zip(*(fate.numbers for fate in fates.values()), strict=True)
        for key, (goal, p) in zip(keys, goals.items(), strict=True):
            alike.setdefault(key, {})[goal] = p
        self.budget.spend_on_guards(len(alike) * len(pieces))
        groups: dict[Pieces, Goals] = {}
        for key, some in alike.items():
            left = {at: fate.left[n] for (at, fate), n in zip(fates.items(), key, strict=True)}
            rest = tuple([one for at, piece in enumerate(pieces) for one in left.get(at, (piece,))])
            groups[rest] = {**groups[rest], **some} if rest in groups else some
        return groups if len(groups) > 1 else dict.fromkeys(groups, goals)

    def _fates(
        self, source: str, factor: Factor, piece: Piece, columns: Mapping[int, list[str | None]]
    ) -> _Fates | None:
        """What each goal leaves of one piece. `None` if the piece does not read these goals."""
        named: dict[Choice, dict[str | None, str | None]] = {}
        for choice, value in atoms(piece.guard):
            if (
                choice.source == source
                and choice.member == factor.member
                and choice.slot in factor.slots
            ):
                named.setdefault(choice, {})[value] = value
        if not named:
            return None
        # To this guard, all the values that it does not name are alike.
        seen = (
            column if EVERY_VALUE in values else map(values.get, column, repeat(OTHER))
            for choice, values in named.items()
            for column in [columns[factor.slots.index(choice.slot)]]
        )
        answers = list(zip(*seen, strict=True))
        numbers: dict[Pieces, int] = {}
        number_of = {}
        self.budget.spend_on_guards(len(distinct := dict.fromkeys(answers)))
        for answer in distinct:
            left = assume((piece,), dict(zip(named, answer, strict=True)))
            number_of[answer] = numbers.setdefault(left, len(numbers))
        return _Fates(list(numbers), map(number_of.__getitem__, answers))


def watched(watch: Watch, branch: Branch) -> Branch:
    """The branch, once it has been told of."""
    if watch:
        watch(branch)
    return branch


def by_pass(pieces: Pieces) -> tuple[Pieces, Pieces]:
    """The pieces of the first pass, and those of afterwards rules."""
    later = tuple([piece for piece in pieces if piece.afterwards])
    return tuple([piece for piece in pieces if not piece.afterwards]) if later else pieces, later
