"""Reads the dialogs of DSTC4 and DSTC5."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from rulekit import limits
from rulekit.diagnostics import Place, error
from rulekit.formats.corpora.checks import each_turn
from rulekit.formats.plain.json_text import read_json
from rulekit.formats.plain.text import checked_text
from rulekit.model.dialog import Dialog, Label
from rulekit.model.turn import Turn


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
