"""Spellings are idempotent, and arithmetic agrees with the standard library's."""

import calendar
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulekit import Ontology, Slot
from rulekit.formats.ontologies.ontology_yaml import ontology_of
from rulekit.formats.ontologies.yaml_writing import ontology_text
from rulekit.formats.plain.yaml_text import parse_yaml
from rulekit.model import typed_values as tv
from rulekit.model.slot import TYPES
from rulekit.model.typed_values import DAY, Duration, parse, spell

MONTH_ENDS = st.builds(
    lambda year, month, back: date(year, month, 1) - timedelta(back),
    st.sampled_from([1900, 2000, 2027, 2028, 2100]),
    st.integers(1, 12),
    st.integers(0, 4),
)
POINTS = {
    "date": MONTH_ENDS | st.dates(),
    "time": st.times().map(lambda time: time.replace(microsecond=0, fold=0)),
    "duration": st.builds(Duration, st.integers(0, 30), st.integers(0, 400 * DAY)),
    "number": st.decimals(-(10**12), 10**12, places=6),
}


@st.composite
def bounded_slots(draw):
    """A slot, and three points in order, of which the last two are its bounds."""
    type = draw(st.sampled_from(list(POINTS)))
    points = draw(st.lists(POINTS[type], min_size=3, max_size=3, unique_by=tv.magnitude))
    below, low, high = map(spell, sorted(points, key=tv.magnitude))
    slot = Slot("s", type=type, min=low, max=high, default=high, intervals=draw(st.booleans()))
    return slot, below, low, high


@given(bounded_slots())
def test_a_typed_slot_keeps_its_spellings_and_its_bounds(drawn):
    slot, below, low, high = drawn
    assert [slot.resolve(text) for text in (below, low, high)] == [None, low, high]
    for text in (f"{below}/{high}", f"../{low}", f"{high}/.."):
        assert spell(parse(text)) == text
        assert slot.resolve(text) == (text if slot.intervals else None)
    assert slot.resolve(f"../{below}") is slot.resolve(f"{high}/{low}") is None
    assert ontology_of(parse_yaml(ontology_text(Ontology([slot])), "o")) == Ontology([slot])


PARTS = "2027", "03", "12", "415", "5550132", "..", "pm", "may", "a@b.org", *"90-/:.,+PTHMdeßİ٣² "


@given(st.lists(st.sampled_from(PARTS), max_size=7).map("".join) | st.text(max_size=12))
def test_any_text_gets_a_reason_or_a_spelling_that_stays(text):
    for type in TYPES:
        region = "US" if type == "phone" else None
        slot = Slot("s", type=type, intervals=type in POINTS, region=region)
        value = slot.resolve(text)
        assert slot.why_invalid(text) if value is None else slot.resolve(value) == value


@given(MONTH_ENDS, st.integers(-1500, 1500), st.integers(-50, 50))
def test_dates_move_as_the_calendar_has_it(day, days, months):
    moved = day + timedelta(days)
    assert tv.add(day, Duration(0, days * DAY)) == moved
    assert tv.subtract(day, tv.subtract(day, moved)) == moved
    assert tv.weekday(moved) == moved.strftime("%A").lower()
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    last = calendar.monthrange(year, month + 1)[1]
    assert tv.add(Duration(months), day) == date(year, month + 1, min(day.day, last))


@given(POINTS["time"], st.integers(-DAY, DAY))
def test_a_time_moves_within_its_day(time, seconds):
    day = date(2027, 3, 9)
    moved = datetime.combine(day, time) + timedelta(seconds=seconds)
    assert tv.add(time, Duration(0, seconds)) == (moved.time() if moved.date() == day else None)


@given(POINTS["number"], POINTS["number"])
def test_numbers_add_and_multiply_exactly(a, b):
    assert Fraction(spell(tv.subtract(a, b))) == Fraction(a) - Fraction(b)
    assert Fraction(spell(tv.multiply(a, b))) == Fraction(a) * Fraction(b)


@pytest.mark.parametrize(
    ("operation", "operands", "result"),
    [
        (tv.add, "0.1 0.2", "0.3"),
        (tv.add, f"{'9' * 30} 1", None),
        (tv.add, "9999-12-31 P1D", None),
        (tv.add, "2027-03-09 PT1H", None),
        (tv.add, "2027-03-09 1", None),
        (tv.add, "14:00/.. PT30M", "14:30/.."),
        (tv.add, "14:00/23:45 PT30M", None),
        (tv.add, "PT45M PT45M", "PT1H30M"),
        (tv.subtract, "P1M P1D", None),
        (tv.subtract, "09:00 10:30", "-PT1H30M"),
        (tv.subtract, "2028-03-01 2028-02-01", "P29D"),
        (tv.multiply, "1.5 PT1H", "PT1H30M"),
        (tv.multiply, "P1M 0.5", None),
        (tv.divide, "1 3", "0.333333333333333"),
        (tv.divide, "1 0", None),
        (tv.divide, "P3D P1D", "3"),
        (tv.divide, "P1M P1D", None),
        (tv.length, "14:00/16:00", "PT2H"),
        (tv.length, "../50", None),
    ],
)
def test_arithmetic(operation, operands, result):
    value = operation(*map(parse, operands.split()))
    assert (value if value is None else spell(value)) == result


def test_order():
    nine, morning, later = map(parse, ("9:00", "09:00/12:00", "12:00/.."))
    assert [tv.compare(morning, operator, later) for operator in ("<", "<=", ">")] == [0, 1, 0]
    assert tv.compare(nine, "<", Decimal(10)) is None
    assert tv.compare(parse("P1M"), ">", parse("P29D"))
    assert tv.within(nine, morning) and not tv.within(morning, later)
    assert tv.overlaps(morning, later) and not tv.overlaps(nine, later)


def test_now_is_the_clock_on_the_users_wall():
    assert tv.parse_now("2027-03-04T23:30:00-08:00") == datetime(2027, 3, 4, 23, 30)
    assert tv.parse_now("Thursday") is None
