"""Proposes what a sheet or a Rasa domain cannot state: the types of slots, and a table."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import attrs

from rulekit.counts import counted
from rulekit.diagnostics import RulekitWarning
from rulekit.formats.ontologies import rasa
from rulekit.formats.ontologies.columns import settled_dates, unclear_number
from rulekit.formats.ontologies.csv_rows import SUFFIXES
from rulekit.formats.ontologies.opening import rasa_domains
from rulekit.formats.ontologies.spreadsheet import read_sheet
from rulekit.model.ontology import Ontology, Slot, Table, fold

RECORDS = "records"
"""The name of the table that a sheet's rows become."""

_CODE_HEADING = re.compile(r"(?<![a-z])(id|ref|reference|sku|zip|isbn)(?![a-z])|code$")
_PHONE_HEADING = re.compile(r"phone|mobile|(?<![a-z])(tel|fax)")
_SHAPES = 3
"""A column of codes has at most this many."""
_CHANCE_CELLS = 9
"""Up to this many cells, unrelated lists may well have one length."""


class Proposal(NamedTuple):
    """An ontology, and a line for the user about each thing that was added to it."""

    ontology: Ontology
    notes: list[str]


def _candidates(slot: Slot, cells: list[str]) -> Iterator[Slot]:
    """The typed slots that a column may be, likeliest first."""
    bare, heading = attrs.evolve(slot, values=()), fold(slot.name)
    if _CODE_HEADING.search(heading):
        shapes = {re.sub(r"\d", "9", re.sub(r"[^\W\d]", "A", cell)) for cell in cells}
        if len(shapes) <= _SHAPES and all(re.fullmatch(r"[A9 -]*9[A9 -]*", s) for s in shapes):
            yield attrs.evolve(bare, type="code", shape=sorted(shapes))
    elif _PHONE_HEADING.search(heading) or all(re.match(r"\+[\d ]{8}", cell) for cell in cells):
        yield attrs.evolve(bare, type="phone")
    elif not any(map(re.compile(r"[\d.,]+$").match, cells)):
        # `12m` is as likely a length, and `12h` may be a time or a duration.
        if not all(re.fullmatch(r"\d+ ?[a-z]", fold(cell)) for cell in cells):
            yield from (attrs.evolve(bare, type=t) for t in ("date", "time", "duration", "email"))
            yield attrs.evolve(bare, type="time", intervals=True)
    elif all(re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", cell) for cell in cells):
        yield attrs.evolve(bare, type="date")
    elif not unclear_number(cells) and not any(re.match(r"0\d", cell) for cell in cells):
        yield attrs.evolve(bare, type="number")


def _typed(slot: Slot) -> Slot:
    """A slot of the type that all of a column's cells have, which lists them, or the same slot."""
    dates = settled_dates(list(slot.values))
    cells = [dates.get(cell, cell) for cell in slot.values]
    for candidate in _candidates(slot, cells) if cells else ():
        if all(map(candidate.resolve, cells)):
            return attrs.evolve(candidate, values=cells)
    return slot


def _are_records(rows: list[tuple[str, ...]], any_typed: bool) -> bool:
    """Whether the cells of a row belong together, and the columns are not just lists."""
    if len(rows) < 2 or len(rows[0]) < 2:
        return False
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    lists = [list(filter(None, column)) for column in columns]
    repeats = any(len(set(map(fold, cells))) < len(cells) for cells in lists)
    gaps = any(not all(column[: len(cells)]) for column, cells in zip(columns, lists, strict=True))
    one_length = all(map(all, columns)) and (any_typed or sum(map(len, lists)) > _CHANCE_CELLS)
    return len(columns) > 1 and (repeats or gaps or one_length)


def _for_sheet(ontology: Ontology, path: Path) -> Proposal:
    with warnings.catch_warnings(action="ignore", category=RulekitWarning):  # They were shown.
        rows = read_sheet(path).rows
    if not rows:
        return Proposal(ontology, [])
    slots = list(map(_typed, ontology.slots.values()))
    notes = [f"{slot.name}: type {slot.type}, as all its cells are" for slot in slots if slot.type]
    if not _are_records(rows, bool(notes)):
        return Proposal(attrs.evolve(ontology, slots=slots), notes)
    dates = [
        settled_dates(list(listed.values)) if slot.type == "date" else {}
        for slot, listed in zip(slots, ontology.slots.values(), strict=True)
    ]
    table = Table(ontology.slots, rows).respelled(dates)
    slots = [attrs.evolve(slot, values=()) if slot.type else slot for slot in slots]
    notes.append(
        f"{RECORDS}: a table of its {counted(len(rows), 'row')}, as they look like records"
    )
    return Proposal(attrs.evolve(ontology, slots=slots, tables={RECORDS: table}), notes)


def _for_rasa(ontology: Ontology, path: Path) -> Proposal:
    slots, notes = dict(ontology.slots), []
    for name in dict.fromkeys(rasa.float_slots(*rasa_domains(path))):
        number = attrs.evolve(slots[name], open=False, type="number", default=None)
        slots[name] = attrs.evolve(number, default=number.resolve(slots[name].default or ""))
        notes.append(f"{name}: type number, as it is a float")
    return Proposal(attrs.evolve(ontology, slots=slots), notes)


def propose(ontology: Ontology, path: Path) -> Proposal:
    """What to make of the ontology that was read from a file or folder."""
    if path.is_dir() or path.suffix.lower() in (".yml", ".yaml"):
        return _for_rasa(ontology, path)
    if path.suffix.lower() in SUFFIXES:
        return _for_sheet(ontology, path)
    return Proposal(ontology, [])
