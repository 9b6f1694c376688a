"""Reads and writes a model folder: `model.json`, and a safetensors file for each network."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Final

import attrs
import msgspec
import safetensors.numpy

from rulekit import limits
from rulekit.diagnostics import Place, RulekitError, error
from rulekit.formats.plain.atomic import replacing_folder
from rulekit.formats.plain.versions import check_version
from rulekit.scorers.learner import TrainedNetwork
from rulekit.scorers.words import LETTER_RUNS, SPLITTERS

FORMAT: Final = "rulekit-model"
VERSION: Final = 2
INDEX: Final = "model.json"


@attrs.frozen
class Member:
    """One network of a model."""

    learned: TrainedNetwork
    held_out: frozenset[str] = frozenset()
    """The training dialogs that it never saw."""


@attrs.frozen(kw_only=True)
class Model:
    """A trained scorer: one network, or several whose mean counts."""

    kind: str
    options: Mapping[str, str]
    seed: int
    dialogs: frozenset[str]
    """The ids of the training dialogs."""
    simulated: bool = False
    """Some of them were simulated."""
    members: tuple[Member, ...]


class _Header(msgspec.Struct):
    format: str
    version: int


class _Entry(msgspec.Struct):
    sha256: str
    held_out: list[str]
    description: dict[str, Any]
    splitter: str = LETTER_RUNS.name
    """Version 1 does not name it."""


class _Index(_Header):
    kind: str
    options: dict[str, str]
    seed: int
    dialogs: list[str]
    members: Annotated[list[_Entry], msgspec.Meta(min_length=1)]
    simulated: bool = False


def _weights(folder: Path, number: int) -> Path:
    return folder / f"weights-{number}.safetensors"


def check_replaceable(folder: Path) -> None:
    """Refuse a place where writing a model would destroy anything but an older model."""
    if not folder.exists():
        return
    if not folder.is_dir() or not all(
        path.name == INDEX or path.match("weights-*.safetensors") for path in folder.iterdir()
    ):
        message = "this is there already, and holds more than a model"
        raise error("output-exists", message, Place(str(folder)), "name a new folder")


def write_model(folder: Path, model: Model) -> None:
    """Write the folder, whole or not at all."""
    check_replaceable(folder)
    with replacing_folder(folder) as draft:
        entries = []
        for number, member in enumerate(model.members, 1):
            data = safetensors.numpy.save(dict(member.learned.tensors))
            _weights(draft, number).write_bytes(data)
            digest = hashlib.sha256(data).hexdigest()
            description = dict(member.learned.description)
            splitter = member.learned.splitter.name
            entries.append(_Entry(digest, sorted(member.held_out), description, splitter))
        options, dialogs = dict(model.options), sorted(model.dialogs)
        index = _Index(
            FORMAT, VERSION, model.kind, options, model.seed, dialogs, entries, model.simulated
        )
        (draft / INDEX).write_bytes(msgspec.json.encode(index))


def damaged(path: Path, cause: object) -> RulekitError:
    """The error for a model that cannot be used."""
    hint = "copy the whole folder again, or train it anew"
    return error("bad-model", f"this model is damaged: {cause}", Place(str(path)), hint)


def _read(path: Path) -> bytes:
    if not path.is_file():
        raise damaged(path, "the file is missing")
    if path.stat().st_size > limits.DATA_FILE_BYTES:
        message = f"a model's file may have at most {limits.DATA_FILE_BYTES:,} bytes"
        raise error("limit", message, Place(str(path)))
    return path.read_bytes()


def _read_index(folder: Path) -> _Index:
    path = folder / INDEX
    if not path.is_file():
        message = f"this folder has no {INDEX}" if folder.is_dir() else "there is no such folder"
        hint = "`rulekit train` makes one"
        if any(folder.glob(f"*/{INDEX}")):
            hint = "it holds a model for each scorer: give it to --models"
        elif (folder.parent / INDEX).is_file():
            hint = f"{folder.parent} is one model: give --scorer {folder.name}={folder.parent}"
        raise error("no-model", message, Place(str(folder)), hint)
    data = _read(path)
    try:
        header = msgspec.json.decode(data, type=_Header)
        check_version(FORMAT, VERSION, header.format, str(header.version), Place(str(path)))
        return msgspec.json.decode(data, type=_Index)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as problem:
        raise damaged(path, problem) from None


def read_model(folder: Path) -> Model:
    """The model in a folder. Nothing in it is run."""
    index = _read_index(folder)
    members = []
    for number, entry in enumerate(index.members, 1):
        path = _weights(folder, number)
        data = _read(path)
        if hashlib.sha256(data).hexdigest() != entry.sha256:
            raise damaged(path, f"its checksum is not the one in {INDEX}")
        try:
            tensors = safetensors.numpy.load(data)
        except safetensors.SafetensorError as problem:
            raise damaged(path, problem) from None
        if entry.splitter not in SPLITTERS:
            raise damaged(folder / INDEX, f"there is no splitter '{entry.splitter}'")
        learned = TrainedNetwork(entry.description, tensors, SPLITTERS[entry.splitter])
        members.append(Member(learned, frozenset(entry.held_out)))
    return Model(
        kind=index.kind,
        options=index.options,
        seed=index.seed,
        dialogs=frozenset(index.dialogs),
        simulated=index.simulated,
        members=tuple(members),
    )
