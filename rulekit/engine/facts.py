"""The rows of a relation, indexed by whichever columns a rule has values for."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import combinations

from rulekit import limits
from rulekit.language.builtins import Row
from rulekit.model import typed_values
from rulekit.model.folding import fold
from rulekit.model.ontology import DONTCARE, Slot
from rulekit.model.sameness import folded

Columns = tuple[int, ...]

_FEW_COLUMNS = 3


class FactTable:
    """Constant rows of one width. An empty cell has no value, so only `_` matches it."""

    def __init__(self, rows: Iterable[Row], slots: Mapping[int, Slot] | None = None) -> None:
        """`slots` has the columns of an ontology's table that are headed like a slot."""
        self.rows, self.slots = list(rows), slots or {}
        self.index = cache(self._index)
        self._keys = cache(self._folded_column)
        self._distinct = cache(lambda column: len({row[column] for row in self.rows}))
        self._records = cache(self._index_records)
        self.fits = cache(self._predicate)

    def _folded_column(self, column: int) -> list[str]:
        keys = {cell: fold(cell) for cell in {row[column] for row in self.rows}}
        return [keys[row[column]] for row in self.rows]

    def _key_rows(self, columns: Columns) -> Iterable[Row]:
        return zip(*map(self._keys, columns), strict=True) if columns else [()] * len(self.rows)

    def _index(self, given: Columns, read: Columns) -> dict[Row, dict[Row, None]]:
        """By the folded cells of the given columns: the distinct cells of those that are read."""
        index: dict[Row, dict[Row, None]] = {}
        for key, row in zip(self._key_rows(given), self.rows, strict=True):
            if all(cells := tuple([row[column] for column in read])):
                index.setdefault(key, {})[cells] = None
        return index

    def expected_matches(self, given: Columns, wanted: Columns) -> float:
        """About how many distinct rows a lookup gives, if the columns vary independently."""
        per_key = len(self.rows) / (math.prod(map(self._distinct, given)) or 1)
        return min(per_key, math.prod(map(self._distinct, wanted)))

    def _predicate(self, columns: Columns) -> Callable[[tuple[str | None, ...]], bool]:
        """`_fits` for these columns. A few are indexed now, so that no turn waits for it."""
        for size in range(1, len(columns) + 1) if len(columns) <= _FEW_COLUMNS else ():
            for some in combinations(columns, size):
                self._records(*self._split(some))
        return lru_cache(limits.MEMO_ENTRIES)(partial(self._fits, columns))

    def _split(self, columns: Iterable[int]) -> tuple[Columns, Columns]:
        """Those that hold single values, and those that may hold intervals."""
        spans = tuple(column for column in columns if self.slots[column].intervals)
        return tuple(column for column in columns if column not in spans), spans

    def _fits(self, columns: Columns, goal: Sequence[str | None]) -> bool:
        """Whether some row agrees with these values, one for each of the columns.

        Unknown, `dontcare` and an empty cell agree with anything, and an interval with what it
        overlaps.
        """
        values = {c: v for c, v in zip(columns, goal, strict=True) if v and v != DONTCARE}
        points, spans = self._split(values)
        wanted = [values[column] for column in spans]
        for filled, index in self._records(points, spans).items():
            found = index.get(tuple([self._key(c, values[c]) for c in filled]), ())
            if any(all(map(_agree, cells, wanted)) for cells in found):
                return True
        return not values

    def _key(self, column: int, text: str) -> str:
        return text if self.slots[column].exact else folded(text)

    def _index_records(self, points: Columns, spans: Columns) -> dict[Columns, dict[Row, set[Row]]]:
        """By which of `points` a row has filled, and by those cells: its cells in `spans`."""
        keyed = [
            [row[c] for row in self.rows] if self.slots[c].exact else self._keys(c) for c in points
        ]
        index: dict[Columns, dict[Row, set[Row]]] = {}
        for row, *cells in zip(self.rows, *keyed, strict=True):
            filled = points
            if "" in cells or DONTCARE in cells:
                filled = tuple(c for c, cell in zip(points, cells, strict=True) if cell not in _ANY)
                cells = [cell for cell in cells if cell not in _ANY]
            rest = tuple([row[column] for column in spans])
            index.setdefault(filled, {}).setdefault(tuple(cells), set()).add(rest)
        return index


_ANY: Sequence[str] = ("", DONTCARE)


def _agree(cell: str, text: str) -> bool:
    if cell == text or cell in _ANY:
        return True
    a, b = typed_values.parse(cell), typed_values.parse(text)
    return a is not None and b is not None and typed_values.overlaps(a, b)
