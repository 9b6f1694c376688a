"""Splits one hypothesis's evidence on one distribution into branches.

Within a branch all choices that link slots are made, so each slot takes its step alone.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rulekit.engine.cases import Transition
from rulekit.engine.goals import Branch, Steps, moved
from rulekit.engine.guards import Choice
from rulekit.engine.sources import Sources
from rulekit.engine.worlds import Pieces, assume, choices_in, shared_choices, split
from rulekit.model.factors import Goals, Values, picker


class Factor(NamedTuple):
    """Slots that are updated together, or one member of a set, with their goals."""

    slots: tuple[str, ...]
    goals: Goals
    member: str | None = None


Watch = Callable[[Branch], None] | None
"""Is told of each branch, in both passes."""


class Brancher(NamedTuple):
    """What it takes to work out the branches of one track in one turn."""

    had: str
    has: str
    """The sources of the choices that the track's own goal settles."""
    sources: Sources
    transition: Callable[[str, str | None, Pieces, bool], Transition]
    """That of a slot or member under some pieces, in the first pass or afterwards."""
    quiet: bool
    """A slot without evidence stays as it is."""
    order: Callable[[str], int]
    """The sort key of slots."""
    max_goals: int

    def branches(self, factor: Factor, pieces: Pieces, watch: Watch) -> Iterator[Branch]:
        """The branches, whose new goals sum to the factor's new distribution."""
        if all(piece.guard is True and not piece.afterwards for piece in pieces):
            yield watched(watch, (1.0, factor.goals, self.steps(factor, pieces, False)))
            return
        for given, goals in by_own_choices(self.had, factor, pieces).items():
            for world, p in self.worlds(given).items():
                first, later = by_pass(world)
                branch = watched(watch, (p, goals, self.steps(factor, first, False)))
                if not later:
                    yield branch
                    continue
                updated = factor._replace(goals=moved(goals, branch[2], self.max_goals))
                for left, alike in by_own_choices(self.has, updated, later).items():
                    yield watched(watch, (p, alike, self.steps(factor, left, True)))

    def worlds(
        self, pieces: Pieces, own: Callable[[Choice], bool] | None = None
    ) -> dict[Pieces, float]:
        """The pieces once the choices that link slots or passes are made, but for `own` ones."""
        shared = shared_choices(pieces, lambda piece: (piece.slot, piece.afterwards))
        links = [one for one in shared if one.source != self.has and not (own and own(one))]
        return split(pieces, links, self.sources)

    def steps(self, factor: Factor, pieces: Pieces, afterwards: bool) -> Steps:
        """The transition of each of the factor's slots that may change in one pass."""
        slots = factor.slots
        by_slot: dict[str, Pieces] = {} if self.quiet or afterwards else dict.fromkeys(slots, ())
        for piece in pieces:
            by_slot[piece.slot] = (*by_slot.get(piece.slot, ()), piece)
        return {
            slots.index(slot): self.transition(slot, factor.member, own, afterwards)
            for slot, own in by_slot.items()
        }


def watched(watch: Watch, branch: Branch) -> Branch:
    """The branch, once it has been told of."""
    if watch:
        watch(branch)
    return branch


def by_pass(pieces: Pieces) -> tuple[Pieces, Pieces]:
    """The pieces of the first pass, and those of afterwards rules."""
    later = tuple([piece for piece in pieces if piece.afterwards])
    return tuple([piece for piece in pieces if not piece.afterwards]) if later else pieces, later


def by_own_choices(source: str, factor: Factor, pieces: Pieces) -> dict[Pieces, Goals]:
    """The goals, grouped by what is left of the pieces once a goal answers `had` or `has`."""
    slots, goals, member = factor
    own = [
        (slots.index(choice.slot), choice)
        for choice in choices_in(pieces)
        if choice.source == source and choice.member == member and choice.slot in slots
    ]
    if not own:
        return {pieces: goals}
    groups: dict[Pieces, dict[Values, float]] = {}
    group_of: dict[Values, dict[Values, float]] = {}
    answers_of = picker([index for index, _ in own])
    for goal, p in goals.items():
        if (answers := answers_of(goal)) not in group_of:
            left = assume(pieces, {choice: goal[index] for index, choice in own})
            group_of[answers] = groups.setdefault(left, {})
        group_of[answers][goal] = p
    return dict(groups.items()) if len(groups) > 1 else dict.fromkeys(groups, goals)
