"""Guards: under which uncertain choices a condition holds.

Rules run once, not once for each combination of choices. A condition on a track or a scorer
holds under a guard, and only the choices that end up in guards are ever enumerated.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Literal, NamedTuple


class Choice(NamedTuple):
    """One random draw: a source's value for a slot or, in a set, whether it has a member."""

    source: str
    slot: str
    member: str | None = None


class Is(NamedTuple):
    """The choice fell on this value. `None` is unknown."""

    choice: Choice
    value: str | None


class Gate(NamedTuple):
    """All, any or none of these guards hold."""

    operator: Literal["all", "any", "none"]
    parts: tuple[Guard, ...]


class Predicate(NamedTuple):
    """A function holds of the values of some of the goal's own choices."""

    holds: Callable[[tuple[str | None, ...]], bool]
    arguments: tuple[Choice | str | None, ...]
    """Each choice, or its value once it is made. It is called when all are."""


Guard = bool | Is | Gate | Predicate

EVERY_VALUE = "\0"
"""Among a guard's `atoms`, this says that it may tell any two values of a choice apart."""


class Same(NamedTuple):
    """A choice falls as this other one does, on one of these values."""

    choice: Choice
    values: Collection[str | None]


Picks = Mapping[Choice, str | Same | None]


def _gate(operator: Literal["all", "any"], guards: Iterable[Guard]) -> Guard:
    decisive = operator == "any"
    parts: list[Guard] = []
    for guard in guards:
        if guard is True or guard is False:
            if guard is decisive:
                return decisive
        elif type(guard) is Gate and guard.operator == operator:
            parts += guard.parts
        else:
            parts.append(guard)
    if len(parts) < 2:
        return parts[0] if parts else not decisive
    distinct = dict.fromkeys(parts)
    for part in () if decisive else distinct:
        if type(part) is Gate and part.operator == "none" and part.parts[0] in distinct:
            return False
    return Gate(operator, tuple(distinct)) if len(distinct) > 1 else parts[0]


def all_of(guards: Iterable[Guard]) -> Guard:
    """Holds if each does."""
    return _gate("all", guards)


def any_of(guards: Iterable[Guard]) -> Guard:
    """Holds if at least one does."""
    return _gate("any", guards)


def none_of(guards: Iterable[Guard]) -> Guard:
    """Holds if not one does."""
    return _negation(_gate("any", guards))


def _negation(guard: Guard) -> Guard:
    return not guard if guard is True or guard is False else Gate("none", (guard,))


def given(guard: Guard, picks: Picks) -> Guard:
    """What is left of a guard once these choices are made."""
    if type(guard) is Is:
        if guard.choice not in picks:
            return guard
        if type(pick := picks[guard.choice]) is Same:
            return guard.value in pick.values and Is(pick.choice, guard.value)
        return pick == guard.value
    if type(guard) is not Gate:
        return _applied(guard, picks) if type(guard) is Predicate else guard
    operator, parts = guard
    if operator == "none":
        return _negation(given(parts[0], picks))
    decisive = operator == "any"
    left: list[Guard] = []
    for part in parts:
        if (new := given(part, picks)) is decisive:
            return decisive
        left.append(new)
    for part in left:
        if type(part) is Gate and part.operator == "none" and part.parts[0] in left:
            return decisive  # It is the opposite of another part.
    return _gate(operator, left)


def _applied(predicate: Predicate, picks: Picks) -> Guard:
    made = (picks.get(one, one) if type(one) is Choice else one for one in predicate.arguments)
    arguments = tuple([one.choice if isinstance(one, Same) else one for one in made])
    values = tuple([one for one in arguments if not isinstance(one, Choice)])
    if len(values) < len(arguments):
        return Predicate(predicate.holds, arguments)
    return predicate.holds(values)


def atoms(guard: Guard) -> list[Is]:
    """Every test of a choice in a guard."""
    if type(guard) is Gate:
        found = []
        for part in guard.parts:
            found += [part] if type(part) is Is else atoms(part)
        return found
    if type(guard) is Predicate:
        return [Is(one, EVERY_VALUE) for one in guard.arguments if isinstance(one, Choice)]
    return [guard] if type(guard) is Is else []
