"""Sorts a tracker's mistakes into kinds, by how far the right value got."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulekit.engine.spelling import searchable
from rulekit.evaluation.scored_items import ScoredItem
from rulekit.explain.replay import TurnRecord, as_held, is_value, names_value
from rulekit.model import trace
from rulekit.model.ontology import Ontology, Slot, fold

KINDS = {
    "unlisted": "The tracker has no such slot or value",
    "unheard": "The right value never came up",
    "unparsed": "The right value was in the words, but in no act",
    "unused": "No rule took the right value",
    "lost": "The right value came in, and was lost",
    "outweighed": "The right value was held, but not on top",
    "spurious": "A value was believed where the label has none",
}

_FAINT = 0.01
"""Weights and scorers give every value a little. Below this, that is not holding it."""


class Mistake(NamedTuple):
    """One wrong slot in one scored turn."""

    turn: int
    track: str
    slot: str
    kind: str
    expected: str | None
    believed: str | None


def mistakes_in(
    scored_item: ScoredItem, records: Sequence[TurnRecord], ontology: Ontology
) -> Iterator[Mistake]:
    """The mistake in each wrong slot. A missing value counts before a spurious one."""
    so_far = records[: scored_item.turn + 1]
    layout = so_far[-1].after.beliefs[scored_item.track].layout
    for name in scored_item.wrong_slots:
        slot = layout.find(name)
        expected, best = (
            _values(slot, goal.get(name, ())) for goal in (scored_item.expected, scored_item.best)
        )
        missing = next((value for key, value in expected.items() if key not in best), None)
        extra = next((value for key, value in best.items() if key not in expected), None)
        if missing is None:
            kind = "spurious"
        elif slot and slot.resolve(missing):
            value = as_held([r.after.beliefs[scored_item.track] for r in so_far], slot, missing)
            kind = _fate(so_far, scored_item.track, slot, value, ontology)
        else:
            kind = "unlisted"
        yield Mistake(scored_item.turn, scored_item.track, name, kind, missing, extra)


def _values(slot: Slot | None, given: str | tuple[str, ...]) -> dict[str, str]:
    values = (given,) if isinstance(given, str) else given
    return {fold((slot and slot.resolve(value)) or value): value for value in values}


def _fate(
    records: Sequence[TurnRecord], track: str, slot: Slot, value: str, ontology: Ontology
) -> str:
    history = [record.after.probability({slot.name: value}, track) for record in records]
    supported = any(
        isinstance(event, trace.Fired)
        and event.effect == "support"
        and is_value(slot, event.value or "", value)
        for record in records
        for event in record.events(track, slot.name)
    )
    if supported or max(history) >= _FAINT:
        return "outweighed" if history[-1] else "lost"
    origins = (
        o for record in records for hypothesis in record.hypotheses for o in hypothesis.origins
    )
    acts = {act for origin in origins for act in origin.acts}
    # Rules conclude on the members of `as one of`, and no act need name them.
    concluded = records[-1].after.beliefs[track].layout.kind == "as one of"
    if concluded or any(names_value(act, slot, value, ontology) for act in acts):
        return "unused"
    spellings = [value, *(other for other, meant in slot.synonyms.items() if meant == value)]
    texts = [searchable(words.text) for record in records for words in record.turn.words]
    spoken = any(searchable(spelling) in text for spelling in spellings for text in texts)
    mentions = (m for record in records for read in record.words_read for m in read.mentions)
    spoken = spoken or any((m.slot, m.value) == (slot.name, value) for m in mentions)
    return "unparsed" if spoken else "unheard"
