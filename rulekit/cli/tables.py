"""Prints tables of text and figures."""

import sys
from collections.abc import Iterable, Sequence


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """A table whose first `left` columns are text, and the others figures. No cell is ever cut."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for number, title in enumerate(header):
        justify_left = number < left
        table.add_column(Text(_printable(title)), justify="left" if justify_left else "right")
    for row in rows:
        table.add_row(*(Text(_printable(cell)) for cell in row))
    Console(file=sys.stdout, width=10_000).print(table)
