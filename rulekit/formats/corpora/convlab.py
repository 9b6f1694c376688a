"""Reads dialogs in ConvLab's unified format."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from rulekit.diagnostics import Place
from rulekit.formats.corpora.exchanges import SpeakerTurn, dialog_of
from rulekit.formats.corpora.multiwoz import UNKNOWN, act_of
from rulekit.formats.plain.json_text import Scalar, as_typed, decode
from rulekit.model.dialog import Dialog, Label


class Heading(Struct):
    """What a dialog says of where it belongs."""

    dialogue_id: str
    dataset: str = ""
    data_split: str = ""


class _Act(Struct):
    intent: str
    domain: str = ""
    slot: str = ""
    value: Scalar = ""


class _Turn(Struct):
    speaker: Literal["user", "system"]
    utterance: str
    dialogue_acts: dict[str, list[_Act]] = {}
    state: dict[str, dict[str, Scalar]] = {}


class _Dialog(Struct):
    turns: list[_Turn]


def _speaker_turn(turn: _Turn) -> SpeakerTurn:
    acts = [
        act_of(act.intent, act.domain, act.slot, as_typed(act.value) or None)
        for listed in turn.dialogue_acts.values()
        for act in listed
    ]
    goal = {
        f"{domain}.{slot}": tuple(as_typed(value).split("|"))
        for domain, values in turn.state.items()
        for slot, value in values.items()
        if value not in UNKNOWN
    }
    label = Label(goal=goal) if turn.state else None
    return SpeakerTurn(turn.speaker == "user", turn.utterance, acts, label)


def read_dialogs(
    file: str, sources: Sequence[tuple[str, bytes]], labels: bool, words: bool
) -> Iterator[Dialog]:
    """Dialogs from their JSON, each with its name."""
    for name, source in sources:
        place = Place(file, dialog=name)
        yield dialog_of(decode(source, _Dialog, place).turns, _speaker_turn, place, labels, words)
