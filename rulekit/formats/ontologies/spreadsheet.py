"""Reads a CSV spreadsheet as an ontology: a row for each value, or a column for each slot."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from os import PathLike, fspath
from typing import NamedTuple

import attrs

from rulekit.diagnostics import Place, error
from rulekit.formats.ontologies.checks import Synonym, with_synonyms
from rulekit.formats.ontologies.csv_rows import (
    PLACEHOLDER,
    TOTALS,
    SheetRow,
    read_rows,
    unheaded,
    warn_of,
)
from rulekit.model.ontology import DONTCARE, Ontology, Slot, fold

_BETWEEN_ITEMS = re.compile(r"[;|\n]|(?<!\d),|,(?!\d)")
_HEADINGS = {
    **dict.fromkeys(("slot", "slots", "slot name"), "slot"),
    **dict.fromkeys(("value", "slot value"), "value"),
    **dict.fromkeys(("values", "slot values"), "values"),
    **dict.fromkeys(("synonym", "synonyms", "alias", "aliases"), "synonyms"),
    "domain": "domain",
}
_LAYOUTS = "head the columns slot, value and synonyms, or head each with the name of a slot"


def _roles(row: SheetRow) -> dict[int, str | None]:
    """What each column holds, if this is the header of a list of values. `Synonym 2` counts too."""
    headings = {c: re.sub(r"[\s_\d-]+", " ", fold(cell)).strip() for c, cell in row.cells.items()}
    return {column: _HEADINGS.get(heading) for column, heading in headings.items()}


def _heads_values(row: SheetRow) -> bool:
    roles = set(_roles(row).values())
    return "slot" in roles and not roles.isdisjoint(("value", "values", "synonyms"))


def _items(cell: str) -> list[str]:
    return [item.strip() for item in _BETWEEN_ITEMS.split(cell) if item.strip()]


@attrs.define
class _Draft:
    """A slot as its rows come in. The first spelling of a value is the one kept."""

    name: str
    place: Place
    values: dict[str, str] = attrs.Factory(dict)
    synonyms: list[Synonym] = attrs.Factory(list)

    def add(self, cell: str, synonyms: list[str], place: Place) -> None:
        spelling = " ".join(cell.split())  # A long cell is often broken into lines.
        value = fold(spelling)
        if value != DONTCARE:
            value = self.values.setdefault(value, spelling)
        self.synonyms += [Synonym(other, value, place) for other in synonyms]

    def slot(self) -> Slot:
        if not self.values:
            warn_of(f"the slot '{self.name}' has no values, so it takes any", self.place)
        domain, _, rest = self.name.partition(".")
        slot = Slot(
            self.name,
            self.values.values(),
            open=not self.values,
            domain=domain if domain and re.match(r"\w", rest) else None,
        )
        return with_synonyms(slot, self.synonyms)


def _from_values(header: SheetRow, rows: list[SheetRow]) -> list[_Draft]:
    roles, drafts = _roles(header), dict[str, _Draft]()
    last, slot, domain = max(roles), "", ""
    for column in (column for column, role in roles.items() if role is None):
        warn_of(f"the column '{header.cells[column]}' is not read", header.place)
    for row in rows:
        cells: dict[str | None, list[str]] = defaultdict(list)
        for column, cell in row.cells.items():
            if column > last and roles[last] == "synonyms":  # They run on to the right.
                column = last
            if column not in roles:
                raise unheaded(row, column)
            role = "value" if roles[column] == "values" else roles[column]
            several = roles[column] in ("values", "synonyms")
            cells[role].extend(_items(cell) if several else [cell])
        # An empty cell repeats the one above, as merged cells are saved.
        slot, domain = [slot, *cells["slot"]][-1], [domain, *cells["domain"]][-1]
        if not slot:
            raise error("bad-csv", "this row names no slot", row.place)
        name = f"{domain}.{slot.removeprefix(f'{domain}.')}" if domain else slot
        draft = drafts.setdefault(fold(name), _Draft(name, row.place))
        if cells["synonyms"] and len(cells["value"]) != 1:
            raise error("bad-csv", "a row with synonyms must have one value", row.place)
        for value in cells["value"]:
            draft.add(value, cells["synonyms"], row.place)
    _warn_of_twins(drafts.values())
    return list(drafts.values())


def _warn_of_twins(drafts: Iterable[_Draft]) -> None:
    """A slot's name is typed in each of its rows, so a slip makes a second slot."""
    firsts: dict[str, str] = {}
    for draft in drafts:
        letters = re.sub(r"[\s_.,:;-]", "", unicodedata.normalize("NFKC", fold(draft.name)))
        if (first := firsts.setdefault(letters, draft.name)) != draft.name:
            warn_of(f"'{draft.name}' is taken for another slot than '{first}'", draft.place)


def _holds_units(row: SheetRow, below: list[SheetRow], first: int) -> bool:
    """Whether a row, such as `€` and `km`, has only text where all the others have numbers."""
    under = [other.cells[c] for other in below for c in row.cells if c in other.cells]
    return (
        first not in row.cells
        and not any(re.search(r"\d", cell) for cell in row.cells.values())
        and bool(under)
        and all(re.fullmatch(r"-?[\d.,\s]+", cell) for cell in under)
    )


def _from_columns(header: SheetRow, rows: list[SheetRow]) -> list[_Draft]:
    """A slot for each column. What is left out is also taken from `rows` and their cells."""
    drafts = {
        column: _Draft(" ".join(name.split()), header.place)
        for column, name in header.cells.items()
    }
    names = [fold(draft.name) for draft in drafts.values()]
    if twice := next((name for i, name in enumerate(names) if name in names[:i]), None):
        raise error("bad-csv", f"two columns are headed '{twice}'", header.place)
    first, blanks = min(drafts), dict[str, Place]()
    if _roles(header)[first] == "slot":
        warn_of("no column is headed 'value', so each column is taken for a slot", header.place)
    if _holds_units(rows[0], rows[1:], first):
        warn_of("this row is taken for units, and left out", rows.pop(0).place)
    if len(rows) > 1 and fold(rows[-1].cells.get(first, "")).rstrip(":") in TOTALS:
        warn_of("this row is taken for a total, and left out", rows.pop().place)
    for row in rows:
        for column, cell in list(row.cells.items()):
            if column < first and cell.isdecimal():  # A data frame's row numbers.
                continue
            if column not in drafts:
                raise unheaded(row, column)
            if column == first and fold(cell) == names[0]:
                message = f"'{cell}' is both a heading and a value, so the header may be missing"
                raise error("bad-csv", message, header.place, _LAYOUTS)
            if PLACEHOLDER.fullmatch(fold(cell)):
                blanks.setdefault(row.cells.pop(column), row.place)
            else:
                drafts[column].add(cell, [], row.place)
    for cell, place in blanks.items():
        warn_of(f"'{cell}' is taken for an empty cell", place)
    return list(drafts.values())


def _has_gap(row: SheetRow) -> bool:
    return max(row.cells) - min(row.cells) >= len(row.cells) and not _heads_values(row)


class Sheet(NamedTuple):
    """A spreadsheet's ontology and, if it has a column for each slot, the cells below them."""

    ontology: Ontology
    rows: list[tuple[str, ...]]


def read_sheet(path: str | PathLike[str]) -> Sheet:
    """What a CSV file holds. Every slot is requestable too."""
    file = fspath(path)
    rows = list(read_rows(path))
    if not rows:
        raise error("bad-csv", "it is empty", Place(file))
    # A title above the header fills few of the columns, or leaves a gap that the next row fills.
    if len(rows) > 2 and _has_gap(rows[0]) and rows[0].cells.keys() < rows[1].cells.keys():
        warn_of("this row is taken for a title, and left out", rows.pop(0).place)
    widest = max(len(row.cells) for row in rows)
    listing = next(filter(_heads_values, rows), None)
    header = listing or next(row for row in rows if len(row.cells) > widest / 2)
    below = [row for row in rows[rows.index(header) :] if row.cells != header.cells]
    if not listing and header is not rows[0] and all(len(row.cells) == 1 for row in below):
        raise unheaded(header, max(header.cells))  # One column, with a separator in a cell.
    if not below:
        raise error("bad-csv", "there are no rows below the header", header.place, _LAYOUTS)
    slots = [draft.slot() for draft in (_from_values if listing else _from_columns)(header, below)]
    cells = (tuple(row.cells.get(column, "") for column in header.cells) for row in below)
    ontology = Ontology(slots, requestable=(slot.name for slot in slots))
    return Sheet(ontology, [] if listing else list(filter(any, cells)))
