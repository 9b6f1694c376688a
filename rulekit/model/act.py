"""Dialog acts, such as `inform(food = thai)`."""

import json
import re
from collections.abc import Iterable, Mapping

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


def _arguments(given: Mapping[str, str | None] | Iterable[Argument]) -> tuple[Argument, ...]:
    pairs = list(given.items() if isinstance(given, Mapping) else given)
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
    return tuple(sorted({(slot, value) for slot, value in pairs}, key=_argument_order))


@attrs.frozen(cache_hash=True)
class Act:
    """A name and a set of arguments: `Act("inform", {"food": "thai"})`."""

    name: str
    arguments: tuple[Argument, ...] = attrs.field(default=(), converter=_arguments)

    def __str__(self) -> str:
        arguments = (
            spell(slot) if value is None else f"{spell(slot)} = {spell(value)}"
            for slot, value in self.arguments
        )
        return f"{spell(self.name)}({', '.join(arguments)})"


def in_order(acts: Iterable[Act]) -> list[Act]:
    """The acts by name and arguments, so that no result depends on the order of a set."""
    return sorted(acts, key=lambda act: (act.name, list(map(_argument_order, act.arguments))))


def spell_acts(acts: Iterable[Act]) -> str:
    """A set of acts as the turn notation writes it."""
    return ", ".join(map(str, in_order(acts))) or "nothing"
