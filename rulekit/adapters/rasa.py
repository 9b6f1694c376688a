"""Makes an n-best list of Rasa's parse result."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from msgspec import Struct

from rulekit.adapters.mapping import ActMapping, Meaning, Pair, acts_of
from rulekit.adapters.payloads import Confidence, shaped
from rulekit.formats.corpora.checks import checked_n_best
from rulekit.formats.plain.json_text import Scalar, as_typed
from rulekit.formats.plain.text import checked_text
from rulekit.model.turn import Hypothesis, Utterance

_FALLBACK = "nlu_fallback"
"""Rasa puts it before the real ranking, with a confidence that no classifier gave."""


class _Intent(Struct):
    name: str | None = None
    confidence: Confidence | None = None


class _Entity(Struct):
    entity: str
    value: Scalar | list[Scalar] | dict[str, Any] | None
    role: str | None = None
    confidence_entity: Confidence | None = None
    confidence_role: Confidence | None = None
    confidence: Confidence | None = None
    """What the extractors without roles, such as Duckling, call it."""


class _Parse(Struct):
    text: str | None = None
    intent: _Intent | None = None
    intent_ranking: list[_Intent] | None = None
    entities: list[_Entity] | None = None


def _given(*confidences: float | None) -> float:
    return min(next((c for c in confidences if c is not None), 1.0), 1.0)


def _intents(parse: _Parse, mapping: ActMapping) -> dict[Meaning, float]:
    """The ranking, with the intents that mean the same added up."""
    ranking = checked_n_best(parse.intent_ranking or [parse.intent or _Intent()])
    if not any(intent.name for intent in ranking):
        return {mapping.meaning(""): 1.0}
    meanings: dict[Meaning, float] = defaultdict(float)
    for intent in ranking:
        if intent.name != _FALLBACK:
            meanings[mapping.meaning(intent.name or "")] += _given(intent.confidence)
    return meanings


def _pairs(entity: _Entity, mapping: ActMapping) -> Iterator[Pair]:
    value = entity.value
    parts: list[tuple[str | None, object]]
    if isinstance(value, dict):  # Such as an interval's `from` and `to`.
        parts = list(value.items())
    else:
        parts = [(entity.role, one) for one in (value if isinstance(value, list) else [value])]
    for part, one in parts:
        if isinstance(one, Scalar) and (slot := mapping.slot(entity.entity, part)):
            whole = isinstance(one, float) and one.is_integer()
            yield slot, as_typed(int(one) if whole else one)


def _entities(parse: _Parse, mapping: ActMapping) -> dict[Pair, float]:
    """Each slot and value at its highest confidence, since extractors often find the same."""
    found: dict[Pair, float] = {}
    for entity in checked_n_best(parse.entities or []):
        confidence = _given(entity.confidence_entity, entity.confidence)
        if mapping.slot(entity.entity, entity.role) != mapping.slot(entity.entity):
            confidence *= _given(entity.confidence_role)
        for pair in _pairs(entity, mapping):
            found[pair] = max(found.get(pair, 0.0), confidence)
    return found


def heard(payload: object, mapping: ActMapping) -> tuple[list[Hypothesis], list[Utterance]]:
    """The hypotheses and the words in a parse result."""
    parse = shaped(payload, _Parse, "a Rasa parse result", ("intent", "intent_ranking", "entities"))
    intents, entities = _intents(parse, mapping), _entities(parse, mapping)
    # An entity stands with all that are surer. So each keeps exactly its own confidence, and
    # n of them make n + 1 sets where independent ones would make 2 ^ n.
    bands = pairwise(sorted({0.0, 1.0, *entities.values()}, reverse=True))
    guesses = [
        (meaning, upper, score * (upper - lower))
        for upper, lower in bands
        for meaning, score in intents.items()
    ]
    hypotheses = [
        Hypothesis(acts_of(meaning, (p for p, c in entities.items() if c >= least)), score)
        for meaning, least, score in checked_n_best(guesses)
    ]
    return hypotheses, [Utterance(checked_text(parse.text))] if parse.text else []
