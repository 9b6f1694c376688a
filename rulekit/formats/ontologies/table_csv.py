"""Reads a CSV file as a table of records."""

from os import PathLike, fspath

from rulekit.diagnostics import Place, error
from rulekit.formats.ontologies.csv_rows import read_rows, unheaded
from rulekit.model.table import Table


def read_table(path: str | PathLike[str]) -> Table:
    """The table in a file."""
    rows = list(read_rows(path))
    if not rows:
        raise error("bad-csv", "it is empty", Place(fspath(path)))
    header = rows.pop(0)
    for row in rows:
        if stray := row.cells.keys() - header.cells.keys():
            raise unheaded(row, min(stray))
    return Table(
        header.cells.values(),
        (tuple(row.cells.get(column, "") for column in header.cells) for row in rows),
        file=fspath(path),
        lines=[row.place.line or 1 for row in rows],
    )
