"""One dialog as the page's browser shows it: its turns, and each value's course through them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any

from rulekit.explain.part_finder import PartFinder
from rulekit.explain.parts import Part
from rulekit.explain.replay import TurnRecord, as_held
from rulekit.explain.words import ReadText
from rulekit.language.program import Program
from rulekit.model.act import spell, spell_acts, spell_in_order
from rulekit.model.belief import Belief, Layout
from rulekit.model.dialog import Label
from rulekit.model.ontology import Ontology
from rulekit.model.options import cells_of, readable
from rulekit.model.trace import Origin
from rulekit.model.turn import Hypothesis
from rulekit.report.mistakes import Mistake
from rulekit.tracker.tracker import Tracker

_LIKELY = 0.02
"""A value gets a row if it is labelled, or is at some turn this likely and among a slot's top."""
_TOP = 3
_SMALL = 0.005
_PARTS = 3
_GUESSES = 10
_TEXTS = 3
_FACTS = 10

Labelled = dict[str, list[str]]


def story_of(
    records: Sequence[TurnRecord],
    labels: Sequence[Label] | None,
    scored: Mapping[int, Mapping[str, bool]],
    mistakes: Sequence[Mistake],
    part_finders: Mapping[str, PartFinder],
    tracker: Tracker,
) -> dict[str, Any]:
    """Lists and dicts for the page. `scored` says which tracks were right in each turn."""
    labels = labels or [Label()] * len(records)
    turns = [
        {
            **_said(record, label),
            **_read(record, tracker.program),
            "scored": scored.get(record.number, {}),
            "mistakes": [m._asdict() for m in mistakes if m.turn == record.number],
        }
        for record, label in zip(records, labels, strict=True)
    ]
    beliefs = records[0].after.beliefs if records else {}
    rows = [
        row
        for track, belief in sorted(beliefs.items(), key=lambda item: item[0] != "goal")
        for row in _rows(
            records,
            [_labelled(one, belief.layout, tracker.ontology) for one in labels],
            part_finders[track],
            belief.layout,
        )
    ]
    return {"turns": turns, "rows": rows}


def _said(record: TurnRecord, label: Label) -> dict[str, Any]:
    turn = record.turn
    read = {o.acts: o for heard in record.hypotheses for o in heard.origins if record.words_read}
    guesses: list[Origin | Hypothesis] = [*(read.values() or turn.user)]
    guesses.sort(key=lambda guess: -guess.score)
    texts = sorted(turn.words, key=lambda text: -text.score)
    facts = [(name, row) for name, rows in turn.facts.items() for row in rows]
    return {
        "system": spell_in_order(turn.system),
        "systemWords": turn.system_words,
        "context": dict(turn.context),
        "facts": [f"{name}({', '.join(map(spell, row))})" for name, row in facts[:_FACTS]],
        "moreFacts": len(facts[_FACTS:]),
        "guesses": [[spell_acts(g.acts), round(g.score, 3)] for g in guesses[:_GUESSES]],
        "moreGuesses": len(guesses[_GUESSES:]),
        "words": [[w.text, round(w.score, 3)] for w in texts[:_TEXTS]],
        "transcript": label.transcript,
        "acts": None if label.acts is None else spell_acts(label.acts),
        "notices": [notice.message for notice in record.after.notices],
        "fired": sorted(record.fired()),
    }


def _read(record: TurnRecord, program: Program) -> dict[str, Any]:
    """The texts that a reader was given, cut where phrases start and end, and what those meant."""
    texts = []
    for read in record.words_read[:_TEXTS]:
        spans = [(one.start, one.end, "explained") for one in read.stretches]
        spans += [(start, end, "unexplained") for start, end in read.unexplained]
        # Python counts a text's characters otherwise than JavaScript, so the page gets no offsets.
        pieces, at = [], 0
        for start, end, kind in sorted(spans):
            pieces += [(read.text[at:start], None), (read.text[start:end], kind)]
            at = end
        text = ReadText.of(record.number, read, program)
        texts.append(
            {
                "score": round(read.score, 3),
                "pieces": [*pieces, (read.text[at:], None)],
                "stretches": [[s.words, s.meaning(), str(s.phrase)] for s in text.stretches],
                "unexplained": text.unexplained,
            }
        )
    return {"read": texts} if texts else {}


def _labelled(label: Label, layout: Layout, ontology: Ontology) -> Labelled:
    """What a label gives the slots of one track, in the tracker's spelling where it has one."""
    given: Mapping[str, Sequence[str]] = {}
    if layout.track == "goal":
        given = label.goal or {}
    elif layout.track == "method" and label.method:
        known = layout.find("method")
        # The challenge writes `none` until there is a method.
        if label.method != "none" or (known and known.resolve("none")):
            given = {"method": [label.method]}
    elif layout.track == "requested":
        given = {"requested": [ontology.slot_name(n) or n for n in sorted(label.requested or ())]}
    labelled: Labelled = {}
    for name, values in given.items():
        slot = layout.find(ontology.slot_name(name) or name)
        spelled = [(slot and slot.resolve(value)) or value for value in values]
        labelled[slot.name if slot else name] = list(dict.fromkeys(spelled))
    return labelled


def _slots_with_values(belief: Belief) -> Iterator[str]:
    yield from belief.sets
    for distribution in belief.distributions:
        for goal in distribution.goals:
            yield from compress(distribution.slots, goal)


def _rows(
    records: Sequence[TurnRecord],
    labels: Sequence[Labelled],
    part_finder: PartFinder,
    layout: Layout,
) -> Iterator[dict[str, Any]]:
    beliefs = [record.after.beliefs[layout.track] for record in records]
    labelled = dict.fromkeys(name for label in labels for name in label)
    # A dialog touches few of what may be thousands of slots.
    touched = set(labelled).union(*map(_slots_with_values, beliefs))
    for name in dict.fromkeys([*filter(touched.__contains__, layout.slots), *labelled]):
        slot = layout.slots.get(name)
        marginals = [belief.heard(name) if slot else {} for belief in beliefs]
        rights = [
            [as_held(beliefs, slot, v) if slot else v for v in label.get(name, ())]
            for label in labels
        ]
        values: dict[str, None] = {}
        for marginal, right in zip(marginals, rights, strict=True):
            ranked = enumerate(marginal.items())
            values |= {v: None for at, (v, p) in ranked if p >= (_LIKELY if at < _TOP else 0.5)}
            # Of the spellings that count as right, one will do where the tracker has none.
            known = [value for value in right if value in values or (slot and slot.many)]
            values |= dict.fromkeys(known or right[:1])
        for value in values:
            course = [belief.probability({name: value}) if slot else 0.0 for belief in beliefs]
            yield {
                "track": layout.track,
                "slot": name,
                "value": readable(value) if cells_of(value) else value,
                # Only a true zero reads as one, since that is where an account begins.
                "p": [p and max(round(p, 4), 0.0001) for p in course],
                "labelled": [int(value in right) for right in rights],
                "parts": [_parts(part_finder.parts(record, name, value)) for record in records],
            }


def _parts(parts: Sequence[Part]) -> list[dict[str, Any]]:
    shown = [part for part in parts[:_PARTS] if abs(part.amount) >= _SMALL]
    entries: list[dict[str, Any]] = [
        {
            "amount": round(part.amount, 4),
            "headline": part.headline(),
            "details": list(part.details()),
            "picks": [
                {
                    "text": str(pick),
                    "words": [[w, round(a, 2)] for w, a in pick.suggestion.attention],
                }
                for pick in part.picks
            ],
        }
        for part in shown
    ]
    if rest := parts[len(shown) :]:
        amount = round(sum(part.amount for part in rest), 4)
        entries.append({"amount": amount, "folded": len(rest)})
    return entries
