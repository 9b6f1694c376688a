"""Makes an n-best list of an Amazon Lex V2 response or Lambda event."""

import zlib
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from rulekit import limits
from rulekit.adapters.mapping import ActMapping, Pair, acts_of
from rulekit.adapters.payloads import Confidence, shaped
from rulekit.diagnostics import NOWHERE, error
from rulekit.engine.spelling import searchable
from rulekit.formats.corpora.checks import checked_n_best
from rulekit.formats.plain.json_text import decode
from rulekit.formats.plain.text import checked_text, too_large
from rulekit.model.act import Act
from rulekit.model.ontology import fold
from rulekit.model.turn import Hypothesis, Utterance

_GZIP = zlib.MAX_WBITS | 16
_FALLBACKS = ("FallbackIntent", "AMAZON.FallbackIntent")
_ANSWERS = {"Confirmed": {Act("affirm")}, "Denied": {Act("negate")}}


class _Shape(Struct, rename="camel"):
    pass


class _Score(_Shape):
    score: Confidence | None = None


class _Value(_Shape):
    original_value: str | None = None
    interpreted_value: str | None = None
    resolved_values: list[str] | None = None


class _Slot(_Shape):
    value: _Value | None = None
    values: "list[_Slot] | None" = None
    sub_slots: "dict[str, _Slot | None] | None" = None


class _Intent(_Shape):
    name: str
    slots: dict[str, _Slot | None] | None = None
    confirmation_state: Literal["Confirmed", "Denied", "None"] | None = None


class _Interpretation(_Shape):
    intent: _Intent | None = None
    nlu_confidence: _Score | Confidence | None = None
    """An object in a response, and a bare number in a Lambda event."""


class _Context(_Shape):
    intent: str = ""


class _Transcription(_Shape):
    transcription: str = ""
    transcription_confidence: _Score | Confidence | None = None
    resolved_context: _Context | None = None
    resolved_slots: dict[str, _Slot | None] | None = None


class _Event(_Shape):
    interpretations: list[_Interpretation] | None = None
    transcriptions: list[_Transcription] | None = None
    input_transcript: str | None = None


def _shares(confidences: Sequence[_Score | float | None], first_stands: bool = True) -> list[float]:
    """Probabilities for rivals that Lex scored one by one.

    Each score is read as the chance of its own entry, given that at most one entry is right.
    """
    scores = [c.score if isinstance(c, _Score) else c for c in confidences]
    if scores and scores[0] is None and first_stands:
        scores[0] = 1.0
    known = [score or 0.0 for score in scores]
    if sure := sum(score >= 1 for score in known):
        return [(score >= 1) / sure for score in known]
    odds = [score / (1 - score) for score in known]
    total = 1 + sum(odds)
    return [each / total for each in odds]


def _resolved_values(value: _Value) -> list[str]:
    """Several where Lex could not choose, as for "seven o'clock"."""
    resolved = value.resolved_values or []
    chosen = [text for text in resolved if fold(text) == fold(value.interpreted_value or "")]
    unresolved = value.interpreted_value or value.original_value
    return chosen[:1] or resolved or list(filter(None, [unresolved]))


def _values(slot: _Slot | None, part: str | None = None) -> Iterator[tuple[str | None, _Value]]:
    """The values of a scalar, a list or a composite, each with the name of its subslot."""
    if slot and slot.sub_slots:
        for name, inner in slot.sub_slots.items():
            yield from _values(inner, name)
    elif slot and slot.values:
        for member in slot.values:
            yield from _values(member, part)
    elif slot and slot.value:
        yield part, slot.value


def _pairs(
    slots: Mapping[str, _Slot | None], mapping: ActMapping, words: str | None = None
) -> Iterator[Pair]:
    """With `words`, only the values that stand in them."""
    said = None if words is None else searchable(checked_text(words))
    for name, given in slots.items():
        for part, value in _values(given):
            original = value.original_value
            if said is not None and original and searchable(original) not in said:
                continue
            if slot := mapping.slot(name, part):
                yield from ((slot, resolved) for resolved in _resolved_values(value))


def _acts(intent: _Intent, mapping: ActMapping, words: str | None = None) -> frozenset[Act]:
    acts = acts_of(mapping.meaning(intent.name), _pairs(intent.slots or {}, mapping, words))
    return acts | _ANSWERS.get(intent.confirmation_state or "", set())


def _as_transcribed(transcription: _Transcription, intents: Sequence[_Intent]) -> _Intent:
    """A transcription's own intent and slots, with Lex's verdict on a yes or no."""
    name = (transcription.resolved_context or _Context()).intent
    verdict = next((intent.confirmation_state for intent in intents if intent.name == name), None)
    return _Intent(name, transcription.resolved_slots, verdict)


def _interpreted(
    event: _Event, top: _Transcription | None, mapping: ActMapping
) -> Iterator[tuple[frozenset[Act], float]]:
    """The interpretations, which are all of the first transcription.

    An intent's slots include those of earlier turns. Hearing these again would make a doubtful
    value sure, so only what was said in this turn is kept.
    """
    ranked = [(i.intent, i.nlu_confidence) for i in event.interpretations or () if i.intent]
    resolved = _as_transcribed(top, []) if top else _Intent("")
    if not ranked:
        yield _acts(resolved, mapping), 1.0
        return
    words = top.transcription if top else event.input_transcript
    shares = _shares([score for _, score in ranked], ranked[0][0].name not in _FALLBACKS)
    for (intent, _), share in zip(ranked, shares, strict=True):
        if intent.name == resolved.name and resolved.slots is not None:
            own = intent.slots or {}
            fresh = {name: s and (own.get(name) or s) for name, s in resolved.slots.items()}
            yield _acts(_Intent(intent.name, fresh, intent.confirmation_state), mapping), share
        else:
            yield _acts(intent, mapping, words), share


def _unzipped(response: Mapping[str, Any], key: str) -> bytes:
    try:
        data = zlib.decompressobj(_GZIP).decompress(b64decode(response[key]), limits.BODY_BYTES + 1)
    except (TypeError, ValueError, zlib.error):
        message = f"in a Lex V2 result, expected gzip in base64 - at `$.{key}`"
        raise error("bad-turn", message) from None
    if len(data) > limits.BODY_BYTES:
        raise too_large(f"'{key}'", limits.BODY_BYTES, NOWHERE)
    return data


def _unpacked(response: Mapping[str, Any]) -> dict[str, Any]:
    """`RecognizeUtterance` answers in headers, and so compresses its fields."""
    listed = decode(_unzipped(response, "interpretations"), list[Any], NOWHERE)
    if not response.get("inputTranscript"):
        return {"interpretations": listed, "inputTranscript": ""}
    words = _unzipped(response, "inputTranscript").decode(errors="replace").strip('"')
    return {"interpretations": listed, "inputTranscript": words}


def heard(payload: object, mapping: ActMapping) -> tuple[list[Hypothesis], list[Utterance]]:
    """The hypotheses and the words in a response or an event."""
    if isinstance(payload, Mapping) and isinstance(payload.get("interpretations"), str):
        payload = _unpacked(payload)
    event = shaped(payload, _Event, "a Lex V2 result", ("interpretations", "transcriptions"))
    intents = [i.intent for i in checked_n_best(event.interpretations or []) if i.intent]
    transcriptions = checked_n_best(event.transcriptions or [])
    shares = _shares([t.transcription_confidence for t in transcriptions]) or [1.0]
    top = transcriptions[0] if transcriptions else None
    hypotheses = [Hypothesis(acts, shares[0] * p) for acts, p in _interpreted(event, top, mapping)]
    for other, share in zip(transcriptions[1:], shares[1:], strict=True):
        hypotheses.append(Hypothesis(_acts(_as_transcribed(other, intents), mapping), share))
    texts = [t.transcription for t in transcriptions] or [event.input_transcript or ""]
    words = zip(map(checked_text, texts), shares, strict=True)
    return hypotheses, [Utterance(text, share) for text, share in words if text and share]
