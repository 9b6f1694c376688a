"""Works out the number or duration that some fields give."""

from collections.abc import Mapping
from decimal import Decimal

from rulekit.model import typed_values
from rulekit.model.typed_values import DAY, Duration


def number_of(fields: Mapping[str, float]) -> Decimal | None:
    """The number `n`, if it is within the limit."""
    return typed_values.number(fields["n"]) if "n" in fields else None


def duration_of(fields: Mapping[str, float]) -> Duration | None:
    """The `months`, `days` and `seconds` times the `sign`. Part of a month is part of 30 days."""
    months, rest = divmod(fields.get("months", 0), 1)
    seconds = (30 * rest + fields.get("days", 0)) * DAY + fields.get("seconds", 0)
    sign = int(fields.get("sign", 1))
    return typed_values.duration(sign * int(months), sign * round(seconds))
