"""The values that a scorer of words can suggest for a slot, and how people may spell them."""

from collections.abc import Iterator
from typing import Final

from rulekit.model.ontology import DONTCARE, Slot

_FEW: Final = 1000


def values_of(slot: Slot) -> list[str]:
    """What a network chooses from: the listed values, and a range's numbers if they are few."""
    if len(slot.numbers or ()) <= _FEW:
        return list(slot.listed())
    return list(dict.fromkeys([*slot.values, *[DONTCARE] * slot.dontcare]))


def synonyms_of(slot: Slot) -> Iterator[tuple[str, str]]:
    """Each synonym with each value that it may mean."""
    yield from slot.synonyms.items()
    yield from ((word, value) for word, values in slot.shared_synonyms.items() for value in values)


def spellings_of(slot: Slot) -> Iterator[tuple[str, str]]:
    """Each spelling with its value. Nobody says "dontcare", though they may say a synonym."""
    wanted = dict.fromkeys(values_of(slot))
    yield from ((value, value) for value in wanted if value != DONTCARE)
    yield from ((synonym, value) for synonym, value in synonyms_of(slot) if value in wanted)
