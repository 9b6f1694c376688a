"""A table of records, such as which doctor works at which branch."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import filterfalse
from operator import itemgetter

import attrs

from rulekit import limits
from rulekit.diagnostics import Place, error
from rulekit.model.folding import fold
from rulekit.model.slot import Slot

Row = tuple[str, ...]


def _row(cells: Iterable[str]) -> Row:
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        raise error("bad-table", f"expected a list of texts, but found {cells!r:.60}")
    return tuple(cells)


def _rows(rows: Iterable[Iterable[str]]) -> tuple[Row, ...]:
    return tuple(row if type(row) is tuple else _row(row) for row in rows)


@attrs.frozen(eq=False, repr=False)
class Table:
    """Rows of text under named columns. An empty cell is the empty text.

    Its methods serve the engine, and may change.

    Args:
        columns: The headings. In an ontology, one that names a slot has that slot's values.
        rows: The cells of each row, one for each column.
        file: Where it was read from, for errors. It and `lines` are not compared.
        lines: The line of that file on which the header starts, and then each row.

    Raises:
        RulekitError: If a heading is empty or repeated, or a row does not fit the columns.
    """

    columns: Row = attrs.field(converter=_row)
    rows: tuple[Row, ...] = attrs.field(converter=_rows)
    file: str | None = attrs.field(default=None, kw_only=True)
    lines: Sequence[int] = attrs.field(default=(), kw_only=True)

    def __attrs_post_init__(self) -> None:
        headings = [fold(column) if isinstance(column, str) else "" for column in self.columns]
        if not headings or not all(headings):
            raise error("bad-table", "each column needs a heading", self.place(-1))
        if len(headings) > limits.TABLE_COLUMNS or len(self.rows) > limits.TABLE_ROWS:
            most = f"{limits.TABLE_ROWS:,} rows and {limits.TABLE_COLUMNS} columns"
            raise error("limit", f"a table may have {most}", Place(self.file))
        if twice := next((h for i, h in enumerate(headings) if h in headings[:i]), None):
            message = f"two columns are headed '{twice}'"
            raise error("bad-table", message, self.place(-1), "rename or remove one")
        for number, row in enumerate(self.rows):
            if len(row) != len(headings) or not all(map(str.__instancecheck__, row)):
                message = f"the row {row!r:.60} is not {len(headings)} texts, one for each column"
                raise error("bad-table", message, self.place(number))

    def place(self, row: int) -> Place:
        """Where the row of this index was written. The header is row -1."""
        return Place(self.file, self.lines[row + 1] if self.lines else None)

    def place_of(self, column: int, cell: str) -> Place:
        """Where a cell first stands in the column of this index."""
        return self.place(next(n for n, row in enumerate(self.rows) if row[column] == cell))

    def cells(self, column: int) -> list[str]:
        """The distinct cells of the column of this index that are not empty, in order."""
        return [cell for cell in dict.fromkeys(map(itemgetter(column), self.rows)) if cell]

    def respelled(self, changes: Sequence[dict[str, str]]) -> "Table":
        """The table with some cells changed. Each column has its own changes."""
        if not any(changes):
            return self
        return attrs.evolve(self, rows=(tuple(map(dict.get, changes, r, r)) for r in self.rows))

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the columns and rows, by which tables are compared."""
        return hashlib.sha256(ascii((self.columns, self.rows)).encode()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Table) and self.digest == other.digest)

    def __hash__(self) -> int:
        return hash((self.columns, len(self.rows)))

    def __repr__(self) -> str:
        return f"Table({self.columns!r}, <{len(self.rows)} rows, {self.digest[:32]}>)"


def _spelled_cells(table: Table, column: int, slot: Slot) -> dict[str, str]:
    """The spelling of each cell that the slot does not list. Of new ones that match, the first."""
    spelled, new = {}, dict[str, str]()
    for cell in filterfalse(slot.lists, table.cells(column)):
        value = slot.listed_value(cell)
        if value is None and slot.shared_synonyms and len(slot.meanings(cell)) > 1:
            message = f"'{cell:.60}' in the column '{slot.name}' {slot.why_invalid(cell)}"
            raise error("bad-table", message, table.place_of(column, cell), "give each a row")
        if value is None and slot.value_type not in (None, "name"):
            typed = slot.typed_spelling(cell)
            if not isinstance(typed, str) and not slot.open:
                message = f"'{cell:.60}' in the column '{table.columns[column]}' {typed}"
                hint = "correct the cell, or remove the row if it is no record"
                raise error("bad-table", message, table.place_of(column, cell), hint)
            value = typed if isinstance(typed, str) else cell
        spelled[cell] = value or new.setdefault(cell if slot.exact else fold(cell), cell)
    return spelled


def joined(table: Table, slots: dict[str, Slot], slot_name: Callable[[str], str | None]) -> Table:
    """A table in the spelling of the slots that head its columns, which gain its values in `slots`.

    A slot's bounds do not bind its cells, and any cell of an ordered type may be an interval.
    """
    columns = tuple(slot_name(heading) or heading for heading in table.columns)
    changes: list[dict[str, str]] = []
    for column, name in enumerate(columns):
        slot = slots.get(name)
        spelled = _spelled_cells(table, column, slot) if slot else {}
        changes.append({cell: value for cell, value in spelled.items() if cell != value})
        added = list(filterfalse(slot.lists, spelled.values())) if slot else []
        if slot and added and slot.value_type in (None, "name"):
            slots[name] = attrs.evolve(slot, values=(*slot.values, *added))
    table = table.respelled(changes)
    return table if columns == table.columns else attrs.evolve(table, columns=columns)
