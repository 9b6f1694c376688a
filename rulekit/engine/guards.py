"""Guards: under which uncertain choices a condition holds.

Rules run once, not once for each combination of choices. A condition on a track or a scorer
holds under a guard, and only the choices that end up in guards are ever enumerated.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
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


Guard = bool | Is | Gate
Picks = Mapping[Choice, str | None]


def _gate(operator: Literal["all", "any"], guards: Iterable[Guard]) -> Guard:
    decisive = operator == "any"
    parts: dict[Guard, None] = {}
    for guard in guards:
        if guard is decisive:
            return decisive
        if isinstance(guard, Gate) and guard.operator == operator:
            parts.update(dict.fromkeys(guard.parts))
        elif not isinstance(guard, bool):
            parts[guard] = None
    return Gate(operator, tuple(parts)) if len(parts) > 1 else next(iter(parts), not decisive)


def all_of(guards: Iterable[Guard]) -> Guard:
    """Holds if each does."""
    return _gate("all", guards)


def any_of(guards: Iterable[Guard]) -> Guard:
    """Holds if at least one does."""
    return _gate("any", guards)


def none_of(guards: Iterable[Guard]) -> Guard:
    """Holds if not one does."""
    some = any_of(guards)
    return not some if isinstance(some, bool) else Gate("none", (some,))


_JOIN = {"all": all_of, "any": any_of, "none": none_of}


def given(guard: Guard, picks: Picks) -> Guard:
    """What is left of a guard once these choices are made."""
    if isinstance(guard, Is):
        return picks[guard.choice] == guard.value if guard.choice in picks else guard
    if isinstance(guard, Gate):
        return _JOIN[guard.operator](given(part, picks) for part in guard.parts)
    return guard


def simplified(guard: Guard, replace: Callable[[Is], Guard]) -> Guard:
    """The guard with each test of a choice replaced, and with `A and not A` seen to be false."""
    if not isinstance(guard, Gate):
        return guard if isinstance(guard, bool) else replace(guard)
    new = _JOIN[guard.operator](simplified(part, replace) for part in guard.parts)
    if isinstance(new, Gate) and new.operator == "all":
        negated = (p.parts[0] for p in new.parts if isinstance(p, Gate) and p.operator == "none")
        return not any(part in new.parts for part in negated) and new
    return new


def atoms(guard: Guard) -> Iterator[Is]:
    """Every test of a choice in a guard."""
    if isinstance(guard, Is):
        yield guard
    elif isinstance(guard, Gate):
        for part in guard.parts:
            yield from atoms(part)
