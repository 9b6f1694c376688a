"""Reads the ontologies of DSTC4 and DSTC5."""

from collections.abc import Iterator

from msgspec import Struct

from rulekit.diagnostics import error
from rulekit.formats.plain.json_text import Scalar, as_typed
from rulekit.model.ontology import Ontology, Slot


class _Reference(Struct):
    source: str
    slot: str


class OntologyShape(Struct):
    """An `ontology_dstc5.json`."""

    tagsets: dict[str, dict[str, list[str | _Reference]]]
    knowledge: dict[str, list[dict[str, Scalar | list[Scalar] | None]]] = {}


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
