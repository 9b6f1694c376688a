"""Reads a CSV file as a table. Every row below the header is a record: none is guessed away."""

import re
from itertools import chain, islice
from os import PathLike, fspath
from pathlib import Path

from rulekit import limits
from rulekit.diagnostics import Place, error
from rulekit.formats.ontologies.checks import CONTROL
from rulekit.formats.ontologies.columns import settled_dates, unclear_number
from rulekit.formats.ontologies.csv_rows import (
    PLACEHOLDER,
    SUFFIXES,
    TOTALS,
    SheetRow,
    read_rows,
    unheaded,
    warn_of,
)
from rulekit.formats.plain.text import unreadable_kind
from rulekit.model.ontology import Ontology, Table, fold

_TOP = 20
"""The header is looked for in this many rows."""


def _header(top: list[SheetRow], ontology: Ontology) -> SheetRow:
    """The first row, but for titles: rows that fill at most half as many cells as the widest."""
    widest = max(len(row.cells) for row in top)
    naming = [row for row in top if any(map(ontology.slot_name, row.cells.values()))]
    wide = next(row for row in top if len(row.cells) > widest / 2)
    if not naming:
        for slot in ontology.slots.values():
            if value := next(filter(slot.listed_value, wide.cells.values()), None):
                message = f"'{value}' is a value of '{slot.name}', so the header may be missing"
                raise error("bad-csv", message, wide.place, "head each column with its name")
    elif wide not in naming and all(row.cells == naming[0].cells for row in naming):
        # Only one row names slots, so it is no record of a table about slots.
        if naming[0].line > wide.line and len(wide.cells) >= len(naming[0].cells):
            message = f"line {naming[0].line} looks like the header, but so does this row"
            raise error("bad-csv", message, wide.place, "remove the rows above the header")
        return naming[0]
    return wide


def _record(row: SheetRow, header: SheetRow) -> tuple[str, ...]:
    if row.cells.keys() != header.cells.keys():
        for column in row.cells.keys() - header.cells.keys():
            # A data frame writes its row numbers with no heading.
            if not (column < min(header.cells) and row.cells[column].isdecimal()):
                raise unheaded(row, column)
        if row.width <= max(header.cells):
            message = f"this row ends before the column '{header.cells[max(header.cells)]}'"
            hint = "give it a cell in each column, if only an empty one, or remove it"
            raise error("bad-csv", message, row.place, hint)
    return tuple([" ".join(row.cells.get(column, "").split()) for column in header.cells])


def _check_column(table: Table, column: int, ontology: Ontology) -> None:
    heading = table.columns[column]
    slot = ontology.slots.get(ontology.slot_name(heading) or "")
    if slot is None:
        letters = {re.sub(r"[\W_]|s$", "", fold(name)): name for name in ontology.slots}
        if twin := letters.get(re.sub(r"[\W_]|s$", "", fold(heading))):
            warn_of(f"the column '{heading}' is not taken for the slot '{twin}'", table.place(-1))
        return
    cells = table.cells(column)
    if slot.value_type == "number" and (cell := unclear_number(cells)):
        message = f"'{cell}' in the column '{heading}' may have thousands or decimals"
        hint = f"write {re.sub('[.,]', '', cell)}, or {cell.replace(',', '.')}0"
        raise error("bad-table", message, table.place_of(column, cell), hint)
    for cell in cells if slot.value_type in (None, "name") else ():
        if CONTROL.search(cell):
            message = f"{cell!r:.60} holds a control character"
            raise error("bad-table", message, table.place_of(column, cell), "remove it")
        if PLACEHOLDER.fullmatch(fold(cell)) and not slot.listed_value(cell):
            message = f"'{cell}' is taken for a value of '{slot.name}', and not for an empty cell"
            warn_of(message, table.place_of(column, cell))


def _check_last_row(table: Table) -> None:
    first, *others = [cell for cell in table.rows[-1] if cell] or [""]
    is_total = fold(first).rstrip(":") in TOTALS and not any(map(str.isalpha, "".join(others)))
    is_note = not others and len(table.columns) > 1 and all(map(all, table.rows[:-1]))
    if is_total or is_note:
        message = f"'{first:.60}' is taken for a record: remove the row if it is none"
        warn_of(message, table.place(len(table.rows) - 1))


def read_table(path: str | PathLike[str], ontology: Ontology) -> Table:
    """The table in a file. An ontology then gives its cells their slots' spelling.

    Args:
        path: A CSV file.
        ontology: Its slots tell the header from a title, and which columns hold numbers.

    Raises:
        RulekitError: If the file has no clear header, or a row does not fit it.
    """
    if Path(path).suffix.lower() not in SUFFIXES:
        raise unreadable_kind(path, "save the table as a .csv file")
    rows = read_rows(path)
    top = list(islice(rows, _TOP))
    if not top:
        raise error("bad-csv", "it is empty", Place(fspath(path)), "give it at least a header")
    header = _header(top, ontology)
    records, lines = [], [header.line]
    for row in chain(top[top.index(header) :], rows):
        if row.cells != header.cells:
            records.append(_record(row, header))
            lines.append(row.line)
        if len(records) > limits.TABLE_ROWS:
            raise error("limit", f"a table may have {limits.TABLE_ROWS:,} rows", row.place)
    headings = [" ".join(cell.split()) for cell in header.cells.values()]
    table = Table(headings, records, file=header.file, lines=lines)
    for column in range(len(headings)):
        _check_column(table, column, ontology)
    if len(records) > 1:
        _check_last_row(table)
    dated = {name for name, slot in ontology.slots.items() if slot.type == "date"}
    return table.respelled(
        [
            settled_dates(table.cells(column)) if ontology.slot_name(heading) in dated else {}
            for column, heading in enumerate(headings)
        ]
    )
