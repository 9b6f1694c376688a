"""Works out which days the fields of a date may mean, seen from today."""

import calendar
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date, timedelta
from functools import partial
from itertools import islice
from typing import Final

from rulekit.model import typed_values
from rulekit.reading.typed.amounts import duration_of
from rulekit.reading.typed.chart import Stretch

Days = list[tuple[date, float]]
"""Each with a weight."""
Fields = Mapping[str, float]

_COMING, _PASSED, _AFTER_COMING = 0.85, 0.1, 0.02
"""The weights of the next, the last and the next but one of a day that recurs."""
_WEEK_LATER: Final = 0.004
"""A bare weekday hardly ever skips the coming one, unless it picks from dates on offer."""
_RECENT_DAYS: Final = 7
"""A day of the year that passed so lately is as likely meant as the one in a year."""
_WRONG_WEEKDAY: Final = 0.1
_YEARS_AHEAD: Final = 20
"""A year of two digits is at most so far ahead."""


def dates_of(stretch: Stretch, today: date | None) -> Days:
    """The days that a stretch may name. Without `today`, only a full date names one."""
    with suppress(ValueError, OverflowError):
        fields = stretch.fields
        if "yyyymmdd" in fields:
            digits = int(fields["yyyymmdd"])
            return [(date(digits // 10_000, digits // 100 % 100, digits % 100), 1)]
        if "days" in fields or "months" in fields:
            return _shifted(stretch, today)
        if fields.get("year", 0) >= 100 and fields.keys() & {"month", "easter"}:
            return _in_year(fields, int(fields["year"]))
        return _seen_from(fields, today) if today else []
    return []


def _shifted(stretch: Stretch, today: date | None) -> Days:
    """Reads "tomorrow", "two weeks after Easter", "Friday in a week" or "the Friday before it"."""
    base, length = stretch.parts.get("base"), duration_of(stretch.fields)
    found = []
    for day, weight in dates_of(base, today) if base else [(today, 1.0)] if today else []:
        if length and (moved := typed_values.after(day, length)):
            apart = stretch.fields.get("weekday", moved.weekday()) - moved.weekday()
            if step := stretch.fields.get("step"):  # Else the weekday is in the same week.
                apart %= 7 * step
            found.append((moved + timedelta(apart), weight))
    return found


def _seen_from(fields: Fields, today: date) -> Days:
    if not fields.keys() & {"day", "nth", "easter"}:
        return _weekdays(fields, today) if "weekday" in fields else []
    if "year" in fields or "year-step" in fields:
        year = _year(fields, today)
        if fields.keys() & {"month", "easter"}:
            return _in_year(fields, year)
        today = today if year == today.year else date(year, 1, 1)
    if fields.keys() & {"month", "easter"}:
        found = _recurring(partial(_in_years_time, fields, today), fields, today)
        recent = [(day, 1.0) for day, _ in found if 0 < (today - day).days <= _RECENT_DAYS]
        return [(day, weight * _weekday_fit(fields, day)) for day, weight in found + recent]
    in_months_time = partial(_in_months_time, fields, today)
    if "month-step" in fields:
        return [(day, 1) for day in [in_months_time(int(fields["month-step"]))] if day]
    found = _recurring(in_months_time, fields, today)
    if "weekday" not in fields or "day" not in fields:
        return found

    def on_weekday(months: int) -> date | None:
        day = in_months_time(months)
        return day if day and day.weekday() == fields["weekday"] else None

    mistaken = [(day, weight * _WRONG_WEEKDAY) for day, weight in found]
    # "Friday the 13th" may be months away, but the further, the likelier it is a mistake.
    fitting = _recurring(on_weekday, fields, today)
    return [
        (day, weight**0.5 / (1 + abs(day - today).days / 30)) for day, weight in fitting
    ] + mistaken


def _year(fields: Fields, today: date) -> int:
    year = int(fields.get("year", today.year + fields.get("year-step", 0)))
    latest = today.year + _YEARS_AHEAD
    return year if year >= 100 else latest - (latest - year) % 100


def _weekday_fit(fields: Fields, day: date) -> float:
    is_wrong = "day" in fields and fields.get("weekday", day.weekday()) != day.weekday()
    return _WRONG_WEEKDAY if is_wrong else 1


def _in_year(fields: Fields, year: int) -> Days:
    day = _day_in(fields, year, int(fields.get("month", 0)))
    return [(day, _weekday_fit(fields, day))] if day else []


def _in_years_time(fields: Fields, today: date, years: int) -> date | None:
    return _day_in(fields, today.year + years, int(fields.get("month", 0)))


def _in_months_time(fields: Fields, today: date, months: int) -> date | None:
    year, month = divmod(12 * today.year + today.month - 1 + months, 12)
    return _day_in(fields, year, month + 1)


def _day_in(fields: Fields, year: int, month: int) -> date | None:
    """The day that the fields pick in a month, if it has one. Below 1, they count from its end."""
    if "easter" in fields:
        from dateutil.easter import easter

        return easter(year) + timedelta(fields["easter"])
    first_weekday, length = calendar.monthrange(year, month)
    if "nth" in fields:
        days = range(1 + int(fields.get("weekday", 0) - first_weekday) % 7, length + 1, 7)
    else:
        days = range(1, length + 1)
    nth = int(fields.get("nth", fields.get("day", 0)))
    if not 0 < abs(nth) <= len(days):
        return None
    return date(year, month, days[nth - (nth > 0)]) + timedelta(fields.get("plus", 0))


def _recurring(occurrence: Callable[[int], date | None], fields: Fields, today: date) -> Days:
    """The nearest days of a series, whose `occurrence(0)` is in this month or year."""

    def series(direction: int) -> Iterator[date]:
        return filter(None, map(occurrence, range(0, 21 * direction, direction)))

    step = fields.get("step")
    coming = (day for day in series(1) if day > today or (day == today and not step))
    passed = (day for day in series(-1) if day < today)
    if step:
        return [(day, 1) for day in islice(coming if step > 0 else passed, 1)]
    ahead = zip(coming, (_COMING, _AFTER_COMING), strict=False)
    return [*ahead, *((day, _PASSED) for day in islice(passed, 1))]


def _weekdays(fields: Fields, today: date) -> Days:
    """Reads "Friday", "this Friday", "next Friday", or "Friday next week"."""
    this_week = today + timedelta(fields["weekday"] - today.weekday())
    passed, step = this_week < today, fields.get("step")
    # The weights of the weekday in other weeks, counted from this one.
    weeks: dict[float, float]
    if "week-step" in fields:
        weeks = {fields["week-step"]: 1}
    elif step is None and this_week == today:
        weeks = {1: 0.55, 0: 0.4, -1: 0.05}
    elif not step:
        coming, is_bare = int(passed), step is None
        weeks = {coming: _COMING, coming + 1: _WEEK_LATER * is_bare}
        weeks[coming - 1] = _PASSED * (is_bare or passed)
    elif step > 0:
        weeks = {1: 0.65, 0: 0.35} if this_week > today + timedelta(1) else {1: 1}
    else:
        weeks = {-1: 0.55, 0: 0.45} if passed else {-1: 1}
    return [(this_week + timedelta(weeks=week), p) for week, p in weeks.items() if p]


def periods_of(stretch: Stretch, today: date | None) -> list[tuple[date, date, float]]:
    """The first and last day of a week, month or year, or of its days `first` to `last`."""
    fields = stretch.fields
    found = []
    with suppress(ValueError, OverflowError):
        if today and "week-step" in fields:
            monday = today + timedelta(7 * fields["week-step"] - today.weekday())
            first, last = fields.get("first", 0), fields.get("last", 6)
            return [(monday + timedelta(first), monday + timedelta(last), 1)]
        if today and not fields.keys() & {"month", "month-step"}:
            year = _year(fields, today)
            return [(date(year, 1, 1), date(year, 12, 31), 1)]
        last_day = stretch._replace(fields={**fields, "day": fields.get("last", -1)})
        for day, weight in dates_of(last_day, today):
            found.append((day.replace(day=int(fields.get("first", 1))), day, weight))
    return found
