"""Maps a bounded parameter to a free coordinate, in which no step can leave its bounds."""

import math
from typing import Any, Final, Self

import attrs

from rulekit.engine.expressions import FLOATS, Arithmetic
from rulekit.language import resolved
from rulekit.language.builtins import FUNCTIONS

_DIGITS: Final = 3
_INSIDE: Final = 0.02
"""How far inside its range a parameter starts if it stands on a bound."""
FARTHEST: Final = 30.0
"""Past this coordinate, a bounded parameter is its bound for all that any data can tell."""


@attrs.frozen
class Scale:
    """Logistic between two bounds, logarithmic above one, and plain without any."""

    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, parameter: resolved.Parameter, is_probability: bool = False) -> Self:
        """The scale for a parameter's own bounds. A chance lies in 0 to 1 even if it has none."""
        low, high = (bound.value if bound else None for bound in (parameter.low, parameter.high))
        if not is_probability:
            return cls(low, high)
        if low is not None and high is None:
            low = math.nextafter(low, math.inf)
        return cls(max(low or 0.0, 0.0), 1.0 if high is None else min(high, 1.0))

    def coordinate(self, value: float) -> float:
        """Where a value lies."""
        if self.low is None:
            return value
        if self.high is None:
            return math.log(value - self.low)
        share = (value - self.low) / ((self.high - self.low) or 1)
        share = _INSIDE if share <= 0 else 1 - _INSIDE if share >= 1 else share
        return math.log(share / (1 - share))

    def value(self, coordinate: Any, arithmetic: Arithmetic = FLOATS) -> Any:
        """The value at a coordinate."""

        def call(name: str, *operands: Any) -> Any:
            return arithmetic.function(FUNCTIONS[name][0])(*operands)

        if self.low is None:
            return coordinate
        least, most = arithmetic.number(-FARTHEST), arithmetic.number(FARTHEST)
        coordinate = call("min", call("max", coordinate, least), most)
        if self.high is None:
            return self.low + call("exp", coordinate)
        return self.low + (self.high - self.low) * call("sigmoid", coordinate)

    def allows(self, value: float) -> bool:
        """Whether a value is within the bounds."""
        if self.low is None:
            return math.isfinite(value)
        return self.low < value < math.inf if self.high is None else self.low <= value <= self.high

    def rounded(self, value: float) -> float:
        """The value with few enough digits to read, and still within the bounds."""
        width = math.inf if self.low is None or self.high is None else self.high - self.low
        roundings = (float(f"{value:.{digits}g}") for digits in range(_DIGITS, 18))
        near = (r for r in roundings if self.allows(r) and abs(r - value) <= width / 200)
        return next(near, value)
