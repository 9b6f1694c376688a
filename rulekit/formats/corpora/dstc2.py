"""Reads the dialogs of DSTC2 and DSTC3."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import Raw, Struct

from rulekit import limits
from rulekit.diagnostics import NOWHERE, Place, error
from rulekit.formats.corpora.checks import (
    checked_act,
    checked_acts,
    checked_n_best,
    checked_score,
    each_turn,
)
from rulekit.formats.plain.json_text import Scalar, as_typed, decode, read_json
from rulekit.formats.plain.text import checked_text
from rulekit.model.act import Act, Argument
from rulekit.model.dialog import Dialog, Label
from rulekit.model.turn import Hypothesis, Turn, Utterance

_NO_ITEMS = Raw(b"[]")


class _Shape(Struct, rename="kebab", gc=False):
    """Names only the fields that are used: the decoder skips the rest, which is most of a log."""


class _Act(_Shape):
    act: str
    slots: tuple[tuple[str, Scalar | None], ...] = ()


class _SluHyp(_Shape):
    slu_hyp: Raw
    score: float


class _AsrHyp(_Shape):
    asr_hyp: str
    score: float


class _Live(_Shape):
    slu_hyps: list[_SluHyp]
    asr_hyps: Raw = _NO_ITEMS


class _Input(_Shape):
    live: _Live


class _Output(_Shape):
    dialog_acts: Raw = _NO_ITEMS
    transcript: str = ""


class _LogTurn(_Shape):
    output: _Output
    input: _Input


class _Log(_Shape):
    session_id: str
    turns: list[_LogTurn]
    caller_id: str | None = None


class _Semantics(_Shape):
    json: Raw = _NO_ITEMS


class _LabelTurn(_Shape):
    goal_labels: dict[str, Scalar]
    method_label: str | None = None
    requested_slots: frozenset[str] | None = None
    semantics: _Semantics | None = None
    transcription: str | None = None


class _Labels(_Shape):
    turns: list[_LabelTurn]
    session_id: str | None = None


def _argument(slot: str, value: Scalar | None) -> Argument:
    if value is None:
        return slot, None
    return (as_typed(value), None) if slot == "slot" else (slot, as_typed(value))


@lru_cache(limits.MEMO_ENTRIES)
def _act(name: str, arguments: tuple[Argument, ...]) -> Act:
    return checked_act(name, arguments)


@lru_cache(limits.MEMO_ENTRIES)
def _acts(source: bytes) -> frozenset[Act]:
    """Most act lists recur byte for byte, so each is decoded once and then shared."""
    acts = decode(source, list[_Act], NOWHERE)
    return checked_acts(_act(a.act, tuple(_argument(*pair) for pair in a.slots)) for a in acts)


def _hypotheses(live: _Live) -> list[Hypothesis]:
    return [
        Hypothesis(_acts(bytes(entry.slu_hyp)), checked_score(entry.score))
        for entry in checked_n_best(live.slu_hyps)
    ]


def _utterances(live: _Live) -> list[Utterance]:
    """The scores are logarithms of probabilities. Any above 0 shift the whole list down."""
    entries = checked_n_best(decode(bytes(live.asr_hyps), list[_AsrHyp], NOWHERE))
    excess = max([0, *(entry.score for entry in entries)])
    return [Utterance(checked_text(e.asr_hyp), math.exp(e.score - excess)) for e in entries]


def _turn(turn: _LogTurn) -> Turn:
    return Turn(system=_acts(bytes(turn.output.dialog_acts)), user=_hypotheses(turn.input.live))


def _turn_with_words(turn: _LogTurn) -> Turn:
    return Turn(
        system=_acts(bytes(turn.output.dialog_acts)),
        user=_hypotheses(turn.input.live),
        words=_utterances(turn.input.live),
        system_words=checked_text(turn.output.transcript),
    )


def _label(turn: _LabelTurn) -> Label:
    return Label(
        goal={slot: (as_typed(value),) for slot, value in turn.goal_labels.items()},
        method=turn.method_label,
        requested=turn.requested_slots,
        acts=_acts(bytes(turn.semantics.json)) if turn.semantics else None,
        transcript=turn.transcription and checked_text(turn.transcription),
    )


def _labels(file: Path, log: _Log) -> tuple[Label, ...] | None:
    if not file.exists():
        return None
    labels = read_json(file, _Labels, limits.DIALOG_BYTES)
    place = Place(str(file), dialog=log.session_id)
    if labels.session_id not in (None, log.session_id):
        raise error("bad-dialog", f"these are the labels of '{labels.session_id}'", place)
    if len(labels.turns) != len(log.turns):
        message = f"it labels {len(labels.turns)} turns, but the log has {len(log.turns)}"
        raise error("bad-dialog", message, place)
    return each_turn(_label, labels.turns, place)


def read_dialogs(folders: Sequence[str], labels: bool, words: bool) -> Iterator[Dialog]:
    """The dialog in each folder: its `log.json` and, if there is one, its `label.json`."""
    for folder in map(Path, folders):
        file = folder / "log.json"
        log = read_json(file, _Log, limits.DIALOG_BYTES)
        place = Place(str(file), dialog=log.session_id)
        caller = {"caller": log.caller_id} if log.caller_id else {}
        yield Dialog(
            log.session_id,
            each_turn(_turn_with_words if words else _turn, log.turns, place),
            _labels(folder / "label.json", log) if labels else None,
            about={**caller, "folder": folder.parent.name},
        )
