"""Dialog acts, such as `inform(food = thai)`."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import attrs

from rulekit.diagnostics import error

Argument = tuple[str, str | None]
"""A slot and its value. `request(food)` has no value."""

_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[-._][A-Za-z0-9]+)*|[0-9]+")


def spell(text: str) -> str:
    """A name or value as the rule language writes it: quoted unless it is plainly safe bare."""
    if _PLAIN.fullmatch(text) and text != "unknown":
        return text
    return json.dumps(text, ensure_ascii=False)


def _argument_order(argument: Argument) -> tuple[str, bool, str]:
    slot, value = argument
    return slot, value is not None, value or ""


class _SortedArguments(tuple[Argument, ...]):
    """Those of an act that gives one slot several values, with the order in which they came."""

    given: tuple[Argument, ...]


def _arguments(given: Mapping[str, str | None] | Iterable[Argument]) -> tuple[Argument, ...]:
    pairs = list(given.items() if isinstance(given, Mapping) else getattr(given, "given", given))
    for pair in pairs:
        match pair:
            case (str(), str() | None):
                pass
            case _:
                raise error(
                    "bad-turn",
                    f"an act's argument is a slot and a value, both text, not {pair!r}",
                    hint='write Act("inform", {"people": "4"}) or Act("request", {"phone": None})',
                )
    distinct = dict.fromkeys([(slot, value) for slot, value in pairs])
    arguments = tuple(sorted(distinct, key=_argument_order))
    if len(arguments) > 1 and isinstance(given, Sequence) and len(dict(arguments)) < len(arguments):
        arguments = _SortedArguments(arguments)
        arguments.given = tuple(distinct)
    return arguments


@attrs.frozen(cache_hash=True)
class Act:
    """A dialog act, such as `Act("inform", {"food": "thai"})`. It prints in the notation of tests.

    Args:
        name: What the speaker does, such as `inform` or `request`.
        arguments: Slots with their values, as a mapping or as pairs. A value is text, or `None` for
            a slot that is only named. They are kept as sorted pairs.

    Raises:
        RulekitError: `bad-turn`, if a slot or a value is no text.
    """

    name: str
    arguments: tuple[Argument, ...] = attrs.field(default=(), converter=_arguments)

    def __str__(self) -> str:
        return _spelled(self.name, self.arguments)


def _spelled(name: str, arguments: Iterable[Argument]) -> str:
    pairs = (
        spell(s) if value is None else f"{spell(s)} = {spell(value)}" for s, value in arguments
    )
    return f"{spell(name)}({', '.join(pairs)})"


class ActSet(frozenset[Act]):
    """A set of acts that also knows the order in which they came, for "the second one"."""

    __slots__ = ("given",)
    given: tuple[Act, ...]

    def __new__(cls, acts: Iterable[Act]) -> Self:
        given = tuple(dict.fromkeys(acts))
        made = super().__new__(cls, given)
        made.given = given
        return made

    def __reduce__(self) -> tuple[Any, ...]:
        return ActSet, (self.given,)

    def __repr__(self) -> str:
        return repr(frozenset(self))


def as_given(acts: frozenset[Act]) -> list[tuple[str, tuple[Argument, ...]]]:
    """The name and the arguments of each act: as they came where that is known, or else sorted."""
    listed = acts.given if isinstance(acts, ActSet) else in_order(acts)
    return [(act.name, getattr(act.arguments, "given", act.arguments)) for act in listed]


def in_order(acts: Iterable[Act]) -> list[Act]:
    """The acts by name and arguments, so that no result depends on the order of a set."""
    return sorted(acts, key=lambda act: (act.name, list(map(_argument_order, act.arguments))))


def spell_acts(acts: Iterable[Act]) -> str:
    """A set of acts as the turn notation writes it."""
    return ", ".join(map(str, in_order(acts))) or "nothing"


def spell_in_order(acts: frozenset[Act]) -> str:
    """As `spell_acts`, in the order in which they came."""
    return ", ".join(_spelled(*act) for act in as_given(acts)) or "nothing"
