"""Reads dialogs and ontologies in ConvLab's unified format."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from rulekit.diagnostics import Place
from rulekit.formats.corpora.exchanges import SpeakerTurn, dialog_of
from rulekit.formats.corpora.multiwoz import UNKNOWN, act_of
from rulekit.formats.plain.json_text import Scalar, as_typed, decode
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import Ontology, Slot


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


class _Slot(Struct):
    description: str = ""
    is_categorical: bool = False
    possible_values: list[Scalar] = []


class _Domain(Struct):
    slots: dict[str, _Slot] = {}


class OntologyShape(Struct):
    """An `ontology.json`."""

    domains: dict[str, _Domain]
    state: dict[str, dict[str, object]] = {}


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


def ontology_of(shape: OntologyShape) -> Ontology:
    """Every slot is requestable. The informable ones are those of the state, if it has any."""
    in_state = {f"{domain}.{slot}" for domain, slots in shape.state.items() for slot in slots}
    slots = [
        Slot(
            f"{name}.{slot_name}",
            filter(None, map(as_typed, slot.possible_values)),
            open=not (slot.is_categorical and slot.possible_values),
            domain=name,
            description=slot.description,
        )
        for name, domain in shape.domains.items()
        for slot_name, slot in domain.slots.items()
    ]
    return Ontology(
        (slot for slot in slots if slot.name in in_state or not in_state),
        requestable=(slot.name for slot in slots),
    )
