"""Opens dialogs in any format that rulekit knows."""

from functools import partial
from os import PathLike
from pathlib import Path

from msgspec import Raw

from rulekit import limits
from rulekit.formats import dstc2, flist
from rulekit.formats.corpus import Corpus
from rulekit.formats.json_text import read_json
from rulekit.formats.ontologies import read_ontology

__all__ = ["Corpus", "open_corpus"]


def open_corpus(data: str | PathLike[str]) -> Corpus:
    """The dialogs in a file or folder."""
    path = Path(data)
    if path.suffix == ".json":
        from rulekit.formats import woz

        sources = read_json(path, list[Raw], limits.DATA_FILE_BYTES)
        file = woz.ontology_file(path)
        pieces = [(str(i), bytes(source)) for i, source in enumerate(sources)]
        reader = partial(woz.read_dialogs, str(path))
        return Corpus(path.stem, path, "woz", read_ontology(file) if file else None, pieces, reader)
    folders = [str(path.resolve())] if path.is_dir() else flist.listed_folders(path)
    file = flist.ontology_file(path)
    ontology = read_ontology(file) if file else None
    return Corpus(path.stem, path, "dstc2", ontology, folders, dstc2.read_dialogs)
