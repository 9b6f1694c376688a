"""Finds the rows of each fact, table and constant built-in: the program's, or a turn's own."""

from collections.abc import Iterable, Mapping
from functools import cache

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.engine.facts import FactTable
from rulekit.engine.spelling import check_length
from rulekit.language import resolved
from rulekit.language.builtins import RELATIONS, Constants, Row
from rulekit.language.program import Program
from rulekit.language.word_patterns import plain_texts
from rulekit.model.names import slots_named_like
from rulekit.model.ontology import LISTS, Ontology, Slot

Lookup = resolved.FactLookup | resolved.BuiltinCall | resolved.InList


class Relations:
    """The relations of one program over one ontology. Each is indexed when first asked for."""

    def __init__(self, program: Program, ontology: Ontology) -> None:
        self._program, self._ontology = program, ontology
        self._constants = Constants(ontology, frozenset(_own_acts(program, ontology)))
        self._widths = {fact.name: len(fact.arguments) for fact in program.facts}
        self._widths |= {name: width for name, width in ontology.widths.items() if width}
        self.fact = cache(self._fact)
        self._builtin, self._list = cache(self._builtin_rows), cache(self._list_rows)

    def table_of(self, node: Lookup) -> FactTable | None:
        """The rows that a condition looks through, unless they are worked out in each turn."""
        if isinstance(node, resolved.InList):
            return self._list(node.list)
        if isinstance(node, resolved.BuiltinCall):
            return self._builtin(node.name)
        return self.fact(node.name, len(node.arguments))

    def _fact(self, name: str, width: int) -> FactTable:
        stated = (fact.row for fact in self._program.facts if fact.name == name)
        rows = (*self._ontology.relations.get(name, ()), *stated)
        return FactTable((r for r in rows if r is not None and len(r) == width), self._slots(name))

    def _builtin_rows(self, name: str) -> FactTable | None:
        rows = RELATIONS[name].rows
        return FactTable(rows(self._constants)) if rows else None

    def _list_rows(self, name: str) -> FactTable:
        if name in LISTS:
            return FactTable((text,) for text in self._ontology.named_list(name))
        patterns = self._program.wordings[name].patterns
        texts = [text for written in patterns for text in plain_texts(written.pattern)]
        return FactTable((slot,) for slot in slots_named_like(self._ontology, texts))

    def _slots(self, name: str) -> dict[int, Slot]:
        ontology = self._ontology
        columns = ontology.tables[name].columns if name in ontology.tables else ()
        slots = (ontology.slots.get(ontology.slot_name(column) or "") for column in columns)
        return {at: slot for at, slot in enumerate(slots) if slot}

    def of_turn(self, facts: Mapping[str, tuple[Row, ...]]) -> dict[str, FactTable]:
        """A turn's own rows, checked. Those of a table get its slots' spellings."""
        if sum(len(row) for rows in facts.values() for row in rows) > limits.TURN_CELLS:
            raise error("limit", f"the facts of a turn may have {limits.TURN_CELLS:,} cells")
        tables = {}
        for name, rows in facts.items():
            if name not in self._widths and name not in self._ontology.relations:
                continue
            slots, width = self._slots(name), self._widths.get(name)
            for row in rows:
                check_length(max(row, key=len, default=""), "a cell of a fact")
                if len(row) != (width := width or len(row)):
                    message = (
                        f"the turn gives '{name}' the row {list(row)!r:.80}, but it has {width}"
                    )
                    raise error("bad-turn", f"{message} column{'s' * (width > 1)}")
            spelled = (
                tuple((slots[at].resolve(c) if at in slots else c) or c for at, c in enumerate(row))
                for row in rows
            )
            tables[name] = FactTable(spelled, slots)
        return tables


def _own_acts(program: Program, ontology: Ontology) -> Iterable[Row]:
    """Files from before the library had an act cannot have declared it."""

    def is_own(node: resolved.Node) -> bool:
        return not program.source_of(node.place).bundled

    declared = {ontology.act_name(line.name) for line in program.acts if is_own(line)}
    for node in resolved.inside([one for one in program.matchers if is_own(one)]):
        if isinstance(node, resolved.Says | resolved.Rewrite):
            name = ontology.act_name(node.act.name)
            if name not in declared:
                yield node.speaker, name
