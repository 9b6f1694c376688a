"""The values that a scorer of words can suggest for a slot, and how people may spell them."""

from collections.abc import Iterator
from typing import Final

from rulekit.model.ontology import DONTCARE, Slot

_FEW: Final = 1000


def values_of(slot: Slot) -> list[str]:
    """The listed values. The numbers of a range count only if they are few."""
    if len(slot.numbers or ()) <= _FEW:
        return list(slot.listed())
    return list(dict.fromkeys([*slot.values, *[DONTCARE] * slot.dontcare]))


def spellings_of(slot: Slot) -> Iterator[tuple[str, str]]:
    """Each spelling with its value. Nobody says "dontcare", though they may say a synonym."""
    values = dict.fromkeys(values_of(slot))
    yield from ((value, value) for value in values if value != DONTCARE)
    yield from ((synonym, value) for synonym, value in slot.synonyms.items() if value in values)
