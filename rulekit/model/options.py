"""The options that a system's acts list, as numbered rows in one text that a track can hold."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from rulekit.model.act import Act, in_order, spell
from rulekit.model.setting import Order

_Cells = list[tuple[str, str]]


def list_of(acts: Iterable[Act], order: Order) -> str | None:
    """The rows of some acts of one name, or `None` if they have no value.

    Acts that share a slot are rows, and so are the values of a slot that one act repeats. Any other
    act belongs to every row. Rows are numbered from 1, or get names such as `r1` if their order is
    not known.
    """
    given = sorted((place_among(act, order) for act in in_order(acts)), key=lambda pair: pair[0])
    parts = [row for _, cells in given for row in _rows(cells)]
    uses = Counter(slot for part in parts for slot in part)
    rows = [part for part in parts if any(uses[slot] > 1 for slot in part)]
    common = {slot: value for part in parts if part not in rows for slot, value in part.items()}
    if not parts:
        return None
    prefix = "" if order or not rows else "r"
    numbered = {f"{prefix}{n}": row | common for n, row in enumerate(rows or [{}], start=1)}
    return json.dumps(numbered, ensure_ascii=False, sort_keys=True)


@lru_cache(256)
def cells_of(text: str) -> list[tuple[str, ...]]:
    """The text, a row's number, a column and a value, for each cell. Any other text has none."""
    try:
        rows = json.loads(text)
        cells = [(text, n, slot, value) for n, row in rows.items() for slot, value in row.items()]
    except (ValueError, AttributeError, RecursionError):
        return []
    return [cell for cell in cells if isinstance(cell[-1], str)]


def readable(value: str, between: str = "; ") -> str:
    """A value for people: a list as `1. time = "10:00"; 2. …`, and any other as rules spell it."""
    rows: dict[str, list[str]] = {}
    for _, row, column, cell in cells_of(value) if value.startswith('{"') else ():
        rows.setdefault(row, []).append(f"{spell(column)} = {spell(cell)}")
    in_turn = sorted(rows, key=lambda row: (len(row), row))
    return between.join(f"{row}. {', '.join(rows[row])}" for row in in_turn) or spell(value)


def place_among(act: Act, order: Order) -> tuple[tuple[int, int], _Cells]:
    """Where an act stood, and its values in their order.

    A rewrite may have renamed it or taken it out of a larger act, so it is known by its arguments.
    """
    own = set(act.arguments)
    homes = [(len(own) != len(given), at) for at, given in enumerate(order) if own <= set(given)]
    at = min(homes)[1] if homes else len(order)
    given = order[at] if homes else act.arguments
    first = min(map(given.index, own), default=0)
    return (at, first), [(slot, value) for slot, value in given if value and (slot, value) in own]


def _rows(cells: _Cells) -> list[dict[str, str]]:
    """One row, or as many as a slot has values. The n-th values of the slots go together."""
    columns: dict[str, list[str]] = {}
    for slot, value in cells:
        columns.setdefault(slot, []).append(value)
    return [
        {
            s: vs[0 if len(vs) == 1 else at]
            for s, vs in columns.items()
            if len(vs) == 1 or at < len(vs)
        }
        for at in range(max(map(len, columns.values()), default=0))
    ]
