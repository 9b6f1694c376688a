"""Reads the dialogs and ontologies of DSTC4 and DSTC5."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from rulekit import limits
from rulekit.diagnostics import Place, error
from rulekit.formats.corpora.checks import checked_text, each_turn
from rulekit.formats.plain.json_text import Scalar, as_typed, read_json
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import Ontology, Slot
from rulekit.model.turn import Turn


class _Reference(Struct):
    source: str
    slot: str


class OntologyShape(Struct):
    """An `ontology_dstc5.json`."""

    tagsets: dict[str, dict[str, list[str | _Reference]]]
    knowledge: dict[str, list[dict[str, Scalar | list[Scalar] | None]]] = {}


class _Segment(Struct):
    target_bio: Literal["B", "I", "O"]
    topic: str = ""


class _Utterance(Struct):
    utter_index: int
    transcript: str
    segment_info: _Segment
    speaker: str = ""


class _Log(Struct):
    session_id: int | str
    utterances: list[_Utterance]


class _Hypothesis(Struct):
    hyp: str


class _Note(Struct):
    """What `translations.json` or `label.json` says of one utterance."""

    utter_index: int | None = None
    translated: list[_Hypothesis] = []
    frame_label: dict[str, tuple[str, ...]] = {}


class _Notes(Struct):
    utterances: list[_Note]


def _notes(file: Path, log: _Log) -> list[_Note] | None:
    if not file.exists():
        return None
    notes = read_json(file, _Notes, limits.DIALOG_BYTES).utterances
    place = Place(str(file), dialog=str(log.session_id))
    if len(notes) != len(log.utterances):
        message = f"it has {len(notes)} utterances, but the log has {len(log.utterances)}"
        raise error("bad-dialog", message, place)
    for note, utterance in zip(notes, log.utterances, strict=True):
        if note.utter_index not in (None, utterance.utter_index):
            message = (
                f"utterance {note.utter_index} stands where the log has {utterance.utter_index}"
            )
            raise error("bad-dialog", message, place)
    return notes


def _turn(heard: tuple[_Utterance, str | None]) -> Turn:
    utterance, text = heard
    context = {
        "topic": checked_text(utterance.segment_info.topic),
        "segment": utterance.segment_info.target_bio,
        "speaker": checked_text(utterance.speaker),
        "utterance": str(utterance.utter_index),
    }
    return Turn(words=() if text is None else checked_text(text), context=context)


def _label(noted: tuple[_Utterance, _Note]) -> Label:
    utterance, note = noted
    topic, transcript = utterance.segment_info.topic, checked_text(utterance.transcript)
    if utterance.segment_info.target_bio == "O":
        return Label(transcript=transcript)
    goal = {f"{topic}.{slot}": members for slot, members in note.frame_label.items()}
    return Label(goal=goal, domains=(topic,), transcript=transcript)


def _texts(folder: Path, log: _Log) -> list[str]:
    """The best translations, since the ontology is in English, or else the transcripts."""
    notes = _notes(folder / "translations.json", log)
    if notes is None:
        return [utterance.transcript for utterance in log.utterances]
    return [note.translated[0].hyp if note.translated else "" for note in notes]


def read_dialogs(folders: Sequence[str], labels: bool, words: bool) -> Iterator[Dialog]:
    """The session in each folder. Every utterance, of either speaker, is a turn."""
    for folder in map(Path, folders):
        file = folder / "log.json"
        log = read_json(file, _Log, limits.DIALOG_BYTES)
        place, said = Place(str(file), dialog=str(log.session_id)), log.utterances
        texts = _texts(folder, log) if words else [None] * len(said)
        notes = _notes(folder / "label.json", log) if labels else None
        yield Dialog(
            str(log.session_id),
            each_turn(_turn, zip(said, texts, strict=True), place),
            None if notes is None else each_turn(_label, zip(said, notes, strict=True), place),
        )


def _values(shape: OntologyShape, entry: str | _Reference) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
        return
    if entry.source not in shape.knowledge:
        raise error("bad-ontology", f"a tagset refers to '{entry.source}', which 'knowledge' lacks")
    for item in shape.knowledge[entry.source]:
        given = item.get(entry.slot)
        listed = given if isinstance(given, list) else [given]
        yield from (as_typed(value) for value in listed if value not in (None, ""))


def ontology_of(shape: OntologyShape) -> Ontology:
    """Each topic is a domain with slots of its own, such as `FOOD.DISH`, which hold sets."""
    return Ontology(
        Slot(
            f"{topic}.{name}",
            (value for entry in entries for value in _values(shape, entry)),
            many=True,
            domain=topic,
        )
        for topic, slots in shape.tagsets.items()
        for name, entries in slots.items()
    )
