"""Works out which times of day the fields of a time may mean."""

from collections.abc import Mapping
from datetime import datetime, time
from typing import Final, NamedTuple

from rulekit.model import typed_values
from rulekit.reading.typed.amounts import duration_of
from rulekit.reading.typed.chart import Stretch

_DAY: Final = 24 * 60
_MORNING: Final = (0.05, 0.05, 0.05, 0.05, 0.07, 0.1, 0.2, 0.35, 0.52, 0.65, 0.75, 0.85)
"""For 12 o'clock, 1 o'clock and so on: how likely it is that people mean the one before noon."""


class Hint(NamedTuple):
    """What other words, such as "dinner", say about the part of the day."""

    near: float
    """An hour in its middle."""
    probability: float


def times_of(stretch: Stretch, now: datetime | None, hint: Hint | None) -> list[tuple[time, float]]:
    """The times that a stretch may name, each with a weight."""
    fields = stretch.fields
    if "hour" not in fields and "hhmm" not in fields:
        moment = moment_of(fields, now)
        return [(moment.time(), 1)] if moment else []
    hour, minute = divmod(fields.get("hhmm", 0), 100)
    hour, minute = fields.get("hour", hour), fields.get("minute", minute)
    if not (0 <= hour <= 24 and 0 <= minute < 60):
        return []
    minutes = 60 * hour + minute + fields.get("offset", 0)
    if hour > 12 or (hour == 0 and "near" not in fields):
        return [(clock(minutes), 1)]
    early = minutes % (_DAY / 2)
    morning = fields.get("am", _MORNING[int(early // 60)])
    if hour == 12:  # Whatever the clock, 12 is noon.
        morning = _MORNING[0] if minutes >= _DAY / 2 else 1 - _MORNING[0]
    if hint := Hint(fields["near"], 1) if "near" in fields else hint:
        apart = abs(early / 60 - hint.near)
        morning = hint.probability if min(apart, 24 - apart) <= 6 else 1 - hint.probability
    both = (clock(early), morning), (clock(early + _DAY / 2), 1 - morning)
    return [(at, weight) for at, weight in both if weight > 0]


def moment_of(fields: Mapping[str, float], now: datetime | None) -> datetime | None:
    """The minute of "now" or "in half an hour", if the fields say such a thing."""
    length = duration_of(fields) if "seconds" in fields else None
    moment = now and length and typed_values.after(now, length)
    return moment.replace(second=0, microsecond=0) if moment else None


def clock(minutes: float) -> time:
    """The time so many minutes after a midnight."""
    return time(*divmod(round(minutes) % _DAY, 60))
