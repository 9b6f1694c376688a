"""Takes independent factors through one hypothesis, without multiplying their goals out.

Evidence links factors where a guard on one reads another, or where guards on two read one choice.
Only the answers that those guards can tell apart are enumerated.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rulekit import limits
from rulekit.engine.branches import Brancher, Factor, Watch, watched
from rulekit.engine.goals import Branch, moved
from rulekit.engine.guards import EVERY_VALUE, Choice, atoms
from rulekit.engine.memo import Memo
from rulekit.engine.mixtures import Moved, Part, Slots, mix
from rulekit.engine.rules import WHOLE_GOAL
from rulekit.engine.ruling import rulings_in
from rulekit.engine.worlds import Pieces, check_worlds, choices_in
from rulekit.model.belief import Distribution, joined
from rulekit.model.factors import Goals


class World(NamedTuple):
    """One way in which all the choices that link some factors may fall."""

    probability: float
    parts: list[Part]
    """The new distribution of each factor. They are independent."""
    rulings: Pieces
    """The rules that rule its goals out."""
    read: Iterable[Factor]
    """The goals of each factor as those rules saw them."""


Group = list[World]


class _PartialWorld(NamedTuple):
    """Some of the linking choices, made. Given all of them, the factors are independent."""

    probability: float
    pieces: Pieces
    factors: Mapping[Slots, Factor]
    """Each with the goals that agree with those choices."""
    updated: frozenset[Slots] = frozenset()
    """The factors whose goals have been through the first pass."""


class Linker:
    """The old factors of one track in one turn."""

    def __init__(self, brancher: Brancher, factor_of: Callable[[str], Factor]) -> None:
        self._brancher, self._order = brancher, brancher.order
        self._factors = Memo(factor_of)

    def groups(self, pieces: Pieces, restless: Iterable[str], watch: Watch) -> list[Group]:
        """The worlds of each independent group of the factors that the pieces involve.

        Args:
            pieces: The evidence of one hypothesis.
            restless: Slots that may change even without evidence.
            watch: Is told of each branch.
        """
        groups = []
        for factors, own in self._clusters(pieces, restless):
            if whole := self._as_one(list(factors.values()), own):
                groups.append(self._alone(whole, own, watch))
            else:
                groups.append([self._finished(w, watch) for w in self._worlds(factors, own, watch)])
        return groups

    def _as_one(self, factors: Sequence[Factor], pieces: Pieces) -> Factor | None:
        """Linked factors as one, if a guard would tell all their goals apart and these are few."""
        if len(factors) == 1:
            return factors[0]
        size = math.prod([len(factor.goals) for factor in factors])
        if size > limits.LINKED_GOALS or any(factor.member for factor in factors):
            return None
        if all(atom.value != EVERY_VALUE for piece in pieces for atom in atoms(piece.guard)):
            return None
        slots = tuple(sorted((slot for one in factors for slot in one.slots), key=self._order))
        self._brancher.budget.spend_on_goals(size, len(slots))
        return Factor(slots, joined([Distribution(*one[:2]) for one in factors], slots).goals)

    def _is_own(self, choice: Choice) -> bool:
        """Whether one of the factors settles it. Other members of sets are read as any track is."""
        brancher = self._brancher
        if choice.source != brancher.had and choice.source != brancher.has:
            return False
        return choice.member == self._factors[choice.slot].member

    def _clusters(
        self, pieces: Pieces, restless: Iterable[str]
    ) -> Iterable[tuple[dict[Slots, Factor], Pieces]]:
        """The groups of factors that guards link, each with its pieces."""
        factors = self._factors
        if all(piece.guard is True and piece.slot != WHOLE_GOAL for piece in pieces):
            apart: dict[Slots, Pieces] = {factors[slot].slots: () for slot in restless}
            for piece in pieces:
                slots = factors[piece.slot].slots
                apart[slots] = (*apart.get(slots, ()), piece)
            return [({slots: factors[slots[0]]}, own) for slots, own in apart.items()]

        leaders: dict[Hashable, Hashable] = {}

        def leader(key: Hashable) -> Hashable:
            while key in leaders:
                key = leaders[key]
            return key

        involved = [factors[slot] for slot in restless]
        homes: list[Hashable] = []
        for piece in pieces:
            if piece.slot == WHOLE_GOAL:
                homes.append(piece.rule)  # Only its highest chance counts, which links its pieces.
            else:
                involved.append(factors[piece.slot])
                homes.append(involved[-1].slots)
            for choice in choices_in([piece]) if piece.guard is not True else ():
                key: Hashable = choice
                if self._is_own(choice):
                    involved.append(factors[choice.slot])
                    key = involved[-1].slots
                if (one := leader(key)) != (other := leader(homes[-1])):
                    leaders[one] = other
        groups: dict[Hashable, dict[Slots, Factor]] = {leader(home): {} for home in homes}
        for factor in involved:
            groups.setdefault(leader(factor.slots), {})[factor.slots] = factor
        found: dict[Hashable, Pieces] = dict.fromkeys(groups, ())
        for piece, home in zip(pieces, homes, strict=True):
            found[leader(home)] += (piece,)
        return zip(groups.values(), found.values(), strict=True)

    def _alone(self, factor: Factor, pieces: Pieces, watch: Watch) -> Group:
        """The worlds of a factor whose pieces read no other."""
        worlds = []
        for (p, goals, steps), rulings in self._brancher.branches(factor, pieces, watch):
            mass, scaled = _scaled(goals, factor.goals)
            read = [Factor(factor.slots, scaled)] if rulings else ()
            worlds.append(World(p * mass, [Moved(factor.slots, scaled, steps)], rulings, read))
        return worlds

    def _worlds(
        self, factors: Mapping[Slots, Factor], pieces: Pieces, watch: Watch
    ) -> list[_PartialWorld]:
        """Each way in which the linking choices may fall: old goals, other sources, new goals."""
        brancher = self._brancher
        worlds = self._settled(
            [_PartialWorld(1.0, pieces, factors)],
            None,
            lambda w, f: self._given(w, f, brancher.had),
        )
        split: list[_PartialWorld] = []
        for world in worlds:
            for left, p in brancher.worlds(world.pieces, self._is_own).items():
                split.append(world._replace(probability=world.probability * p, pieces=left))
            check_worlds(len(split), pieces)
        return self._settled(split, brancher.has, lambda w, f: self._first_pass(w, f, watch))

    def _settled(
        self,
        worlds: list[_PartialWorld],
        source: str | None,
        settle: Callable[[_PartialWorld, Factor], Iterable[_PartialWorld]],
    ) -> list[_PartialWorld]:
        """The worlds, once `settle` has split them on each factor that another's pieces read."""
        done: list[_PartialWorld] = []
        pending = [(world, frozenset[Slots]()) for world in worlds]
        while pending:
            world, settled = pending.pop()
            read = self._read_across(world.pieces, source)
            if slots := next((slots for slots in read if slots not in settled), None):
                pending += [(new, settled | {slots}) for new in settle(world, world.factors[slots])]
                check_worlds(len(done) + len(pending), world.pieces)
            else:
                done.append(world)
        return done

    def _read_across(self, pieces: Pieces, source: str | None) -> Iterator[Slots]:
        """The factors that pieces on other factors read, through this source or through either."""
        for piece in pieces:
            for atom in atoms(piece.guard):
                choice = atom.choice
                if source in (None, choice.source) and self._is_own(choice):
                    slots = self._factors[choice.slot].slots
                    if piece.slot not in slots:
                        yield slots

    def _given(self, world: _PartialWorld, factor: Factor, source: str) -> Iterator[_PartialWorld]:
        """The world, split by how one factor's goals answer the guards."""
        for pieces, goals in self._brancher.by_own_choices(source, factor, world.pieces).items():
            mass, scaled = _scaled(goals, factor.goals)
            factors = {**world.factors, factor.slots: factor._replace(goals=scaled)}
            yield _PartialWorld(world.probability * mass, pieces, factors, world.updated)

    def _first_pass(
        self, world: _PartialWorld, factor: Factor, watch: Watch
    ) -> Iterator[_PartialWorld]:
        """The world, split by what one factor has after the first pass."""
        first = tuple([p for p in world.pieces if p.slot in factor.slots and not p.afterwards])
        left = tuple([p for p in world.pieces if p.slot not in factor.slots or p.afterwards])
        steps = self._brancher.steps(factor, first, False)
        watched(watch, (world.probability, factor.goals, steps))
        factor = factor._replace(goals=moved(factor.goals, steps, self._brancher.budget))
        world = world._replace(pieces=left, updated=world.updated | {factor.slots})
        return self._given(world, factor, self._brancher.has)

    def _finished(self, world: _PartialWorld, watch: Watch) -> World:
        """The new distribution of each factor, in a world where nothing links them."""

        def weighed(branch: Branch) -> None:
            watched(watch, (world.probability * branch[0], *branch[1:]))

        self._brancher.budget.spend_on_guards(3 * len(world.factors))
        parts: list[Part] = []
        for slots, factor in world.factors.items():
            own = tuple([piece for piece in world.pieces if piece.slot in slots])
            if slots in world.updated:
                steps = self._brancher.steps(factor, own, True)
                weighed((1.0, factor.goals, steps))
                parts.append(Moved(slots, factor.goals, steps))
            else:
                parts += mix(self._alone(factor, own, watch and weighed), self._order)
        return World(world.probability, parts, rulings_in(world.pieces)[1], world.factors.values())


def _scaled(some: Goals, whole: Goals) -> tuple[float, Goals]:
    """The probability of some of a distribution's goals, and those goals scaled to sum to 1."""
    if some is whole:
        return 1.0, some
    mass = sum(some.values())
    return mass, {goal: p / mass for goal, p in some.items()}
