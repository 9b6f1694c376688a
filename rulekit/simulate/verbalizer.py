"""Puts moves into words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from rulekit import limits
from rulekit.model import typed_values
from rulekit.model.ontology import Ontology
from rulekit.model.typed_values import DAY, Duration, Interval
from rulekit.simulate.moves import BY_POSITION, EXTREMES, LAST, Move
from rulekit.simulate.templates import PLACEHOLDER, Speaker, Templates

_SYNONYM = 0.3
"""The chance that a user says one in place of the value."""
_POSITIONS = {"1": "first", "2": "second", "3": "third", LAST: "last"}


def _spaced(name: str) -> str:
    return re.sub(r"(?<=\w)[._]+(?=\w)", " ", name)


class WordedMove(NamedTuple):
    """A move with its wording chosen, so that a mishearing can change just one part."""

    move: Move
    template: str
    slot: str
    value: str

    def __str__(self) -> str:
        return PLACEHOLDER.sub(lambda m: self.slot if m[1] == "slot" else self.value, self.template)


def sentence(phrases: Iterable[object]) -> str:
    """The phrases of one turn, as far as a turn may be long."""
    return " ".join(map(str, phrases))[: limits.TEXT_CHARACTERS]


class Verbalizer:
    """Chooses among the templates and an ontology's synonyms."""

    def __init__(self, ontology: Ontology, templates: Templates) -> None:
        self._ontology = ontology
        self._templates = templates
        self._synonyms: dict[tuple[str | None, str | None], list[str]] = defaultdict(list)
        for slot in ontology.slots.values():
            for synonym, value in slot.synonyms.items():
                self._synonyms[slot.name, value].append(synonym)

    def phrase(self, random: Random, speaker: Speaker, move: Move) -> WordedMove:
        """One way to say the move."""
        own, key = self._templates.of(move.slot), (speaker, move.phrase)
        template = random.choice(own.phrases.get(key) or self._templates.phrases[key])
        synonyms = self._synonyms.get((move.slot, move.value)) if speaker == "user" else None
        if move.phrase in ("task", "done"):
            task = self._ontology.tasks[str(move.value)]
            return WordedMove(move, template, "", random.choice([_spaced(task.name), *task.called]))
        synonym = random.choice(synonyms) if synonyms and random.random() < _SYNONYM else None
        slot = move.value if move.phrase in EXTREMES else move.slot
        return WordedMove(move, template, self._name(slot), synonym or self._value(move))

    def reworded(self, phrase: WordedMove, value: str) -> WordedMove:
        """The same phrase with another value."""
        move = phrase.move._replace(value=value)
        return phrase._replace(move=move, value=self._value(move))

    def _name(self, slot: str | None) -> str:
        return self._templates.of(slot).name or _spaced(slot or "")

    def _value(self, move: Move) -> str:
        if move.phrase in BY_POSITION:
            return self._filled(_POSITIONS[str(move.value)]) or str(move.value)
        return ", ".join(self._typed(slot, value) for slot, value in move.pairs)

    def _filled(self, key: str, **parts: object) -> str | None:
        """The first phrase for a key of the section `values`, if the templates have that."""
        phrases = self._templates.phrases.get(("values", key))
        return PLACEHOLDER.sub(lambda match: str(parts[match[1]]), phrases[0]) if phrases else None

    def _typed(self, name: str, text: str) -> str:
        """An interval or a duration in words, and any other value as it is spelled."""
        slot = self._ontology.slots.get(name)
        match typed_values.parse(text) if slot and slot.ordered else None:
            case Interval(low, high):
                start, end = (self._typed(name, part) for part in text.split("/"))
                key = "until" if low is None else "from" if high is None else "between"
                return self._filled(key, start=start, end=end) or text
            case Duration(0, seconds) if seconds % 60 == 0:
                key, unit = ("minutes", 60) if seconds % DAY else ("days", DAY)
                return self._filled(key, value=seconds // unit) or text
        return text
