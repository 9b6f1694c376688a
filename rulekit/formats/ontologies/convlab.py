"""Reads ontologies in ConvLab's unified format."""

from msgspec import Struct

from rulekit.formats.plain.json_text import Scalar, as_typed
from rulekit.model.ontology import Ontology, Slot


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
