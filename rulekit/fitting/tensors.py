"""The operations of formulas on tensors, with gradients that stay finite wherever results are."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from rulekit.engine.expressions import Arithmetic
from rulekit.language.builtins import Function

_STEADY = ("+", "-", "min", "max")
"""Their gradients are finite whatever the operands are."""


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


def _function(row: Function) -> Callable[..., Any]:
    assert row.on_tensors  # A formula that calls any other function is fitted by search.
    compute = partial(row.on_tensors, torch)
    return _steady(compute) if row.gives == "number" and row.name not in _STEADY else compute


def _choose(test: Tensor | bool, then: Tensor, otherwise: Tensor) -> Tensor:
    if isinstance(test, bool):
        return then if test else otherwise
    return torch.where(test, then, otherwise)


TENSORS = Arithmetic(partial(torch.tensor, dtype=torch.float64), _function, _choose)
