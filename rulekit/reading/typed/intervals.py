"""Works out the values that a stretch may name, be they points or intervals."""

from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Final, NamedTuple

from rulekit.model import typed_values
from rulekit.model.typed_values import DAY, Duration, OrderedType, Point, Value
from rulekit.reading.typed.amounts import duration_of, number_of
from rulekit.reading.typed.chart import Stretch
from rulekit.reading.typed.dates import dates_of, periods_of
from rulekit.reading.typed.times import Hint, clock, times_of

_ANCHORED: Final = {"days", "months", "step", "week-step", "month-step", "year-step", "yyyymmdd"}
"""A date with one of these fields does not depend on the other end of its interval."""
_LONG_HOURS: Final = 10
_LONG: Final = 0.05
"""The weight of an interval of times that is longer than `_LONG_HOURS`."""
_LAST_MINUTE: Final = time(23, 59)

_Ends = tuple[Point | None, Point | None, float]


class Circumstances(NamedTuple):
    """What a stretch's values depend on, besides its own words."""

    now: datetime | None
    hint: Hint | None = None

    @property
    def today(self) -> date | None:
        """The date of `now`."""
        return self.now.date() if self.now else None


def points_of(
    type: OrderedType, stretch: Stretch, given: Circumstances
) -> Sequence[tuple[Point, float]]:
    """The single values that a stretch may name, each with a weight."""
    if type == "date":
        return dates_of(stretch, given.today)
    if type == "time":
        return times_of(stretch, given.now, given.hint)
    point = number_of(stretch.fields) if type == "number" else duration_of(stretch.fields)
    return [] if point is None else [(point, 1)]


def intervals_of(
    type: OrderedType, stretch: Stretch, given: Circumstances
) -> list[tuple[Value, float]]:
    """The intervals that a stretch may name, each with a weight."""
    found = []
    for start, end, weight in _ends(type, stretch, given):
        value = typed_values.interval(start, _LAST_MINUTE if end == time() else end)
        if value is not None:
            found.append((value, weight))
    return found


def _ends(type: OrderedType, stretch: Stretch, given: Circumstances) -> Sequence[_Ends]:
    fields, first, last = stretch.fields, stretch.parts.get("from"), stretch.parts.get("until")
    if not first and not last:
        if type == "time" and fields.keys() >= {"first", "last"}:
            return [(clock(60 * fields["first"]), clock(60 * fields["last"]), 1)]
        return periods_of(stretch, given.today) if type == "date" else []
    if type == "date" and first and last and (linked := _linked_days(first, last, given.today)):
        return linked

    def points(end: Stretch | None) -> Sequence[tuple[Point | None, float]]:
        if end and type == "duration" and "n" in end.fields:  # "Five to ten minutes" has one unit.
            end = end._replace(fields={unit: end.fields["n"] * n for unit, n in fields.items()})
        found = points_of(type, end, given) if end else []
        if "plus" in fields:  # "After Friday" starts on Saturday.
            step = Duration(seconds=int(fields["plus"]) * DAY)
            found = [(q, p) for at, p in found if isinstance(q := typed_values.add(at, step), date)]
        return found if end else [(None, 1)]

    return [
        (start, end, p * q * (_LONG if _is_long(start, end) else 1))
        for start, p in points(first)
        for end, q in points(last)
    ]


def _is_long(start: Point | None, end: Point | None) -> bool:
    if not (isinstance(start, time) and isinstance(end, time)):
        return False
    return (end.hour - start.hour) % 24 > _LONG_HOURS


def _linked_days(first: Stretch, last: Stretch, today: date | None) -> list[_Ends]:
    """Reads the vaguer end from the other: "the 3rd to the 5th of May", "Monday to Friday"."""

    def nearest(end: Stretch, other: date, step: int) -> list[date]:
        stepped = end._replace(fields={**end.fields, "step": step})
        found = dates_of(stepped, other)
        if "day" not in end.fields and "weekday" in end.fields and "nth" not in end.fields:
            found = dates_of(end, other)
        return [day for day, _ in found if (day - other).days * step > 0][:1]

    def detail(end: Stretch) -> int:
        return 2 if end.fields.keys() & {*_ANCHORED, "year"} else "month" in end.fields

    if "day" in first.fields and detail(first) < detail(last) and "day" in last.fields:
        return [(a, b, p) for b, p in dates_of(last, today) for a in nearest(first, b, -1)]
    if detail(last) < 2:
        return [(a, b, p) for a, p in dates_of(first, today) for b in nearest(last, a, 1)]
    return []
