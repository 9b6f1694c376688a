"""Reads the ontologies of DSTC2 and DSTC3, and those of WOZ 2.0, which have the same shape."""

from pathlib import Path

from msgspec import Struct

from rulekit.formats.plain.json_text import Scalar, as_typed
from rulekit.model.ontology import DONTCARE, Ontology, Slot

REQUEST = "request"
"""WOZ lists what can be requested as the values of an informable slot of this name."""

# The translations have their own word for dontcare, which their ontologies leave out. These do
# not name their language either, but their slot for food gives it away.
_DONTCARE_BY_SLOT = {"essen": "es ist egal", "cibo": "non importa"}


class OntologyShape(Struct):
    """An ontology of DSTC2, DSTC3 or WOZ."""

    informable: dict[str, list[Scalar]]
    requestable: tuple[str, ...] = ()


def woz_file(path: Path) -> Path | None:
    """The ontology for a file of WOZ dialogs: beside it, or where its authors keep it."""
    name = f"ontology_dstc2_{path.stem.rpartition('_')[2]}.json"
    folder = path.resolve().parent
    places = folder / name, folder.parent.parent / "ontologies" / name
    return next(filter(Path.is_file, places), None)


def ontology_of(shape: OntologyShape) -> Ontology:
    """The ontology that the file describes."""
    values = {slot: list(map(as_typed, given)) for slot, given in shape.informable.items()}
    translated = _DONTCARE_BY_SLOT.items() if REQUEST in values else ()
    synonyms = {word: DONTCARE for slot, word in translated if slot in values}
    requestable = [*shape.requestable, *values.pop(REQUEST, ())]
    slots = (Slot(name, listed, synonyms=synonyms) for name, listed in values.items())
    return Ontology(slots, requestable=requestable)
