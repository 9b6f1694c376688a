"""Compiles arithmetic over a table of operations, so that one formula serves floats and tensors."""

import math
import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import reduce
from typing import Any

import attrs

from rulekit.engine.sources import scorer_error
from rulekit.language import syntax
from rulekit.language.binding import pick_of, report_of

Numbers = Mapping[str, Any]
"""The parameters, with `user.score` and `user.rank` in a rule and the terms in a formula."""

Bindings = Mapping[str, Any]
"""The text of each variable. Names with a space in them, which no author can write, hold more."""

Compiled = Callable[[Numbers, Bindings], Any]
Operations = Mapping[str, Callable[..., Any]]

_NUMERAL = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.inf


def _power(base: float, exponent: float) -> float:
    if -1e-9 < base < 0:  # What rounding leaves of `1 - support - rival-support`.
        base = 0.0
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return math.inf
    except ValueError:
        return math.nan if base else math.inf


def _log(x: float) -> float:
    return math.log(x) if x > 0 else -math.inf if x == 0 else math.nan


def _exp(x: float) -> float:
    return math.inf if x > 709.78 else math.exp(x)


FLOATS: Operations = {
    "number": float,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "^": _power,
    "negate": operator.neg,
    "min": lambda a, b: a if a < b or math.isnan(a) else b,
    "max": lambda a, b: a if a > b or math.isnan(a) else b,
    "log": _log,
    "exp": _exp,
    "sigmoid": lambda x: 1 / (1 + _exp(-x)),
    "=": operator.eq,
    "!=": lambda a, b: a < b or a > b,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": operator.and_,
    "not": operator.not_,
    "if": lambda test, then, otherwise: then if test else otherwise,
}
"""None of these raises. What is no number is NaN, of which every comparison is false."""


def _as_number(text: str) -> float:
    number = float(text) if _NUMERAL.fullmatch(text) else math.nan
    return number if math.isfinite(number) else math.nan


@attrs.frozen
class ExpressionCompiler:
    """Turns expressions and comparisons into functions of the numbers and the bindings."""

    numbers: Collection[str]
    """The bare names that are numbers here."""
    scorers: Collection[str] = ()
    operations: Operations = FLOATS

    def number(self, node: syntax.Expression) -> Compiled:
        """An expression."""
        to_number = self.operations["number"]
        match node:
            case syntax.Name(name) if name in self.numbers:
                return lambda numbers, _: numbers[name]
            case syntax.Name(name) if report := report_of(name, self.scorers):
                return _report(*report)
            case syntax.EvidenceOf(rule):
                term = evidence_term(rule)
                return lambda numbers, _: numbers[term]
            case syntax.Variable(name):
                return lambda _, bindings: to_number(_as_number(bindings[name]))
            case syntax.Operation(symbol, operands):
                return self._apply(symbol, [self.number(operand) for operand in operands])
            case syntax.Conditional(tests, then, otherwise):
                parts = self.test(tests), self.number(then), self.number(otherwise)
                choose = self.operations["if"]
                return lambda numbers, bindings: choose(*[f(numbers, bindings) for f in parts])
            case syntax.Number():
                constant = to_number(node.value)
            case syntax.Unknown():
                constant = to_number(math.nan)
            case _:
                constant = to_number(_as_number(node.text))
        return lambda _numbers, _bindings: constant

    def test(self, conditions: Sequence[syntax.Condition]) -> Compiled:
        """Comparisons, and `not` of those, that must all hold."""
        return self._apply("and", [self._test(condition) for condition in conditions])

    def _test(self, node: syntax.Condition) -> Compiled:
        if isinstance(node, syntax.Not):
            return self._apply("not", [self.test(node.conditions)])
        assert isinstance(node, syntax.Compare)
        left, right = self._text(node.left), self._text(node.right)
        if left and right and node.operator in ("=", "!="):
            equal = node.operator == "="
            return lambda _, bindings: (left(bindings) == right(bindings)) is equal
        return self._apply(node.operator, [self.number(node.left), self.number(node.right)])

    def _text(self, node: syntax.Expression) -> Callable[[Bindings], str | None] | None:
        """The text of one side of `=`, unless that side makes it compare numbers."""
        match node:
            case syntax.Variable(name):
                return operator.itemgetter(name)
            case syntax.Name(name) if name in self.numbers or report_of(name, self.scorers):
                return None
            case syntax.Name(text) | syntax.Text(text) | syntax.Number(text):
                return lambda _: text
            case syntax.Unknown():
                return lambda _: None
        return None

    def _apply(self, symbol: str, operands: Sequence[Compiled]) -> Compiled:
        function = self.operations[symbol]
        if symbol in ("negate", "log", "exp", "sigmoid", "not"):
            (only,) = operands
            return lambda numbers, bindings: function(only(numbers, bindings))
        if len(operands) == 2:
            a, b = operands
            return lambda numbers, bindings: function(a(numbers, bindings), b(numbers, bindings))
        return lambda numbers, bindings: reduce(function, [f(numbers, bindings) for f in operands])


def evidence_term(rule: str) -> str:
    """The name of `evidence(rule)` among the numbers."""
    return f"evidence({rule})"


def _report(scorer: str, report: str) -> Compiled:
    pick = pick_of(scorer)

    def read(_: Numbers, bindings: Bindings) -> float:
        suggestion = bindings[pick]
        if suggestion is None:  # `suggests food = unknown` has no pick to report on.
            return math.nan
        if report not in suggestion.reports:
            hint = f"it reports: {', '.join(suggestion.reports) or 'nothing'}"
            fault = f"reported no '{report}' for {suggestion.slot} = {suggestion.value}"
            raise scorer_error(scorer, fault, hint)
        return float(suggestion.reports[report])

    return read
