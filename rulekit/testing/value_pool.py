"""The few slots and values that one made-up dialog is about, so that its turns meet each other."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import cache
from random import Random
from typing import TypeVar

from rulekit.model.ontology import DONTCARE, Slot
from rulekit.simulate.typed_draws import made_up_interval, made_up_value

T = TypeVar("T")

UNLISTED = ("1", "20", "something else", "2", "last")
"""For an open slot, and for an argument that is no slot."""

NOWS = ("2027-03-04T10:00", "2027-03-04T10:20", "2027-03-05T09:00")
"""For the context. The dates that are drawn keep within a slot's bounds on each of these days."""


class ValuePool:
    """Makes every choice by `below`, from a count to an index. The first option is the simplest."""

    def __init__(self, below: Callable[[int], int]) -> None:
        self._below = below
        self._slots: list[str] = []
        self._values: dict[str, list[str]] = {}

    def pick(self, options: Sequence[T]) -> T:
        """One of the options."""
        return options[self._below(len(options))] if len(options) > 1 else options[0]

    def one_in(self, count: int) -> bool:
        """True once in so many times."""
        return self._below(count) == count - 1

    def remember(self, slot: str, value: str | None = None) -> None:
        """Make later choices favour this slot and value."""
        if slot not in self._slots:
            self._slots.append(slot)
        if value is not None and value not in self._values.setdefault(slot, []):
            self._values[slot].append(value)

    def slot(self, among: Iterable[str]) -> str:
        """One of these names, mostly one that the dialog has had."""
        names = list(among)
        familiar = [name for name in self._slots if name in names]
        name = self.pick(familiar if familiar and not self.one_in(4) else names)
        self.remember(name)
        return name

    def value(self, slot: Slot) -> str:
        """A value of the slot, mostly one that the dialog has had."""
        familiar = self._values.get(slot.name)
        value = self.pick(familiar) if familiar and not self.one_in(3) else self.any_value(slot)
        self.remember(slot.name, value)
        return value

    def argument(self, slot: Slot) -> str:
        """As `value`. For a typed slot, it is now and then a step to add, or a piece of a value."""
        value = self.value(slot)
        if not slot.type or not self.one_in(4):
            return value
        return (
            self.pick(("PT30M", "P1D", "1"))
            if slot.ordered
            else self.pick((value[:2], value[2:])) or value
        )

    def any_value(self, slot: Slot) -> str:
        """Any value of the slot. `dontcare` comes often, however many others there are."""
        values = values_of(slot)
        return DONTCARE if not values or (slot.dontcare and self.one_in(6)) else self.pick(values)


def values_of(slot: Slot) -> Sequence[str]:
    """The values to try, but for `dontcare`. A long range gives its ends and some between."""
    numbers = slot.numbers or range(0)
    spread = dict.fromkeys([*numbers[:: len(numbers) // 50 + 1], *numbers[-1:]])
    return (*slot.values, *map(str, spread), *_of_type(slot), *(UNLISTED if slot.open else ()))


@cache
def _of_type(slot: Slot) -> tuple[str, ...]:
    """A few made-up values of a typed slot, and its bounds."""
    if not slot.type:
        return ()
    days, random = [date.fromisoformat(now[:10]) for now in NOWS], Random(0)
    drawn = [made_up_value(random, slot, days[0]) for _ in range(8)]
    drawn += [made_up_interval(random, slot, days[0]) for _ in range(2 * slot.intervals)]
    valid = (
        v
        for v in (*drawn, slot.min, slot.max)
        if v and all(slot.resolve(v, day) == v for day in days)
    )
    return tuple(dict.fromkeys(valid))
