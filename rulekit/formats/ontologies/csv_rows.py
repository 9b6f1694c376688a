"""Splits a CSV file into rows of cells, whichever separator it has."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from os import PathLike, fspath
from typing import NamedTuple

from rulekit import limits
from rulekit.diagnostics import Diagnostic, Place, RulekitError, error, warn
from rulekit.formats.plain.text import read_text

SUFFIXES = (".csv", ".tsv", ".txt")
PLACEHOLDER = re.compile(r"#?n/a|nan|null|[-–—?]|#(div/0|null|num|ref|value)!|#name\?")
"""What stands for no value, and the errors of formulas."""
TOTALS = ("total", "totals", "grand total", "sum")

_SEPARATORS = "\t;,|"
"""In the order that settles a tie: one that is rare in text is likelier to be meant."""
_SAMPLE_CHARACTERS = 100_000


class SheetRow(NamedTuple):
    """A row of a sheet, and the line on which it starts."""

    file: str
    line: int
    cells: dict[int, str]
    """Those that are filled, by column."""
    width: int
    """How many cells it has, filled or not."""

    @property
    def place(self) -> Place:
        """Where it starts."""
        return Place(self.file, self.line)


def warn_of(message: str, place: Place) -> None:
    """Tells how something doubtful in a sheet was read."""
    warn(Diagnostic("doubtful-csv", message, place))


def _separator(text: str) -> str:
    """The one that splits the most rows, and the most into the same number of cells."""

    def agreement(separator: str) -> int:
        lines = io.StringIO(text[:_SAMPLE_CHARACTERS])
        widths = [len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1]
        return len(widths) + max(Counter(widths).values(), default=0)

    return max(_SEPARATORS, key=agreement)


def read_rows(path: str | PathLike[str]) -> Iterator[SheetRow]:
    """The rows of a file that are not empty."""
    text, file = read_text(path, limits.ONTOLOGY_BYTES), fspath(path)
    stated = re.match(rf'"?sep=([{_SEPARATORS}])"?\n', text)  # Excel's own way to name it.
    reader = csv.reader(
        io.StringIO(text[stated.end() - 1 :] if stated else text),
        delimiter=stated[1] if stated else _separator(text),
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            if cells := {column: cell.strip() for column, cell in enumerate(row) if cell.strip()}:
                if row[0].startswith("```"):
                    raise error("bad-csv", "this is a Markdown fence: remove it", Place(file, line))
                yield SheetRow(file, line, cells, len(row))
            line = reader.line_num + 1
    except csv.Error as problem:
        hint = "see that each quote is closed, and that one inside a cell is doubled"
        raise error("bad-csv", f"this is not CSV: {problem}", Place(file, line), hint) from None


def unheaded(row: SheetRow, column: int) -> RulekitError:
    """The error for a cell that has no heading above it."""
    message = f"'{row.cells[column]:.60}' is in column {column + 1}, which has no heading"
    return error("bad-csv", message, row.place, "quote a cell that holds the separator")
