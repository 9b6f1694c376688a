"""Draws the values of a slot, without listing a range or a type."""

from collections.abc import Collection
from copy import copy
from datetime import date
from random import Random
from typing import Self

from rapidfuzz import fuzz

from rulekit.model.ontology import DONTCARE, Slot
from rulekit.simulate.typed_draws import made_up_interval, made_up_value, made_up_word

FIRST_DAY = date(2027, 1, 1)
"""Of the year in which dialogs take place."""
_LOOKALIKES = 4
"""A mishearing is the closest in spelling of this many values."""
_TRIES = 4
_LISTED = 0.5
"""The chance that a typed slot's value is one of those that it lists."""


class Values:
    """What a user may want of one slot, apart from `dontcare`."""

    def __init__(self, slot: Slot, examples: Collection[str] = ()) -> None:
        self._named = [value for value in examples or slot.values if value != DONTCARE]
        self._numbers = range(0) if examples else slot.numbers or range(0)
        self._size = len(self._named) + len(self._numbers)
        self._examples = bool(examples)
        self._slot = slot
        self.today = FIRST_DAY

    def on(self, today: date) -> Self:
        """The same, for a dialog on this day."""
        dated = copy(self)
        dated.today = today
        return dated

    def _typed(self, random: Random, but: Collection[str]) -> str | None:
        if self._examples:
            return None
        value = made_up_interval(random, self._slot, self.today)
        if value and value not in but:
            return value
        if not self._slot.type or self._numbers or (self._named and random.random() < _LISTED):
            return None
        drawn = (made_up_value(random, self._slot, self.today) for _ in range(_TRIES))
        return next((value for value in drawn if value and value not in but), None)

    def draw(self, random: Random, but: Collection[str] = ()) -> str | None:
        """A value outside `but`, if there is one."""
        if typed := self._typed(random, but):
            return typed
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
