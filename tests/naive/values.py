"""Dates, times, durations of fixed length, and intervals, on the standard library's types.

A time is a `datetime` on one fixed day, and an interval a pair whose open ends are `None`.
"""

import operator
import re
from contextlib import suppress
from datetime import date, datetime, timedelta

DAY = date(2000, 1, 1)
DURATION = re.compile(r"(-?)P(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?")


def parse(text):
    """The value that a text spells, or `None`."""
    if isinstance(text, float) or re.fullmatch(r"-?\d+(\.\d+)?", text):
        return float(text)
    if "/" in text:
        return tuple(map(parse, text.split("/")))
    if re.fullmatch(r"\d\d:\d\d(:\d\d)?", text):
        return datetime.fromisoformat(f"{DAY}T{text}")
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(text)
    if found := DURATION.fullmatch(text):
        days, hours, minutes, seconds = (int(n or 0) for n in found.groups()[1:])
        length = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
        return -length if found[1] else length
    return None


def spell(value):
    match value:
        case float():
            return f"{value + 0:.15g}"
        case tuple():
            return "/".join(".." if point is None else spell(point) for point in value)
        case datetime():
            return f"{value:%H:%M:%S}".removesuffix(":00")
        case timedelta():
            days, rest = divmod(int(abs(value).total_seconds()), 86400)
            counts = zip((rest // 3600, rest // 60 % 60, rest % 60), "HMS", strict=True)
            clock = "".join(f"{n}{unit}" for n, unit in counts if n)
            text = f"P{f'{days}D' * bool(days)}{clock and 'T'}{clock}" if value else "PT0S"
            return "-" * (value < timedelta()) + text
    return str(value)


def ends(value):
    return value if isinstance(value, tuple) else (value, value)


def one_type(*values):
    types = {type(point) for value in values for point in ends(value) if point is not None}
    return None not in values and len(types) == 1


def holds(name, a, b):
    """Whether every point of `a` is so ordered against every point of `b`."""
    low, high = (ends(a)[1], ends(b)[0]) if name[0] == "<" else (ends(b)[1], ends(a)[0])
    return (
        one_type(a, b) and None not in (low, high) and (low < high or (low == high and "=" in name))
    )


def overlaps(a, b):
    return one_type(a, b) and not holds("<", a, b) and not holds(">", a, b)


def within(a, b):
    low, high = ends(b)
    above, below = low is None or holds(">=", a, low), high is None or holds("<=", a, high)
    return one_type(a, b) and above and below


def moved(operation, a, b):
    if isinstance(a, tuple):
        new = tuple(point and moved(operation, point, b) for point in a)
        return new if isinstance(b, timedelta) and new.count(None) == a.count(None) else None
    with suppress(TypeError):
        new = operation(a, b)
        if type(new) is date and (a if isinstance(a, timedelta) else b).seconds:
            return None
        return None if isinstance(new, datetime) and new.date() != DAY else new
    return None


def extreme(order, *values):
    return next((a for a in values if all(holds(order, a, b) for b in values)), None)


FUNCTIONS = {
    "+": lambda a, b: moved(operator.add, *((b, a) if isinstance(b, tuple) else (a, b))),
    "-": lambda a, b: moved(operator.sub, a, b),
    "*": lambda a, b: a * b if {type(a), type(b)} == {timedelta, float} else None,
    "min": lambda *values: extreme("<=", *values),
    "max": lambda *values: extreme(">=", *values),
    "start": lambda a: ends(a)[0],
    "end": lambda a: ends(a)[1],
    "length": lambda a: None if None in ends(a) else ends(a)[1] - ends(a)[0],
    "interval": lambda a, b: (
        (a, b) if holds("<", a, b) and tuple not in map(type, (a, b)) else None
    ),
    "weekday": lambda a: f"{a:%A}".lower() if type(a) is date else None,
}


def sliced(text, first, last):
    first, last = float(first), float(last)
    fits = first.is_integer() and last.is_integer() and 1 <= first <= last + 1 <= len(text) + 1
    return text[int(first) - 1 : int(last)] if fits else None


ON_TEXTS = {"join": lambda *texts: "".join(texts), "size": lambda a: float(len(a)), "slice": sliced}
