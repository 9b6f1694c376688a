"""Reads the value that a "why not" asks about."""

import re
from typing import NamedTuple

from rulekit.diagnostics import error

_IN_A_TRACK = re.compile(r"([^\s(=]+)\s*\((.*=.*)\)", re.DOTALL)


class AskedValue(NamedTuple):
    """In the order of `why_not`'s arguments."""

    slot: str
    value: str
    track: str | None


def parse_asked_value(text: str) -> AskedValue:
    """`food=thai` or `offered(food = "north american")`. Shells eat quotes, so none is needed."""
    named = _IN_A_TRACK.fullmatch(text.strip())
    track, pair = named.groups() if named else (None, text)
    slot, _, value = (_unquoted(part.strip()) for part in pair.partition("="))
    if not slot or not value:
        hint = "write SLOT=VALUE, as in food=thai"
        raise error("bad-option", f"'{text}' does not name a slot and a value", hint=hint)
    return AskedValue(slot, value, track)


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
