"""Makes up words that a pattern is likely to match."""

from typing import Final, assert_never

from rulekit.language import word_patterns as patterns
from rulekit.language.checks.phrases import slot_phrases
from rulekit.language.program import Program
from rulekit.model.names import slot_names, spaced
from rulekit.model.ontology import Ontology, Slot
from rulekit.testing.value_pool import ValuePool

_SAMPLES: Final = {
    "number": ("2", "1", "40"),
    "ordinal": ("1st", "2nd"),
    "duration": ("1 h", "2 days"),
    "characters": ("47",),
}
_MOST_PARTS: Final = 200
"""Wordings that each use the next twice stand for more words than anyone could wait for."""


class WordMaker:
    """Says one tracker's patterns, with its ontology's names and values."""

    def __init__(self, program: Program, ontology: Ontology) -> None:
        self._wordings, self._ontology = program.wordings, ontology
        self._slot_phrases = slot_phrases(ontology) if program.phrases else {}

    def words(self, pattern: patterns.Pattern, pool: ValuePool, known: dict[str, str]) -> str:
        """A text for a pattern. `known` has the variables settled so far, and gains the others."""
        words: list[str] = []
        pending = [pattern]
        for _ in range(_MOST_PARTS):
            if not pending:
                break
            match part := pending.pop():
                case patterns.Words(text):
                    words.append(text)
                case patterns.Series(parts):
                    pending += reversed(parts)
                case patterns.Alternatives(options):
                    pending.append(pool.pick(options))
                case patterns.Nearby(inner) | patterns.SameWords((inner, *_)):
                    pending.append(inner)
                case patterns.WordingUse(name):
                    pending.append(pool.pick(self._wordings[name].patterns).pattern)
                case patterns.MentionVariable(form="phrase") if self._slot_phrases:
                    slot = known.setdefault("slot", pool.slot(self._slot_phrases))
                    pending.append(pool.pick(self._slot_phrases.get(slot, [patterns.NO_WORDS])))
                case patterns.MentionVariable():
                    words.append(self._mention(part, pool, known))
                case patterns.Gap() | patterns.Edge() | patterns.SameWords():
                    pass
                case _:
                    assert_never(part)
        return " ".join(words)

    def _mention(
        self, variable: patterns.MentionVariable, pool: ValuePool, known: dict[str, str]
    ) -> str:
        ontology, kind = self._ontology, variable.kind
        if kind in ("value", "slot"):
            slot = known.setdefault(f"slot{variable.digit}", pool.slot(ontology.slots or ["slot"]))
            if kind == "slot":
                return pool.pick(slot_names(ontology, slot))
            value = pool.value(ontology.slots.get(slot) or Slot(slot, open=True))
            return known.setdefault(kind + variable.digit, value)
        named = {"domain": ontology.domains, "task": tuple(ontology.tasks), **_SAMPLES}[kind]
        return spaced(known.setdefault(kind + variable.digit, pool.pick(named or [kind])))
