"""Makes up values of a slot's type, within its bounds."""

import math
import string
from datetime import date, time
from decimal import Decimal
from random import Random

from rulekit.model import typed_values
from rulekit.model.ontology import Slot
from rulekit.model.typed_values import DAY, Duration, Point

_INTERVAL = 0.2
"""The chance of one, where the slot takes them."""
_QUARTER_HOUR = 900
_CHARACTERS = {"A": string.ascii_uppercase, "9": string.digits}
_CHARACTERS["X"] = _CHARACTERS["A"] + _CHARACTERS["9"]


def made_up_word(random: Random) -> str:
    """One that can be pronounced, and is nobody's name."""
    return "".join(random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(3))


def _grid(slot: Slot, today: date) -> tuple[Decimal, Decimal, Decimal]:
    """The least and greatest magnitude to draw, and the step between round ones."""
    low, high = (p if p is None else Decimal(typed_values.magnitude(p)) for p in slot.bounds(today))
    in_days = max(low or 0, high or 0) > DAY
    usual, span, step = {
        "date": (today.toordinal(), 60, 1),
        "time": (8 * 3600, 12 * 3600, _QUARTER_HOUR),
        "duration": (DAY, 13 * DAY, DAY) if in_days else (_QUARTER_HOUR, 7200, _QUARTER_HOUR),
        "number": (1, 99, 1),
    }[str(slot.value_type)]
    if low is None:
        low = Decimal(usual) if high is None or high > usual else high - span
    high = low + span if high is None else high
    most = {"date": date.max.toordinal(), "time": DAY - 1}.get(str(slot.type))
    if slot.value_type != "number":
        low, high = max(low, Decimal(slot.type == "date")), min(high, Decimal(most or high))
    fine = Decimal(step)
    while 0 < high - low < 3 * fine and (fine > 60 or (slot.type == "number" and not slot.numbers)):
        fine /= 10 if slot.type == "number" else 15
    return low, high, fine


def _point(random: Random, slot: Slot, today: date) -> Point:
    low, high, step = _grid(slot, today)
    first, last = math.ceil(low / step), math.floor(high / step)
    drawn = random.randint(first, last) * step if first <= last else low
    match slot.value_type:
        case "date":
            return date.fromordinal(int(drawn))
        case "time":
            return time(int(drawn) // 3600, int(drawn) // 60 % 60, int(drawn) % 60)
        case "duration":
            return Duration(seconds=int(drawn))
    return drawn


def made_up_interval(random: Random, slot: Slot, today: date) -> str | None:
    """At times, if the slot takes them: one with both ends, or with either."""
    if not slot.intervals or random.random() >= _INTERVAL:
        return None
    low, high = sorted((_point(random, slot, today) for _ in range(2)), key=typed_values.magnitude)
    value = typed_values.interval(*random.choice([(low, high), (low, None), (None, high)]))
    return None if value is None else slot.resolve(typed_values.spell(value), today)


def _phone(random: Random, region: str) -> str:
    """The library's example for the region, with other last digits."""
    import phonenumbers

    example = phonenumbers.example_number(region)
    assert example is not None
    whole = phonenumbers.format_number(example, phonenumbers.PhoneNumberFormat.E164)
    return f"{whole[:-2]}{random.randrange(100):02}"


def made_up_value(random: Random, slot: Slot, today: date) -> str | None:
    """One of a typed slot's, if its bounds leave any."""
    match slot.type:
        case "code":
            shape = random.choice(slot.shape or ("AA9999",))
            text = "".join(random.choice(_CHARACTERS[kind]) for kind in shape)
        case "phone":
            text = _phone(random, slot.region or "US")
        case "email":
            text = f"{made_up_word(random)}@example.org"
        case "name":
            text = f"{made_up_word(random)} {made_up_word(random)}".title()
        case _:
            text = typed_values.spell(_point(random, slot, today))
    return slot.resolve(text, today)
