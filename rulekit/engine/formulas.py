"""Compiles an update by formula or by weights, over any table of operations."""

from collections.abc import Iterator, Mapping
from graphlib import TopologicalSorter
from typing import Any

from rulekit.engine.expressions import FLOATS, Compiled, ExpressionCompiler, Operations
from rulekit.language import syntax
from rulekit.language.program import TERMS, Program


def none_term(scorer: str) -> str:
    """The name of a scorer's probability for "none"."""
    return f"{scorer}.none"


class CompiledFormula:
    """One `update by formula:` or `update by weights:`."""

    def __init__(
        self, node: syntax.Formula, program: Program, operations: Operations = FLOATS
    ) -> None:
        self.node = node
        self._wheres = {where.name: where.expression for where in node.wheres}
        scorer_terms = {t: name for name in program.scorers for t in (name, none_term(name))}
        numbers = {*program.parameters, *TERMS, *scorer_terms, *self._wheres}
        self._compiler = ExpressionCompiler(numbers, operations=operations)
        names = {inner.text for inner in node.walk() if isinstance(inner, syntax.Name)}
        self.scorers = sorted({scorer_terms[name] for name in names & scorer_terms.keys()})
        """Those that it reads as terms."""
        self.rules = sorted({n.rule for n in node.walk() if isinstance(n, syntax.EvidenceOf)})
        """Those whose `evidence` it reads."""
        self._rows = {"value": self._compile(node.value)}
        if node.unknown:
            self._rows["unknown"] = self._compile(node.unknown)

    def value(self, numbers: Mapping[str, Any], slot: str) -> Any:
        """A value's result, given the parameters and the terms."""
        return self._evaluate("value", numbers, slot)

    def unknown(self, numbers: Mapping[str, Any], slot: str) -> Any:
        """The weight of unknown."""
        return self._evaluate("unknown", numbers, slot)

    def _evaluate(self, row: str, numbers: Mapping[str, Any], slot: str) -> Any:
        wheres, result = self._rows[row]
        known, bindings = dict(numbers), {"slot": slot}
        for name, where in wheres:
            known[name] = where(known, bindings)
        return result(known, bindings)

    def _compile(self, node: syntax.Expression) -> tuple[list[tuple[str, Compiled]], Compiled]:
        """The expression, after the `where`s that it needs in an order that works."""
        needs: dict[str, list[str]] = {}
        pending = list(self._wheres_in(node))
        while pending:
            if (name := pending.pop()) not in needs:
                needs[name] = list(self._wheres_in(self._wheres[name]))
                pending += needs[name]
        order = TopologicalSorter(needs).static_order()
        number = self._compiler.number
        return [(name, number(self._wheres[name])) for name in order], number(node)

    def _wheres_in(self, node: syntax.Expression) -> Iterator[str]:
        names = (inner.text for inner in node.walk() if isinstance(inner, syntax.Name))
        return (name for name in names if name in self._wheres)
