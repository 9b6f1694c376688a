"""Refuses an ontology that is empty or ambiguous, whatever its format."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

import attrs

from rulekit.diagnostics import Place, RulekitError, error
from rulekit.formats.plain.text import checked_text
from rulekit.model.ontology import DONTCARE, Ontology, Slot

CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")


def _caseless(text: str) -> str:
    """Narrower than `fold`, so that an ontology may list both `İl` and `Il`, or `Ａ` and `A`."""
    return " ".join(unicodedata.normalize("NFC", text.casefold()).split())


class Spellings:
    """Sees that each spelling has one meaning. Letter case tells none apart, unless `exact`."""

    def __init__(self, own: Iterable[str] = (), exact: bool = False) -> None:
        self._key: Callable[[str], str] = str if exact else _caseless
        self._meanings = {self._key(text): text for text in own}

    def check(self, spelling: str, meaning: str, place: Place) -> None:
        """Refuses a spelling that is empty, or is recorded with another meaning."""
        if not spelling.strip():
            raise error("bad-ontology", "a name or value is empty", place)
        first = self._meanings.get(self._key(spelling), meaning)
        if first != meaning:
            message = f"'{spelling}' would stand for both '{first}' and '{meaning}'"
            raise error("bad-ontology", message, place, "spellings match in any letter case")

    def add(self, spelling: str, meaning: str, place: Place) -> None:
        """Records that this spelling stands for `meaning`."""
        self.check(spelling, meaning, place)
        self._meanings[self._key(spelling)] = meaning


class Synonym(NamedTuple):
    """Another spelling of a value, and where it was given."""

    spelling: str
    value: str
    place: Place


def with_synonyms(slot: Slot, given: Collection[Synonym]) -> Slot:
    """A slot with these synonyms. Several values may share one, but no value is another's."""
    if not given:
        return slot
    own, same = Spellings((*slot.values, DONTCARE), slot.exact), str if slot.exact else _caseless
    meant: dict[str, dict[str, None]] = {}
    for spelling, value, place in given:
        own.check(spelling, value, place)
        meant.setdefault(same(spelling), {})[value] = None
    others = {spelling: list(meant[same(spelling)]) for spelling, _, _ in given}
    return attrs.evolve(
        slot,
        synonyms={other: values[0] for other, values in others.items() if len(values) == 1},
        shared_synonyms={other: values for other, values in others.items() if len(values) > 1},
    )


def _check_slot(slot: Slot, place: Place) -> None:
    if not (slot.values or slot.open or slot.value_type):
        raise error("bad-ontology", f"the slot '{slot.name}' has no values", place)
    for text in (slot.name, *slot.values, *slot.synonyms, *slot.shared_synonyms, *slot.called):
        if not checked_text(text).strip():
            raise error("bad-ontology", f"the slot '{slot.name}' has an empty value", place)
        if CONTROL.search(text):
            raise error("bad-ontology", f"{text!r:.60} holds a control character", place)


def _distinct(texts: Iterable[str]) -> Iterable[str]:
    """Of spellings that match each other, the first."""
    firsts: dict[str, str] = {}
    for text in texts:
        firsts.setdefault(_caseless(text), text)
    return firsts.values()


def _tidied(slot: Slot) -> Slot:
    synonyms = {other: value.strip() for other, value in slot.synonyms.items()}
    shared = {other: map(str.strip, values) for other, values in slot.shared_synonyms.items()}
    stripped = map(str.strip, slot.values)
    values = stripped if slot.exact else _distinct(stripped)
    return attrs.evolve(slot, values=values, synonyms=synonyms, shared_synonyms=shared)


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
