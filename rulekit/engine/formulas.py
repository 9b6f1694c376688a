"""Compiles an update by formula or by weights, over any kind of number."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any

from rulekit.engine.expressions import FLOATS, Arithmetic, Compiled, compile_expression
from rulekit.language import resolved
from rulekit.language.resolved import numbers_in

Evaluate = Callable[[Mapping[str, Any], str], Any]
"""Gives a number for the parameters and the terms of a value, and the name of its slot."""


class CompiledFormula:
    """One `update by formula:` or `update by weights:`."""

    def __init__(self, node: resolved.Formula, arithmetic: Arithmetic = FLOATS) -> None:
        self.node, self._arithmetic = node, arithmetic
        self.scorers = sorted(numbers_in([node], "scorer", "none"))
        """Those that it reads as terms."""
        self.rules = sorted(numbers_in([node], "evidence"))
        """Those whose `evidence` it reads."""
        self.value = self.compile(node.value)
        self.unknown = self.compile(node.unknown or resolved.Number("0"))

    def view_of(self, slot: str) -> Hashable:
        """All that the formula can tell from a slot's name."""
        if self._slot_tests is None:
            return slot
        return tuple([test({}, {"slot": slot}) for test in self._slot_tests])

    @cached_property
    def _slot_tests(self) -> list[Compiled] | None:
        """Its comparisons of `$slot` with a constant. `None` if it reads `$slot` otherwise."""
        tests = [
            call
            for call in resolved.every(resolved.Call, [self.node])
            if {type(operand) for operand in call.operands} == {resolved.Variable, resolved.Text}
        ]
        if len(tests) < len(resolved.every(resolved.Variable, [self.node])):
            return None
        return [compile_expression(test, test.function.gives) for test in tests]

    def compile(self, expression: resolved.Expression) -> Evaluate:
        """An expression of the formula, after the `where`s that it needs in an order that works."""
        needed = resolved.every(resolved.Where, self.node.behind(expression))
        compiled = {
            w.name: compile_expression(w.expression, "number", self._arithmetic) for w in needed
        }
        order = TopologicalSorter({w.name: numbers_in([w], "where") for w in needed}).static_order()
        wheres = [(name, compiled[name]) for name in order]
        result = compile_expression(expression, "number", self._arithmetic)

        def evaluate(numbers: Mapping[str, Any], slot: str) -> Any:
            known, bindings = dict(numbers), {"slot": slot}
            for name, where in wheres:
                known[name] = where(known, bindings)
            return result(known, bindings)

        return evaluate
