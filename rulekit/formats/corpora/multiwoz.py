"""Reads the dialogs of MultiWOZ 2.1."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from msgspec import Struct

from rulekit.diagnostics import Place
from rulekit.formats.corpora.checks import checked_act
from rulekit.formats.corpora.exchanges import DOMAIN, SpeakerTurn, dialog_of
from rulekit.formats.plain.json_text import Scalar, as_typed, decode
from rulekit.model.act import Act, Argument
from rulekit.model.dialog import Dialog, Label

UNKNOWN = ("", "not mentioned", "none")
"""What its labels write for a slot that has no value."""

_NOT_GOALS = ("booked", "ticket")


class _Domain(Struct):
    semi: dict[str, str] = {}
    book: dict[str, str | list[object]] = {}


class _Turn(Struct):
    text: str
    metadata: dict[str, _Domain] = {}
    dialog_act: dict[str, list[tuple[str, Scalar]]] | str = {}
    """Text stands where a turn was not annotated."""


class _Dialog(Struct):
    log: list[_Turn]


def act_of(name: str, domain: str, slot: str, value: str | None) -> Act:
    """An act about a domain's slot or, with no slot, about the domain as a whole."""
    arguments: list[Argument] = []
    if slot:
        arguments = [(f"{domain}.{slot}" if domain else slot, value)]
    elif domain not in ("", "general"):
        arguments = [(DOMAIN, domain)]
    return checked_act(name, arguments)


def _acts(turn: _Turn) -> Iterator[Act]:
    for full_name, pairs in () if isinstance(turn.dialog_act, str) else turn.dialog_act.items():
        domain, _, name = full_name.lower().rpartition("-")
        for slot, given in pairs or [("none", "none")]:
            value = None if given in ("?", "none") else as_typed(given)
            yield act_of(name, domain, "" if slot == "none" else slot.lower(), value)


def _label(reply: _Turn | None) -> Label | None:
    """The state after a user's turn is kept in the system's reply."""
    if reply is None or not reply.metadata:
        return None
    goal: dict[str, tuple[str, ...]] = {
        f"{name}.{slot.lower()}": (value,)
        for name, domain in reply.metadata.items()
        for slot, value in (domain.semi | domain.book).items()
        if slot not in _NOT_GOALS and isinstance(value, str) and value.lower() not in UNKNOWN
    }
    return Label(goal=goal)


def _speaker_turn(entry: tuple[int, tuple[_Turn, _Turn | None]]) -> SpeakerTurn:
    position, (turn, reply) = entry
    by_user = position % 2 == 0
    return SpeakerTurn(by_user, turn.text, list(_acts(turn)), _label(reply) if by_user else None)


def read_dialogs(
    file: str, sources: Sequence[tuple[str, bytes]], labels: bool, words: bool
) -> Iterator[Dialog]:
    """Dialogs from their JSON, each with its name."""
    for name, source in sources:
        place = Place(file, dialog=name)
        log = decode(source, _Dialog, place).log
        yield dialog_of(enumerate(zip_longest(log, log[1:])), _speaker_turn, place, labels, words)
