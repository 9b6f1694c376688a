"""One thing that a speaker does: an act, and the kind of phrase that says it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rulekit.model import typed_values
from rulekit.model.act import Act

NTH, LAST = "nth", "last"
BY_POSITION = NTH, "reject"
EDITS = {"increase": typed_values.add, "decrease": typed_values.subtract}
EXTREMES = {"lowest": min, "highest": max}

_ACTS = {
    **dict.fromkeys(("answer", "dontcare", "add", "task"), "inform"),
    **dict.fromkeys((NTH, *EXTREMES), "select"),
    "remove": "deny",
    "welcome": "welcomemsg",
    "confirm": "expl-conf",
    "echo": "impl-conf",
    "summary": "confirm",
}
"""Where the act is not named as the phrase is. These are DSTC2's, which most trackers read."""


class Move(NamedTuple):
    """`phrase` is a key of the templates. An offer or a summary may have `others` in its act."""

    phrase: str
    slot: str | None = None
    value: str | None = None
    others: tuple[tuple[str, str], ...] = ()

    @property
    def name(self) -> str:
        """The act's."""
        return _ACTS.get(self.phrase, self.phrase)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each slot that it gives a value."""
        return [(self.slot, self.value), *self.others] if self.slot and self.value else []


class Plan(NamedTuple):
    """What one dialog is about."""

    slots: Mapping[str | None, Sequence[str]]
    """Those of each task, or under `None` those of a dialog without tasks."""
    offers: bool
    """Whether the system may offer options."""


def acts_of(moves: Iterable[Move]) -> list[Act]:
    """What the moves come to, in their order."""
    return [Act(m.name, [(m.slot, m.value), *m.others] if m.slot else []) for m in moves]


def chosen_offer(offers: Sequence[Move], choice: Move) -> Move | None:
    """The offer that a `select` or a `reject` means, if any."""
    if choice.phrase in BY_POSITION:
        by_position = {str(number): offer for number, offer in enumerate(offers, 1)}
        return by_position.get(str(len(offers)) if choice.value == LAST else str(choice.value))
    if choice.phrase not in EXTREMES:
        return next((offer for offer in offers if choice.pairs[0] in offer.pairs), None)
    values = [typed_values.parse(dict(o.pairs).get(str(choice.value), "")) for o in offers]
    sizes = [typed_values.extent(value) for value in values if value is not None]
    if not offers or len(sizes) < len(offers):
        return None
    return offers[sizes.index(EXTREMES[choice.phrase](sizes))]


def edited(old: str, edit: Move) -> str | None:
    """The value after an `increase` or a `decrease`, if that has a result."""
    start, amount = typed_values.parse(old), typed_values.parse(str(edit.value))
    new = None if start is None or amount is None else EDITS[edit.phrase](start, amount)
    return None if new is None else typed_values.spell(new)


def edit_between(slot: str, old: str, new: str) -> Move | None:
    """The `increase` or `decrease` that turns one value into the other, if there is one."""
    start, end = typed_values.parse(old), typed_values.parse(new)
    if start is None or end is None or "/" in old + new:
        return None
    rises = typed_values.compare(start, "<", end)
    amount = typed_values.subtract(end, start) if rises else typed_values.subtract(start, end)
    if amount is None:
        return None
    edit = Move("increase" if rises else "decrease", slot, typed_values.spell(amount))
    return edit if edited(old, edit) == new else None
