"""Puts moves into words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from rulekit import limits
from rulekit.model.ontology import Ontology
from rulekit.simulate.moves import Move
from rulekit.simulate.templates import PLACEHOLDER, Speaker, Templates

_SYNONYM = 0.3
"""The chance that a user says one in place of the value."""


class Phrase(NamedTuple):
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


class Wording:
    """Chooses among the templates and an ontology's synonyms."""

    def __init__(self, ontology: Ontology, templates: Templates) -> None:
        self._templates = templates
        self._synonyms: dict[tuple[str | None, str | None], list[str]] = defaultdict(list)
        for slot in ontology.slots.values():
            for synonym, value in slot.synonyms.items():
                self._synonyms[slot.name, value].append(synonym)

    def phrase(self, random: Random, speaker: Speaker, move: Move) -> Phrase:
        """One way to say the move."""
        own, key = self._templates.of(move.slot), (speaker, move.phrase)
        template = random.choice(own.phrases.get(key) or self._templates.phrases[key])
        slot = own.name or re.sub(r"(?<=\w)[._]+(?=\w)", " ", move.slot or "")
        synonyms = self._synonyms.get((move.slot, move.value)) if speaker == "user" else None
        value = random.choice(synonyms) if synonyms and random.random() < _SYNONYM else move.value
        return Phrase(move, template, slot, value or "")
