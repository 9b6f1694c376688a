"""Reads the dialogs and schemas of Schema-Guided Dialogue."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from rulekit import limits
from rulekit.diagnostics import Place
from rulekit.formats.corpora.checks import checked_act
from rulekit.formats.corpora.exchanges import DOMAIN, SpeakerTurn, dialog_of
from rulekit.formats.ontologies.slot_kinds import proposed_kind
from rulekit.formats.plain.json_text import Scalar, as_typed, read_json
from rulekit.model.act import Act, Argument
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import Ontology, Slot, Task

_ABOUT_ONE_SLOT = ("inform", "request", "confirm", "offer")


class _Slot(Struct):
    name: str
    description: str = ""
    is_categorical: bool = False
    possible_values: list[Scalar] = []


class _Intent(Struct):
    name: str
    description: str = ""
    is_transactional: bool = False
    required_slots: list[str] = []
    optional_slots: dict[str, Scalar] = {}
    result_slots: list[str] = []


class Service(Struct):
    """One entry of `schema.json`."""

    service_name: str
    slots: list[_Slot]
    intents: list[_Intent] = []


class _Action(Struct):
    act: str
    slot: str = ""
    values: list[str] = []


class _State(Struct):
    slot_values: dict[str, tuple[str, ...]]
    requested_slots: list[str] = []


class _Frame(Struct):
    service: str
    actions: list[_Action] = []
    state: _State | None = None


class _Turn(Struct):
    speaker: Literal["USER", "SYSTEM"]
    utterance: str
    frames: list[_Frame]


class _Dialog(Struct):
    dialogue_id: str
    turns: list[_Turn]


def _acts(service: str, action: _Action) -> Iterator[Act]:
    """One for each value, as it was spoken."""
    name, slot = action.act.lower(), f"{service}.{action.slot}"
    shared: list[Argument] = [] if name in _ABOUT_ONE_SLOT and action.slot else [(DOMAIN, service)]
    values = action.values
    if name.endswith("_intent") and action.slot == "intent":
        slot, values = "intent", [f"{service}.{intent}" for intent in values]
    elif name == "inform_count":
        slot = "count"
    elif action.slot and (name == "request" or not values):
        shared.append((slot, None))
    if not values:
        yield checked_act(name, shared)
    for value in values:
        yield checked_act(name, [*shared, (slot, value)])


def _label(frames: list[_Frame]) -> Label | None:
    states = {frame.service: frame.state for frame in frames if frame.state}
    if not states:
        return None
    return Label(
        goal={
            f"{service}.{slot}": spellings
            for service, state in states.items()
            for slot, spellings in state.slot_values.items()
        },
        requested=frozenset(
            f"{service}.{slot}"
            for service, state in states.items()
            for slot in state.requested_slots
        ),
        domains=tuple(states),
    )


def _speaker_turn(turn: _Turn) -> SpeakerTurn:
    acts = [act for f in turn.frames for action in f.actions for act in _acts(f.service, action)]
    return SpeakerTurn(turn.speaker == "USER", turn.utterance, acts, _label(turn.frames))


def read_dialogs(files: Sequence[str], labels: bool, words: bool) -> Iterator[Dialog]:
    """The dialogs in each `dialogues_NNN.json`."""
    for file in files:
        for dialog in read_json(file, list[_Dialog], limits.DATA_FILE_BYTES):
            place = Place(file, dialog=dialog.dialogue_id)
            yield dialog_of(dialog.turns, _speaker_turn, place, labels, words)


def _facts(services: list[Service]) -> dict[str, tuple[tuple[str, ...], ...]]:
    names = "intent", "transactional", "requires", "accepts", "default", "returns", "categorical"
    rows: dict[str, list[tuple[str, ...]]] = {name: [] for name in (*names, "proposed-kind")}
    for service in services:
        prefix = f"{service.service_name}."
        rows["categorical"] += [(prefix + s.name,) for s in service.slots if s.is_categorical]
        kinds = ((prefix + s.name, proposed_kind(s.name, s.description)) for s in service.slots)
        rows["proposed-kind"] += [(slot, kind) for slot, kind in kinds if kind]
        for intent in service.intents:
            name, optional = prefix + intent.name, intent.optional_slots
            rows["intent"].append((name, service.service_name))
            rows["transactional"] += [(name,)] if intent.is_transactional else []
            rows["requires"] += [(name, prefix + slot) for slot in intent.required_slots]
            rows["accepts"] += [(name, prefix + slot) for slot in optional]
            rows["default"] += [(name, prefix + s, as_typed(v)) for s, v in optional.items()]
            rows["returns"] += [(name, prefix + slot) for slot in intent.result_slots]
    return {name: tuple(listed) for name, listed in rows.items()}


def _tasks(service: Service) -> Iterator[Task]:
    prefix, known = f"{service.service_name}.", {slot.name for slot in service.slots}
    for intent in service.intents:
        needs = [prefix + slot for slot in intent.required_slots if slot in known]
        yield Task(prefix + intent.name, needs, description=intent.description.strip())


def ontology_of(services: list[Service]) -> Ontology:
    """Every service's slots, with its intents as tasks and as facts."""
    slots = [
        Slot(
            f"{service.service_name}.{slot.name}",
            map(as_typed, slot.possible_values),
            open=not (slot.is_categorical and slot.possible_values),
            domain=service.service_name,
            description=slot.description,
        )
        for service in services
        for slot in service.slots
    ]
    tasks = [task for service in services for task in _tasks(service)]
    return Ontology(slots, requestable=(s.name for s in slots), facts=_facts(services), tasks=tasks)
