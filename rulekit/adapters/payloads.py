"""Checks another tool's output against the shape that an adapter reads."""

from collections.abc import Mapping
from typing import Annotated, TypeVar

import msgspec

from rulekit.diagnostics import error

T = TypeVar("T")

Confidence = Annotated[float, msgspec.Meta(ge=0, le=1.00001)]
"""Single-precision arithmetic may leave one a little above 1."""


def shaped(payload: object, shape: type[T], what: str, telling: tuple[str, ...]) -> T:
    """The payload, which must have one of the `telling` keys. Unknown keys are ignored."""
    if not isinstance(payload, Mapping):
        raise error("bad-turn", f"{what} is a dict, not {type(payload).__name__}")
    if payload.keys().isdisjoint(telling):
        keys = " or ".join(f"'{key}'" for key in telling)
        raise error("bad-turn", f"this is not {what}: it has no {keys}")
    try:
        return msgspec.convert(payload, shape)
    except (msgspec.ValidationError, UnicodeError) as problem:
        cause = str(problem)
        raise error("bad-turn", f"in {what}, {cause[0].lower()}{cause[1:]}") from None
    except RecursionError:
        raise error("limit", f"{what} is nested too deeply") from None
