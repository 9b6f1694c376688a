"""Arithmetic and comparisons. `meaning` gives a name's number, or a variable's text."""

import math
import operator
import re

import numpy as np

from rulekit.language import syntax
from tests.naive import values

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
            given = [evaluate(operand, meaning) for operand in operands]
            if name not in OPERATIONS or any(map(is_typed, given)):
                return computed(name, given)
            numbers = [np.float64(as_number(operand)) for operand in given]
            with np.errstate(all="ignore"):
                return float(OPERATIONS[name](*numbers))
        case syntax.Conditional(tests, then, otherwise):
            return number(then if all(holds(t, meaning) for t in tests) else otherwise, meaning)
    return meaning(node)


def is_typed(value):
    return isinstance(value, str) and not isinstance(values.parse(value), float | None)


def spelled(value):
    """The text of a result, or `None` if there is no result."""
    if isinstance(value, float):
        return values.spell(value) if math.isfinite(value) else None
    return value


def computed(name, given):
    """A function of typed values or of texts. NaN stands for no result."""
    texts, result = list(map(spelled, given)), None
    if None not in texts and name in values.ON_TEXTS:
        result = values.ON_TEXTS[name](*texts)
    elif None not in texts and None not in (parsed := list(map(values.parse, texts))):
        result = values.FUNCTIONS[name](*parsed)
    if result is None:
        return math.nan
    return result if isinstance(result, float) else values.spell(result)


def number(node, meaning):
    return as_number(evaluate(node, meaning))


def as_number(value):
    """NaN stands for a value that is no number."""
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
    if test.operator not in ("=", "!=") and all(map(is_typed, sides)):
        return values.holds(test.operator, *map(values.parse, sides))
    if test.operator not in ("=", "!=") or any(isinstance(side, float) for side in sides):
        sides = [number(side, meaning) for side in (test.left, test.right)]
        if any(map(math.isnan, sides)):
            return False
    elif None not in sides:
        sides = [side.casefold() for side in sides]
    return COMPARISONS[test.operator](*sides)
