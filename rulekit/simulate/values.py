"""Draws the values of a slot, without listing a range."""

from collections.abc import Collection
from random import Random

from rapidfuzz import fuzz

from rulekit.model.ontology import DONTCARE, Slot

_LOOKALIKES = 4
"""A mishearing is the closest in spelling of this many values."""


def made_up_word(random: Random) -> str:
    """One that can be pronounced, and is nobody's name."""
    return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(3))


class Values:
    """What a user may want of one slot, apart from `dontcare`."""

    def __init__(self, slot: Slot, examples: Collection[str] = ()) -> None:
        self._named = [value for value in examples or slot.values if value != DONTCARE]
        self._numbers = range(0) if examples else slot.numbers or range(0)
        self._size = len(self._named) + len(self._numbers)
        self._slot = slot

    def draw(self, random: Random, but: Collection[str] = ()) -> str | None:
        """A value outside `but`, if there is one."""
        for index in random.sample(range(self._size), min(self._size, len(but) + 1)):
            numbered = index - len(self._named)
            value = self._named[index] if numbered < 0 else str(self._numbers[numbered])
            if value not in but:
                return value
        invented = self._slot.resolve(made_up_word(random)) if self._slot.open else None
        return None if invented in but else invented

    def lookalike(self, random: Random, value: str) -> str | None:
        """Another value, for which a recogniser might take this one."""
        others = filter(None, (self.draw(random, [value]) for _ in range(_LOOKALIKES)))
        return max(others, key=lambda other: fuzz.ratio(value, other), default=None)
