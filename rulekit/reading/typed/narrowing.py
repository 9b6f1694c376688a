"""Fits a typed mention to one slot, by the slot's bounds, shape and other settings."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from typing import Final

from rulekit.model import typed_values
from rulekit.model.folding import fold, unaccented
from rulekit.model.slot import Slot
from rulekit.reading.typed.mention import TypedMention

_AS_LETTER: Final = str.maketrans("01", "OI")
_AS_DIGIT: Final = str.maketrans("OI", "01")
_PLAIN: Final = 0.8
"""A code or phone number that does not fit is reported only if its cued score is this high."""
_PIECE: Final = 0.85
_SHAPED: Final = 0.9
"""The score of letters and digits that have just the shape of a slot's codes."""


def narrow(mention: TypedMention, slot: Slot, now: datetime | None) -> TypedMention | None:
    """The mention as a value of one slot.

    Args:
        mention: As a `TypedFinder` gave it.
        slot: Any slot.
        now: What the bound `today` refers to.

    Returns:
        The mention with the values that the slot takes, and their shares scaled to 1. If it takes
        none of them, they all stay, so that they can be reported as invalid. `None` if the words
        are nothing for this slot: another type, or an interval where one value is needed. A code
        may come back with fewer tokens.
    """
    if mention.type != slot.value_type or (mention.counts and not is_named(slot, mention.counts)):
        return None
    if mention.type in ("code", "phone"):
        return _narrow_characters(mention, slot)
    if not slot.ordered:
        return mention
    today = now.date() if now else None
    for reading in (mention, *mention.fallbacks):
        if values := [(v, p) for v, p in reading.values if slot.intervals or "/" not in v]:
            valid = [(v, p) for v, p in values if slot.resolve(v, today)]
            inside = [(v, p) for v, p in valid if _ends_are_valid(v, slot, today)]
            return reading._replace(values=shares(inside or valid or values), fallbacks=())
    return None


def shares(weighted: Iterable[tuple[str, float]]) -> tuple[tuple[str, float], ...]:
    """Each value once, at its greatest weight, scaled to sum to 1 and with the likeliest first."""
    best = dict(sorted(weighted, key=lambda pair: pair[1]))
    total = sum(best.values())
    return tuple(sorted(((v, p / total) for v, p in best.items()), key=lambda vp: (-vp[1], vp[0])))


def is_named(slot: Slot, words: frozenset[str]) -> bool:
    """Whether one of these words is in a name of the slot. A short one must stand alone there."""
    names = unaccented(fold(" ".join((slot.name.rpartition(".")[2], *slot.called))))
    whole = re.findall(r"[^\W_]+", names)
    return any(word in (names if len(word) > 3 else whole) for word in words)


def _ends_are_valid(value: str, slot: Slot, today: date | None) -> bool:
    """So "after 2" is not 02:00/.. within opening hours, though that reaches into them."""
    return all(e == typed_values.OPEN_END or slot.resolve(e, today) for e in value.split("/"))


def _narrow_characters(mention: TypedMention, slot: Slot) -> TypedMention | None:
    readings = [(reading, reading.values[0][0]) for reading in (mention, *mention.fallbacks)]
    for reading, text in readings:
        for spelling in (text, *(_in_shape(text, s) for s in slot.shape if len(s) == len(text))):
            if value := slot.resolve(spelling):
                is_mixed = not (value.isdecimal() or value.isalpha())
                score = _SHAPED if slot.shape and is_mixed and reading.score else reading.score
                return reading._replace(values=((value, 1),), score=score, fallbacks=())
    if mention.cued_score < _PLAIN:
        return None
    text = readings[0][1]
    if slot.piece(text) or any(_fits_inside(text, shape) for shape in slot.shape):
        return mention._replace(score=0, cued_score=_PIECE, piece=True, fallbacks=())
    return mention._replace(score=0, fallbacks=())


def _in_shape(text: str, shape: str) -> str:
    """With O and 0, and I and 1, swapped where the shape needs the other."""
    tables: dict[str, dict[int, int]] = {"A": _AS_LETTER, "9": _AS_DIGIT, "X": {}}
    return "".join(c.translate(tables[kind]) for c, kind in zip(text, shape, strict=True))


def _fits_inside(text: str, shape: str) -> bool:
    return any(
        all(k == "X" or c.isdigit() == (k == "9") for c, k in zip(text, shape[at:], strict=False))
        for at in range(1, len(shape) - len(text) + 1)
    )
