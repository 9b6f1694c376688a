"""Reads the unambiguous ways in which a program or a sheet writes a value of each type.

Each parser takes folded text, and raises `InvalidValue` with the cause. Reading what people say,
such as "next Friday", is the phrase reader's work.
"""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from typing import Final

from rulekit.model import typed_values
from rulekit.model.typed_values import DAY, OPEN_END, Duration, Point, Value


class InvalidValue(ValueError):
    """A text is no value of a type. The message follows "it", as in "it is no date"."""


class TooShort(InvalidValue):
    """A code or phone number has only begun."""

    def __init__(self, piece: str) -> None:
        super().__init__("is too short")
        self.piece = piece


_STAMP = re.compile(r"(\d{4}-\d\d-\d\d)[t ](\d\d?:\d\d.*?) ?(?:[+-]\d\d:?\d\d)?")
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d\d?)\2(\d\d?)|(\d{4})()(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})")
_CLOCK = re.compile(
    r"t?(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|(?P<hours>h)|z|(?(second)[+-]\d\d:?\d\d))?"
)
_HOURS = re.compile(r"(\d\d?(?:[:.]\d\d)? ?(?:[ap]m)?) ?[-–] ?(\d\d?(?:[:.]\d\d)? ?(?:[ap]m)?)")
_NUMBER_FORMS = (
    re.compile(r"(?P<whole>\d*)(?:\.(?P<part>\d+))?(?P<power>e[+-]?\d\d?)?"),
    re.compile(r"(?P<whole>[1-9]\d{0,2}(?:[, '’]\d{3})+)(?:\.(?P<part>\d+))?"),
    re.compile(r"(?P<whole>\d+|[1-9]\d{0,2}(?:[. ]\d{3})+)(?:,(?P<part>\d+))?"),
)
_AMOUNT = r"(\d{1,12}(?:\.\d{1,12})?)"
_ISO_DURATION = re.compile(
    r"p(?=.)(?:#y)?(?:#m)?(?:#w)?(?:#d)?(?:t(?=.)(?:#h)?(?:#m)?(?:#s)?)?".replace("#", _AMOUNT)
)
_UNITS = "y|yrs?|years?", "mos?|months?", "w|wks?|weeks?", "d|days?", "h|hrs?|hours?"
_WORDED_DURATION = re.compile(
    "(?=.)"
    + "".join(
        rf"(?:{_AMOUNT} ?(?:{unit})(?:,? |(?=\d)|$))?"
        for unit in (*_UNITS, "m|mins?|minutes?", "s|secs?|seconds?")
    )
)
_STOPWATCH = re.compile(r"()()()()(\d{1,6}):([0-5]\d):([0-5]\d)")
_SEPARATORS = re.compile(r"[\s\-\u2010-\u2015]")
_SHAPES: Final[Mapping[str, Callable[[str], bool]]] = {
    "A": str.isalpha,
    "9": str.isdecimal,
    "X": str.isalnum,
}


def _number(text: str) -> Decimal:
    sign, digits = ("-", text[1:]) if text.startswith(("-", "−")) else ("", text.removeprefix("+"))
    for form in _NUMBER_FORMS:
        if (match := form.fullmatch(digits)) and (match["whole"] or match["part"]):
            whole, power = re.sub(r"\D", "", match["whole"]), match.groupdict().get("power")
            value = typed_values.number(Decimal(f"{sign}{whole}.{match['part'] or 0}{power or ''}"))
            if value is None:
                raise InvalidValue("has too many digits")
            return value
    raise InvalidValue("is no number, such as 12 or 0.5")


def _date_with_month_name(text: str) -> date:
    from dateutil import parser

    # A part that the text leaves out comes from the default, so the two results then differ.
    with suppress(ValueError, ArithmeticError):
        first, second = (
            parser.parse(text, default=default, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 15))
        )
        if first == second and f"{first.year}" in text:
            return first
    raise InvalidValue("is no date, such as 2027-03-09")


def _date(text: str) -> date:
    if stamp := _STAMP.fullmatch(text):
        _time(stamp[2])
        text = stamp[1]
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) for part in match.groups() if part and part.isdecimal())
    elif match := _YEAR_LAST.fullmatch(text):
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if match[2] != ".":  # With dots, the day comes first everywhere.
            if day != month and 0 < min(day, month) <= max(day, month) <= 12:
                raise InvalidValue("may have its day or its month first, unlike 2027-03-09")
            month, day = sorted((day, month))
    elif len(text) < 60 and re.search(r"jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec", text):
        return _date_with_month_name(text)
    else:
        raise InvalidValue("is no date, such as 2027-03-09")
    try:
        return date(year, month, day)
    except ValueError:
        raise InvalidValue("is not in the calendar") from None


def _time(text: str) -> time:
    if stamp := _STAMP.fullmatch(text):
        _date(stamp[1])
        text = stamp[2]
    match = _CLOCK.fullmatch(text)
    if match and (match["minute"] or match["half"] or match["hours"]):
        hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
        if match["half"] == "p" and 1 <= hour <= 12:
            hour = hour % 12 + 12
        elif match["half"] == "a" and hour <= 12:
            hour %= 12
        in_its_half = match["half"] in (None, "p" if hour >= 12 else "a")
        if in_its_half and hour < 24 and minute < 60 and second < 60:
            return time(hour, minute, second)
    raise InvalidValue("is no time from 00:00 to 23:59")


def _duration(text: str) -> Duration:
    for form in (_ISO_DURATION, _WORDED_DURATION, _STOPWATCH):
        if match := form.fullmatch(text):
            years, months, weeks, days, hours, minutes, seconds = (
                Decimal(part or 0) for part in match.groups()
            )
            seconds += DAY * (7 * weeks + days) + 3600 * hours + 60 * minutes
            if value := typed_values.duration(12 * years + months, seconds):
                return value
    raise InvalidValue("is no duration, such as PT45M or P3D")


POINT_PARSERS: Final[Mapping[str, Callable[[str], Point]]] = {
    "date": _date,
    "time": _time,
    "duration": _duration,
    "number": _number,
}
"""For each type that has an order."""


def read_ordered(type: str, text: str) -> Value:
    """A point of a type that has an order, or an interval such as `9:00/11:00` or `../50`."""
    read = POINT_PARSERS[type]
    if type == "time" and (hours := _HOURS.fullmatch(text)):
        text = f"{hours[1]}/{hours[2]}"
    if text.count("/") != 1:
        return read(text)
    ends = [part.strip() for part in text.split("/")]
    if type == "time" and ends[1].endswith("pm") and re.fullmatch(r"([1-9]|1[01])\D\d\d", ends[0]):
        raise InvalidValue("may start in the morning or the afternoon")
    value = typed_values.interval(*(None if part == OPEN_END else read(part) for part in ends))
    if value is None:
        raise InvalidValue("has no ends" if OPEN_END in ends else "ends before it starts")
    return value


def bare_code(text: str) -> str:
    """A code or a shape in capitals, with no spaces or dashes."""
    return _SEPARATORS.sub("", text).upper()


def is_shape(shape: str) -> bool:
    """Whether a text is made of `A` for a letter, `9` for a digit and `X` for either."""
    return bool(shape) and set(shape) <= _SHAPES.keys()


def read_code(text: str, shapes: tuple[str, ...]) -> str:
    """A code that has one of the shapes, if there are any."""
    code = bare_code(text)
    if not (code.isascii() and code.isalnum()):
        raise InvalidValue("is no code, which has only the letters A to Z and digits")
    begun = [s for s in shapes if all(_SHAPES[k](c) for k, c in zip(s, code, strict=False))]
    if not shapes or any(len(shape) == len(code) for shape in begun):
        return code
    if any(len(shape) > len(code) for shape in begun):
        raise TooShort(code)
    raise InvalidValue(f"does not have the shape {' or '.join(shapes)}")


def read_phone(text: str, region: str | None) -> str:
    """A phone number in E.164 form. It need not be in use, if it has the usual length."""
    text = _SEPARATORS.sub("", text.removeprefix("tel:"))
    if not re.fullmatch(r"\(?\+?[\d()./]*\d\)?", text):
        raise InvalidValue("is no phone number")
    digits = "+" * ("+" in text) + "".join(str(int(c)) for c in text if c.isdecimal())
    if not region and "+" not in digits:
        raise InvalidValue("has no country code, such as +44, and the slot has no region")
    import phonenumbers

    try:
        phone = phonenumbers.parse(digits, region)
    except phonenumbers.NumberParseException:
        if len(digits) <= 5:
            raise TooShort(digits) from None
        raise InvalidValue("is no phone number") from None
    if not phonenumbers.is_valid_number(phone):
        home = phonenumbers.region_code_for_country_code(phone.country_code or 0)
        example = phonenumbers.example_number_for_type(home, phonenumbers.PhoneNumberType.MOBILE)
        national = phonenumbers.national_significant_number
        if example and len(national(phone)) < len(national(example)):
            raise TooShort(digits)
        if not example or not phonenumbers.is_possible_number(phone):
            raise InvalidValue("is no phone number")
    return phonenumbers.format_number(phone, phonenumbers.PhoneNumberFormat.E164)


def read_email(text: str) -> str:
    """An address, in lower case."""
    address = text.removeprefix("mailto:")
    word = r"[\w!#$%&'*+/=?^`{|}~-]+"
    form = rf"{word}(\.{word})*@([\w-]+\.)+[\w-]{{2,}}"
    if len(address) > 254 or not re.fullmatch(form, address):
        raise InvalidValue("is no email address")
    return address


def national_digits(phone: str, region: str | None) -> str:
    """A phone number of this region as it is dialled there. Any other stays as it is."""
    import phonenumbers

    try:
        number = phonenumbers.parse(phone)
    except phonenumbers.NumberParseException:
        return phone
    if not region or number.country_code != phonenumbers.country_code_for_region(region):
        return phone
    national = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
    return "".join(filter(str.isdigit, national))
