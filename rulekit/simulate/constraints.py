"""Draws values that go together, by an ontology's tables and its fact `before`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from random import Random

from rulekit.model import typed_values
from rulekit.model.ontology import DONTCARE, Ontology
from rulekit.model.table import Row, Table
from rulekit.simulate.values import Values

Goal = Mapping[str, Sequence[str]]

_TRIES = 12
_ROWS = 200
"""The most that are looked at for one value."""


def slot_pairs(ontology: Ontology, fact: str) -> Iterator[tuple[str, str]]:
    """The rows of a relation between two slots."""
    for row in ontology.facts.get(fact, ()):
        match [ontology.slot_name(name) for name in row]:
            case [str(a), str(b)] if a in ontology.slots and b in ontology.slots:
                yield a, b


def _fits(cell: str, value: str) -> bool:
    if cell in (value, "") or DONTCARE in (cell, value):
        return True
    left, right = typed_values.parse(cell), typed_values.parse(value)
    return left is not None and right is not None and typed_values.overlaps(left, right)


class Constraints:
    """One ontology's."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._tables = [table for table in ontology.tables.values() if table.rows]
        self._rows: dict[tuple[Table, str, str], list[Row]] = defaultdict(list)
        """By a table, a slot and its cell."""
        for table in self._tables:
            for column, name in enumerate(table.columns):
                by_cell = defaultdict(list)
                for row in table.rows if name in ontology.slots else ():
                    by_cell[row[column]].append(row)
                self._rows.update(((table, name, cell), rows) for cell, rows in by_cell.items())
        self._ordered = [
            pair
            for pair in slot_pairs(ontology, "before")
            if all(ontology.slots[name].ordered for name in pair)
        ]

    def _fitting_rows(self, random: Random, table: Table, goal: Goal) -> Iterator[Row]:
        """Some of those that fit a goal, in a random order."""
        held = [(c, name, v) for c, name in enumerate(table.columns) for v in goal.get(name, ())]
        indexed = filter(None, (self._rows.get((table, name, value)) for _, name, value in held))
        rows: Sequence[Row] = min(indexed, key=len, default=table.rows)
        sample = random.sample(rows, min(len(rows), _ROWS))
        return (row for row in sample if all(_fits(row[c], value) for c, _, value in held))

    def _allows(self, random: Random, slot: str, goal: Goal) -> bool:
        for pair in self._ordered:
            first, second = (typed_values.parse(goal.get(name, [""])[0]) for name in pair)
            if slot not in pair or first is None or second is None:
                continue
            if typed_values.compare(first, "<", second) is False:
                return False
        tables = (table for table in self._tables if slot in table.columns)
        return all(any(self._fitting_rows(random, table, goal)) for table in tables)

    def _cells(self, random: Random, slot: str, others: Goal) -> Iterator[str]:
        for table in self._tables:
            if slot in table.columns:
                column = table.columns.index(slot)
                yield from (row[column] for row in self._fitting_rows(random, table, others))

    def draw(
        self, random: Random, slot: str, values: Values, goal: Goal, but: Collection[str] = ()
    ) -> str | None:
        """A value outside `but` that goes with the goal's other slots, if one is found."""
        others = {name: held for name, held in goal.items() if name != slot and held}
        cells = (cell for cell in self._cells(random, slot, others) if cell not in but)
        for _ in range(_TRIES):
            cell = self._ontology.slots[slot].resolve(next(cells, ""), values.today)
            value = cell or values.draw(random, but)
            if value and self._allows(random, slot, {**others, slot: [value]}):
                return value
        return None
