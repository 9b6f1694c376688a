"""Proposes the kind of a slot, such as city or date, from the words that name and describe it."""

import re
from functools import cache
from importlib.resources import files

import msgspec

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
"""The words of `check_in_date` and `checkInDate` as well as those of a sentence."""


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    words: list[frozenset[str]]
    unless: frozenset[str] = frozenset()
    kind: str | None = None


@cache
def _word_list() -> list[_Entry]:
    import yaml  # Only a schema needs it.

    text = files(__package__).joinpath("slot_kinds.yaml").read_text(encoding="utf-8")
    # The base loader keeps words such as `off` as text.
    return msgspec.convert(yaml.load(text, yaml.BaseLoader), list[_Entry])


def proposed_kind(name: str, description: str) -> str | None:
    """The kind that the first fitting entry of `slot_kinds.yaml` gives, if any."""
    words = {word.lower() for word in _WORD.findall(f"{name} {description}")}
    for entry in _word_list():
        if all(words & group for group in entry.words) and not words & entry.unless:
            return entry.kind
    return None
