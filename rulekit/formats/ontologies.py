"""Reads an ontology in any format that rulekit knows."""

from os import PathLike

from rulekit import limits
from rulekit.formats import dstc2
from rulekit.formats.json_text import read_json
from rulekit.model.ontology import Ontology


def read_ontology(path: str | PathLike[str]) -> Ontology:
    """The ontology in a file."""
    shape = read_json(path, dstc2.OntologyShape, limits.ONTOLOGY_BYTES)
    if "request" in shape.informable:
        from rulekit.formats import woz

        return woz.ontology_of(shape)
    return dstc2.ontology_of(shape)
