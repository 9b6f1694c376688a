"""Which slots and values a track has, given an ontology."""

import attrs

from rulekit.language.nodes import ListName
from rulekit.language.program import TrackOutline
from rulekit.language.scopes import HIDDEN
from rulekit.model.belief import Layout
from rulekit.model.frozen import FrozenMap
from rulekit.model.ontology import Ontology, Slot


def needs_ontology(track: TrackOutline) -> bool:
    """Whether the track takes any of its slots or members from the ontology."""
    if track.own_slots or track.has_members:
        return any(isinstance(item, ListName) for item in track.over)
    return True


def _own_slot(name: str, ontology: Ontology) -> Slot:
    """It takes any value, and spells it as the ontology's slot of that name does, if any."""
    namesake = ontology.slots.get(name, Slot(name))
    spellings = {**namesake.synonyms, **{value: value for value in reversed(namesake.values)}}
    return Slot(name, open=True, synonyms=spellings)


def layout_of(track: TrackOutline, ontology: Ontology) -> Layout:
    """The track's layout. A slot that the ontology lacks is left out."""
    names: list[str] = []
    for item in track.over:
        names += ontology.named_list(item.name) if isinstance(item, ListName) else [item.text]

    if track.has_members:
        name = track.name.removeprefix(HIDDEN)
        slots = [Slot(name, names, many=track.kind == "as any of", dontcare=False)]
    elif track.own_slots:
        slots = [_own_slot(name, ontology) for name in names]
    else:
        found = (ontology.slots.get(ontology.slot_name(name) or name) for name in names)
        slots = [slot for slot in found if slot]
    if track.kind == "as sets":
        slots = [attrs.evolve(slot, many=True) for slot in slots]
    by_name = FrozenMap((slot.name, slot) for slot in slots)
    return Layout(track.name, track.kind, by_name, track.factored and track.kind == "jointly")
