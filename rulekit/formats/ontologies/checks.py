"""Refuses an ontology that is empty or ambiguous, whatever its format."""

import re
from collections.abc import Iterable

import attrs

from rulekit.diagnostics import Place, RulekitError, error
from rulekit.formats.corpora.checks import checked_text
from rulekit.model.ontology import Ontology, Slot, fold

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")


class Spellings:
    """Sees that each spelling has one meaning, since letter case tells none apart."""

    def __init__(self, own: Iterable[str] = ()) -> None:
        self._meanings = {fold(text): text for text in own}

    def add(self, spelling: str, meaning: str, place: Place) -> None:
        """Records that this spelling stands for `meaning`."""
        if not spelling.strip():
            raise error("bad-ontology", "a name or value is empty", place)
        first = self._meanings.setdefault(fold(spelling), meaning)
        if first != meaning:
            message = f"'{spelling}' would stand for both '{first}' and '{meaning}'"
            raise error("bad-ontology", message, place, "spellings match in any letter case")


def _check_slot(slot: Slot, place: Place) -> None:
    if not (slot.values or slot.open or slot.numbers):
        raise error("bad-ontology", f"the slot '{slot.name}' has no values", place)
    for text in (slot.name, *slot.values, *slot.synonyms):
        if not checked_text(text).strip():
            raise error("bad-ontology", f"the slot '{slot.name}' has an empty value", place)
        if _CONTROL.search(text):
            raise error("bad-ontology", f"{text!r:.60} holds a control character", place)


def _distinct(texts: Iterable[str]) -> Iterable[str]:
    """Of spellings that match each other, the first."""
    firsts: dict[str, str] = {}
    for text in texts:
        firsts.setdefault(fold(text), text)
    return firsts.values()


def _tidied(slot: Slot) -> Slot:
    synonyms = {other: value.strip() for other, value in slot.synonyms.items()}
    return attrs.evolve(slot, values=_distinct(map(str.strip, slot.values)), synonyms=synonyms)


def checked_ontology(ontology: Ontology, place: Place) -> Ontology:
    """An ontology, which must have slots that can be told apart and given a value.

    Each value and requestable slot is left with one spelling, and no value with space around it.
    """
    if not ontology.slots:
        raise error("bad-ontology", "this ontology has no slots", place)
    names = Spellings()
    try:
        for slot in ontology.slots.values():
            names.add(slot.name, slot.name, place)
            _check_slot(slot, place)
    except RulekitError as problem:
        raise problem.within(place) from None
    return attrs.evolve(
        ontology,
        slots=[_tidied(slot) for slot in ontology.slots.values()],
        requestable=[ontology.slot_name(n) or n for n in _distinct(ontology.requestable)],
    )
