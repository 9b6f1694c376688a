"""The operations of formulas on tensors, with gradients that stay finite wherever results are."""

import operator
from collections.abc import Callable

import torch
from torch import Tensor

from rulekit.engine.expressions import Operations


def _steady(operation: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """No gradient passes where a result is not finite.

    Such a result is harmless in the branch that an `if` drops, or inside `min`, but torch would
    multiply its gradient by 0 and get NaN.
    """

    def apply(*operands: Tensor) -> Tensor:
        result = operation(*operands)
        if not result.requires_grad or (result.detach().sum() + _sum(operands)).isfinite():
            return result
        finite = result.isfinite()
        for operand in operands:
            finite = finite & operand.isfinite()
        again = operation(*(torch.where(finite, operand, 1.0) for operand in operands))
        return torch.where(finite, again, result.detach())

    return apply


def _sum(operands: tuple[Tensor, ...]) -> Tensor | int:
    return sum(operand.detach().sum() for operand in operands)


def _power(base: Tensor, exponent: Tensor) -> Tensor:
    # The root of 0 has no gradient, and rounding may leave a base just below 0.
    return torch.where((base <= 0) & (base > -1e-9), 0.0, base) ** exponent


def _if(test: Tensor | bool, then: Tensor, otherwise: Tensor) -> Tensor:
    if isinstance(test, bool):
        return then if test else otherwise
    return torch.where(test, then, otherwise)


TENSORS: Operations = {
    "number": lambda number: torch.tensor(number, dtype=torch.float64),
    "+": operator.add,
    "-": operator.sub,
    "*": _steady(operator.mul),
    "/": _steady(operator.truediv),
    "^": _steady(_power),
    "negate": operator.neg,
    "min": torch.minimum,
    "max": torch.maximum,
    "log": _steady(torch.log),
    "exp": _steady(torch.exp),
    "sigmoid": _steady(torch.sigmoid),
    "=": operator.eq,
    "!=": lambda a, b: (a < b) | (a > b),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": operator.and_,
    "not": lambda test: not test if isinstance(test, bool) else ~test,
    "if": _if,
}
