"""Opens a corpus that is one JSON file, zipped or not, and tells its format by its content."""

from functools import partial
from pathlib import Path

from msgspec import Raw

from rulekit import limits
from rulekit.diagnostics import Diagnostic, Place, did_you_mean, error, warn
from rulekit.formats.corpora import convlab, multiwoz, sgd, woz
from rulekit.formats.corpora.corpus import Corpus
from rulekit.formats.ontologies.dstc2 import woz_file
from rulekit.formats.ontologies.opening import bundled_ontologies, json_ontology, read_ontology
from rulekit.formats.plain.json_text import decode
from rulekit.formats.plain.zipped_json import dialog_json, is_zip, zip_member
from rulekit.model.ontology import Ontology


def _multiwoz_ontology() -> Ontology:
    return read_ontology(bundled_ontologies()["multiwoz"])


def _convlab_ontology(path: Path) -> Ontology | None:
    if is_zip(path):
        data = zip_member(path, ("ontology.json",), limits.ONTOLOGY_BYTES)
        return None if data is None else json_ontology(data, Place(f"{path}/ontology.json"))
    beside = path.with_name("ontology.json")
    return read_ontology(beside) if beside.is_file() else None


def _convlab(path: Path, name: str, sources: dict[str, bytes], split: str | None) -> Corpus:
    """Its files hold every split together, and no result should mix them unasked."""
    file = str(path)
    headed = [(decode(s, convlab.Heading, Place(file, dialog=n)), s) for n, s in sources.items()]
    splits = sorted({heading.data_split for heading, _ in headed})
    if split is None and len(splits) > 1:
        hint = f"choose one, as in {path}:{splits[-1]}"
        raise error("unknown-split", f"it holds the splits {', '.join(splits)}", Place(file), hint)
    if split is not None and split not in splits:
        hint = did_you_mean(split, splits) or ""
        raise error("unknown-split", f"it has no split '{split}'", Place(file), hint)
    is_multiwoz = headed[0][0].dataset.startswith("multiwoz")
    return Corpus(
        f"{name}:{split}" if split else name,
        path,
        "multiwoz" if is_multiwoz else "plain",
        _convlab_ontology(path) or (_multiwoz_ontology() if is_multiwoz else None),
        [(h.dialogue_id, source) for h, source in headed if split in (None, h.data_split)],
        partial(convlab.read_dialogs, file),
    )


def open_sgd(path: Path, name: str, files: list[Path]) -> Corpus:
    """Files of Schema-Guided Dialogue from one folder."""
    schema = files[0].with_name("schema.json")
    ontology = read_ontology(schema) if schema.is_file() else None
    if ontology is None:
        message = "there is no schema.json beside the dialogs, so they need --ontology"
        warn(Diagnostic("no-ontology", message, Place(str(path))))
    pieces = [str(file.resolve()) for file in files]
    return Corpus(name, path, "sgd", ontology, pieces, sgd.read_dialogs, counted=False)


def open_json(path: Path, split: str | None) -> Corpus:
    """The dialogs of WOZ, MultiWOZ, ConvLab or Schema-Guided Dialogue in a file."""
    file, place = str(path), Place(str(path))
    name = path.stem.removesuffix(".json")
    top = decode(dialog_json(path), dict[str, Raw] | list[Raw], place)
    named = top.items() if isinstance(top, dict) else enumerate(top)
    sources = {str(key): bytes(source) for key, source in named}
    first = next(iter(sources.values()), None)
    if first is None:
        raise error("no-dialogs", "it holds no dialogs", place)
    keys = decode(first, dict[str, Raw], place) if first.startswith(b"{") else {}
    if "turns" in keys and "dialogue_id" in keys and "services" not in keys:
        return _convlab(path, name, sources, split)
    pieces = list(sources.items())
    if "log" in keys:
        source = partial(multiwoz.read_dialogs, file)
        return Corpus(name, path, "multiwoz", _multiwoz_ontology(), pieces, source)
    if "dialogue" in keys:
        found = woz_file(path)
        ontology = read_ontology(found) if found else None
        return Corpus(name, path, "woz", ontology, pieces, partial(woz.read_dialogs, file))
    if "services" in keys and not is_zip(path):
        return open_sgd(path, name, [path])
    message = "these are not the dialogs of WOZ, MultiWOZ, ConvLab or Schema-Guided Dialogue"
    hint = "give a DSTC dialog's folder, and name rulekit's own JSON Lines .jsonl"
    raise error("unknown-format", message, place, hint)
