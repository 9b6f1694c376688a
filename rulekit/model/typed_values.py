"""Numbers, dates, times, durations and intervals of them: their spelling, order and arithmetic.

Values are text everywhere else. `parse` gives what a text stands for, and `spell` gives the text
back. An operation that has no result, such as a time past midnight, gives `None`.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Context, Decimal
from functools import lru_cache
from typing import Final, Literal, TypeVar

import attrs

from rulekit import limits

DAY: Final = 86_400
WEEKDAYS: Final = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
OPEN_END: Final = ".."

_MEAN_MONTH = 2_629_746
"""In seconds. It only puts durations in order."""
_DIGITS = limits.NUMBER_DIGITS
_EXACT = Context(prec=4 * _DIGITS, traps=[])
_ROUNDED = Context(prec=15, traps=[])
_NUMBER = re.compile(rf"-?[0-9]{{1,{_DIGITS}}}(\.[0-9]{{1,{_DIGITS}}})?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_TIME = re.compile(r"[0-9]{1,2}(:[0-9]{2}){1,2}")
_DURATION = re.compile(
    r"(-?)P(?=.)(?:#Y)?(?:#M)?(?:#D)?(?:T(?=.)(?:#H)?(?:#M)?(?:#S)?)?".replace("#", "([0-9]{1,12})")
)


@attrs.frozen
class Duration:
    """A length of time. Months are counted apart, as their days vary. Both parts have one sign."""

    months: int = 0
    seconds: int = 0


Point = Decimal | date | time | Duration


@attrs.frozen
class Interval:
    """The points from `start` to `end`, both included. One end may be `None`, for no bound."""

    start: Point | None
    end: Point | None


Value = Point | Interval
OrderedType = Literal["number", "date", "time", "duration"]
_Day = TypeVar("_Day", bound=date)


def number(amount: Decimal | float) -> Decimal | None:
    """A number as a value, if it is finite and within the limit. A float keeps 15 digits."""
    exact = _ROUNDED.create_decimal(amount) if isinstance(amount, float) else Decimal(amount)
    if not exact.is_finite():
        return None
    exact = _EXACT.normalize(_EXACT.quantize(exact, Decimal(f"1e-{_DIGITS}")))
    return (exact or Decimal(0)) if exact.is_finite() and exact.adjusted() < _DIGITS else None


def duration(months: int | Decimal, seconds: int | Decimal) -> Duration | None:
    """A duration to the nearest second, if its months are whole and its parts have one sign."""
    if months != int(months) or months * seconds < 0:
        return None
    made = Duration(int(months), round(seconds))
    return made if abs(int(magnitude(made))) < 10_000 * 12 * _MEAN_MONTH else None


def interval(start: Point | None, end: Point | None) -> Value | None:
    """The points between two ends of one type and in order. Equal ends give that one point."""
    if start is None or end is None:
        return None if start is end else Interval(start, end)
    if not compare(start, "<=", end):
        return None
    return start if start == end else Interval(start, end)


def _parse_point(text: str) -> Point | None:
    with suppress(ValueError):
        if _NUMBER.fullmatch(text):
            return number(Decimal(text))
        if _DATE.fullmatch(text):
            return date.fromisoformat(text)
        if _TIME.fullmatch(text):
            return time.fromisoformat(text if text[2] == ":" else f"0{text}")
    if match := _DURATION.fullmatch(text):
        years, months, days, hours, minutes, seconds = (
            int(match[1] + (part or "0")) for part in match.groups()[1:]
        )
        return duration(12 * years + months, DAY * days + 3600 * hours + 60 * minutes + seconds)
    return None


@lru_cache(limits.MEMO_ENTRIES)
def parse(text: str) -> Value | None:
    """The value that a text spells as `spell` would, give or take zeros, or else `None`."""
    if "/" not in text:
        return _parse_point(text)
    texts = text.split("/", 1)
    ends = [_parse_point(part) for part in texts]
    if any(point is None and part != OPEN_END for point, part in zip(ends, texts, strict=True)):
        return None
    return interval(*ends)


def _spell_duration(length: Duration) -> str:
    years, months = divmod(abs(length.months), 12)
    days, rest = divmod(abs(length.seconds), DAY)
    calendar, clock = (
        "".join(f"{count}{unit}" for count, unit in zip(counts, units, strict=True) if count)
        for counts, units in (
            ((years, months, days), "YMD"),
            ((rest // 3600, rest // 60 % 60, rest % 60), "HMS"),
        )
    )
    sign = "-" if magnitude(length) < 0 else ""
    return f"{sign}P{calendar}{clock and 'T'}{clock}" if calendar or clock else "PT0S"


def spell(value: Value) -> str:
    """The one spelling: `0.5`, `2027-03-09`, `15:30`, `PT1H30M`, `14:00/16:00` or `../50`."""
    match value:
        case Decimal():
            return f"{_EXACT.normalize(value) or Decimal(0):f}"
        case date():
            return value.isoformat()
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case Duration():
            return _spell_duration(value)
        case Interval():
            return "/".join(OPEN_END if p is None else spell(p) for p in (value.start, value.end))


def type_of(value: Value) -> OrderedType:
    """The type of a point, or of an interval's ends."""
    match value:
        case Decimal():
            return "number"
        case date():
            return "date"
        case time():
            return "time"
        case Duration():
            return "duration"
        case Interval():
            return next(type_of(p) for p in (value.start, value.end) if p is not None)


def magnitude(point: Point) -> Decimal | int:
    """What sorts points of one type: a number itself, a date's ordinal, or seconds."""
    match point:
        case Decimal():
            return point
        case date():
            return point.toordinal()
        case time():
            return 3600 * point.hour + 60 * point.minute + point.second
        case Duration():
            return point.months * _MEAN_MONTH + point.seconds


def start(value: Value) -> Point | None:
    """An interval's first point, if it has one. A point is its own start."""
    return value.start if isinstance(value, Interval) else value


def end(value: Value) -> Point | None:
    """An interval's last point, if it has one. A point is its own end."""
    return value.end if isinstance(value, Interval) else value


def extent(value: Value) -> tuple[Decimal | float, Decimal | float]:
    """The magnitudes of a value's start and end. An open end is infinite."""
    first, last = start(value), end(value)
    return (
        float("-inf") if first is None else magnitude(first),
        float("inf") if last is None else magnitude(last),
    )


def compare(left: Value, operator: str, right: Value) -> bool | None:
    """Whether `<`, `<=`, `>` or `>=` holds between all their points. `None` if the types differ."""
    if type_of(left) != type_of(right):
        return None
    lower, upper = (left, right) if operator.startswith("<") else (right, left)
    below, above = extent(lower)[1], extent(upper)[0]
    return below <= above if operator.endswith("=") else below < above


def within(inner: Value, outer: Value) -> bool:
    """Whether every point of `inner` is one of `outer`."""
    (first, last), (low, high) = extent(inner), extent(outer)
    return type_of(inner) == type_of(outer) and low <= first and last <= high


def overlaps(left: Value, right: Value) -> bool:
    """Whether they have a point in common."""
    (first, last), (low, high) = extent(left), extent(right)
    return type_of(left) == type_of(right) and first <= high and low <= last


def after(moment: _Day, length: Duration) -> _Day | None:
    """A date, or a date and time, moved. A month after the 31st is the next month's last day."""
    try:
        if length.months:
            from dateutil.relativedelta import relativedelta

            moment += relativedelta(months=length.months)
        return moment + timedelta(seconds=length.seconds)
    except (OverflowError, ValueError):
        return None


def _add_points(left: Point, right: Point) -> Point | None:
    match left, right:
        case Decimal(), Decimal():
            return number(_EXACT.add(left, right))
        case Duration(), Duration():
            return duration(left.months + right.months, left.seconds + right.seconds)
        case Duration(), date() | time():
            return _add_points(right, left)
        case date(), Duration() if right.seconds % DAY == 0:
            return after(left, right)
        case time(), Duration() if not right.months:
            seconds = int(magnitude(left)) + right.seconds
            return (datetime.min + timedelta(0, seconds)).time() if 0 <= seconds < DAY else None
    return None


def add(left: Value, right: Value) -> Value | None:
    """The sum of two numbers, or of a duration and a date, time or duration. An interval shifts."""
    if isinstance(right, Interval):
        return None if isinstance(left, Interval) else add(right, left)
    if not isinstance(left, Interval):
        return _add_points(left, right)
    ends = left.start, left.end
    moved = [None if point is None else _add_points(point, right) for point in ends]
    return interval(*moved) if moved.count(None) == ends.count(None) else None


def subtract(left: Value, right: Value) -> Value | None:
    """The reverse of `add`. Two dates or two times give the duration from `right` to `left`."""
    match left, right:
        case date(), date():
            return Duration(seconds=(left - right).days * DAY)
        case time(), time():
            return Duration(seconds=int(magnitude(left) - magnitude(right)))
        case _, Decimal():
            return add(left, right.copy_negate())
        case _, Duration():
            return add(left, Duration(-right.months, -right.seconds))
    return None


def multiply(left: Value, right: Value) -> Value | None:
    """The product of a number and a number or duration."""
    match left, right:
        case Decimal(), Decimal():
            return number(_EXACT.multiply(left, right))
        case Duration(), Decimal():
            return duration(left.months * right, left.seconds * right)
        case Decimal(), Duration():
            return multiply(right, left)
    return None


def divide(left: Value, right: Value) -> Value | None:
    """A number or duration over a number, or a duration over another, to 15 digits."""
    match left, right:
        case Decimal(), Decimal():
            return number(_ROUNDED.divide(left, right))
        case Duration(), Decimal() if right:
            return duration(left.months / right, left.seconds / right)
        case Duration(0, _), Duration(0, _):
            return divide(Decimal(left.seconds), Decimal(right.seconds))
        case Duration(_, 0), Duration(_, 0):
            return divide(Decimal(left.months), Decimal(right.months))
    return None


def length(value: Value) -> Value | None:
    """A value's end less its start, if it has both."""
    first, last = start(value), end(value)
    return None if first is None or last is None else subtract(last, first)


def weekday(value: Value) -> str | None:
    """A date's day of the week, as one of `WEEKDAYS`."""
    return WEEKDAYS[value.weekday()] if isinstance(value, date) else None


def parse_now(text: str) -> datetime | None:
    """An ISO date and time as the clock on the user's wall shows it: an offset is dropped."""
    try:
        return datetime.fromisoformat(text.strip()).replace(tzinfo=None)
    except ValueError:
        return None
