"""Compiles expressions into closures, over floats or over any other kind of number."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, assert_never

from rulekit.engine.sources import scorer_error
from rulekit.language import resolved
from rulekit.language.builtins import Function, Kind, number_of, text_of, value_of

Numbers = Mapping[str, Any]
"""The parameters, with `user.score` and `user.rank` in a rule and the terms in a formula."""

Bindings = Mapping[str, Any]
"""The text of each variable. Names with a space in them, which no author can write, hold more."""

Compiled = Callable[[Numbers, Bindings], Any]


class Arithmetic(NamedTuple):
    """A kind of number. The engine computes on floats, and fitting on tensors."""

    number: Callable[[float], Any]
    function: Callable[[Function], Callable[..., Any]]
    choose: Callable[[Any, Any, Any], Any]
    """Given a test and two numbers, the first where the test holds and else the second."""


FLOATS = Arithmetic(float, lambda row: row.compute, lambda test, a, b: a if test else b)

_CONVERSIONS: dict[tuple[Kind, Kind], Callable[[Any], Any]] = {
    ("text", "number"): number_of,
    ("text", "value"): value_of,
    ("number", "text"): text_of,
    ("number", "value"): float,
    ("value", "text"): text_of,
    ("value", "number"): lambda value: value if isinstance(value, float) else math.nan,
}
_MISSING: dict[Kind, Any] = {"number": math.nan, "truth": False, "text": None, "value": None}


def compile_expression(
    node: resolved.Expression, kind: Kind = "number", arithmetic: Arithmetic = FLOATS
) -> Compiled:
    """A function of the numbers and the bindings that gives the expression as this kind."""
    match node:
        case resolved.Number(text) | resolved.Text(text):
            constant: Any = text
            if kind != "text":
                is_number = isinstance(node, resolved.Number)
                constant = float(text) if is_number else _CONVERSIONS["text", kind](text)
            constant = arithmetic.number(constant) if kind == "number" else constant
            return lambda _numbers, _bindings: constant
        case resolved.Variable(name):
            return _converted(lambda _, bindings: bindings[name], "text", kind)
        case resolved.NamedNumber():
            key = node.key
            return _converted(lambda numbers, _: numbers[key], "number", kind)
        case resolved.Report(scorer, report):
            return _converted(_report(scorer, report), "number", kind)
        case resolved.Call():
            return _converted(_call(node, arithmetic), node.function.gives, kind)
        case resolved.Conditional():
            test = compile_expression(node.test, "truth", arithmetic)
            a, b = (
                compile_expression(n, "number", arithmetic) for n in (node.then, node.otherwise)
            )
            choose = arithmetic.choose
            return _converted(lambda *at: choose(test(*at), a(*at), b(*at)), "number", kind)
        case _:
            assert_never(node)


def _converted(compiled: Compiled, gives: Kind, wanted: Kind) -> Compiled:
    if gives == wanted:
        return compiled
    convert = _CONVERSIONS[gives, wanted]
    return lambda numbers, bindings: convert(compiled(numbers, bindings))


def _call(node: resolved.Call, arithmetic: Arithmetic) -> Compiled:
    row, function = node.function, arithmetic.function(node.function)
    kinds = row.kinds_for(len(node.operands)) or ()
    operands = [
        compile_expression(o, k, arithmetic) for o, k in zip(node.operands, kinds, strict=True)
    ]
    may_be_missing = "value" in kinds or any(
        kind == "text" and isinstance(operand, resolved.Lowered)
        for operand, kind in zip(node.operands, kinds, strict=True)
    )
    if may_be_missing:
        missing = _MISSING[row.gives]

        def unless_missing(numbers: Numbers, bindings: Bindings) -> Any:
            given = [operand(numbers, bindings) for operand in operands]
            return missing if None in given else function(*given)

        return unless_missing
    if len(operands) == 2:
        a, b = operands
        return lambda numbers, bindings: function(a(numbers, bindings), b(numbers, bindings))
    return lambda numbers, bindings: function(*[operand(numbers, bindings) for operand in operands])


def _report(scorer: str, report: str) -> Compiled:
    pick = resolved.pick_of(scorer)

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
