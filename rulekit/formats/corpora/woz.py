"""Reads the dialogs of WOZ 2.0."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal

from msgspec import Struct

from rulekit.diagnostics import Place
from rulekit.formats.corpora.checks import (
    checked_act,
    checked_acts,
    checked_n_best,
    checked_score,
    each_turn,
)
from rulekit.formats.ontologies.dstc2 import REQUEST
from rulekit.formats.plain.json_text import decode
from rulekit.formats.plain.text import checked_text
from rulekit.model.act import Act
from rulekit.model.dialog import Dialog, Label
from rulekit.model.turn import Turn, Utterance


class _Belief(Struct):
    act: Literal["inform", "request"]
    slots: list[tuple[str, str]]


class _Turn(Struct):
    transcript: str
    asr: list[tuple[str, float]] = []
    system_transcript: str = ""
    system_acts: list[str | tuple[str, str]] = []
    turn_label: list[tuple[str, str]] | None = None
    belief_state: list[_Belief] | None = None


class _Dialog(Struct):
    dialogue: list[_Turn]
    dialogue_idx: int | str | None = None


def _system_act(given: str | tuple[str, str]) -> Act:
    if isinstance(given, str):
        return checked_act("request", [(given, None)])
    return checked_act("expl-conf", [given])


def _user_act(slot: str, value: str) -> Act:
    if slot == REQUEST:
        return checked_act("request", [(value, None)])
    return checked_act("inform", [(slot, value)])


def _turn(words: bool, turn: _Turn) -> Turn:
    system = checked_acts(map(_system_act, turn.system_acts))
    if not words:
        return Turn(system=system)
    heard = checked_n_best(turn.asr) or [(turn.transcript, 1.0)]
    return Turn(
        system=system,
        words=(Utterance(checked_text(text), checked_score(score)) for text, score in heard),
        system_words=checked_text(turn.system_transcript),
    )


def _label(turn: _Turn) -> Label:
    pairs = [(belief.act, *pair) for belief in turn.belief_state or () for pair in belief.slots]
    acts = checked_acts(_user_act(*pair) for pair in turn.turn_label or ())
    return Label(
        goal={slot: (value,) for act, slot, value in pairs if act == "inform"},
        requested=frozenset(slot for act, _, slot in pairs if act == "request"),
        acts=None if turn.turn_label is None else acts,
        transcript=checked_text(turn.transcript),
    )


def read_dialogs(
    file: str, sources: Sequence[tuple[str, bytes]], labels: bool, words: bool
) -> Iterator[Dialog]:
    """Dialogs from their JSON, each with its position in the file."""
    for position, source in sources:
        dialog = decode(source, _Dialog, Place(file, dialog=position))
        name = position if dialog.dialogue_idx is None else str(dialog.dialogue_idx)
        place = Place(file, dialog=name)
        labelled = labels and all(turn.belief_state is not None for turn in dialog.dialogue)
        yield Dialog(
            name,
            each_turn(partial(_turn, words), dialog.dialogue, place),
            each_turn(_label, dialog.dialogue, place) if labelled else None,
        )
