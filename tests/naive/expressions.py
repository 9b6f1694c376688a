"""Arithmetic and comparisons. `meaning` gives a name's number, or a variable's text."""

import math
import operator
import re

import numpy as np

from rulekit.language import syntax

OPERATIONS = {
    "+": np.add,
    "-": lambda *numbers: np.subtract(*numbers) if numbers[1:] else -numbers[0],
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "min": lambda *numbers: np.min(numbers),
    "max": lambda *numbers: np.max(numbers),
    "log": np.log,
    "exp": np.exp,
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
}
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class NotFinite(Exception):
    """A chance or a formula gave no finite number, which is an error."""


def alike(a, b):
    return a.casefold() == b.casefold()


def evaluate(node, meaning):
    """A float, a text, or `None` for unknown."""
    match node:
        case syntax.Number(text) | syntax.Text(text):
            return text
        case syntax.Unknown():
            return None
        case syntax.Name(text):
            return text if (known := meaning(node)) is None else float(known)
        case syntax.Operation(name, operands):
            numbers = [np.float64(number(operand, meaning)) for operand in operands]
            with np.errstate(all="ignore"):
                return float(OPERATIONS[name](*numbers))
        case syntax.Conditional(tests, then, otherwise):
            return number(then if all(holds(t, meaning) for t in tests) else otherwise, meaning)
    return meaning(node)


def number(node, meaning):
    """NaN stands for a value that is no number."""
    value = evaluate(node, meaning)
    if isinstance(value, float):
        return value
    return float(value) if re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d+)?", value or "") else math.nan


def finite(node, meaning):
    if not math.isfinite(value := number(node, meaning)):
        raise NotFinite(node)
    return value


def chance(node, meaning):
    return 1.0 if node is None else min(1.0, max(0.0, finite(node, meaning)))


def holds(test, meaning):
    if isinstance(test, syntax.Not):
        return not all(holds(inner, meaning) for inner in test.conditions)
    sides = [evaluate(side, meaning) for side in (test.left, test.right)]
    if test.operator not in ("=", "!=") or any(isinstance(side, float) for side in sides):
        sides = [number(side, meaning) for side in (test.left, test.right)]
        if any(map(math.isnan, sides)):
            return False
    elif None not in sides:
        sides = [side.casefold() for side in sides]
    return COMPARISONS[test.operator](*sides)
