"""The spellings that a slot takes, and the settings that it refuses."""

import pickle
from datetime import date, time

import attrs
import pytest

from rulekit import Ontology, RulekitError, Slot, Table, Task
from rulekit.model.folding import fold

DATE, TIME, DURATION, NUMBER = (
    Slot("s", type=type, intervals=True) for type in ("date", "time", "duration", "number")
)
HOURS = Slot("s", type="time", min="8am", max=time(18), intervals=True)
CODE = Slot("s", type="code", shape=["AA-9999", "99X"])
PHONE = Slot("s", type="phone", region="us")
PARTY = Slot("s", ["many"], numbers=range(1, 7))
AIRPORT = Slot("s", ["heathrow", "gatwick"], shared_synonyms={"london": ["heathrow", "gatwick"]})

SPELLINGS = [
    (DATE, "2027-03-09", ["2027-3-9", "2027/03/09", "20270309", "9.3.2027", "9 March 2027"]),
    (DATE, "2027-03-09", ["2027-03-09T23:00:00.000-08:00", "Tuesday, March 9th, 2027"]),
    (DATE, "2027-03-25", ["25/03/2027", "3/25/2027"]),
    (DATE, "2027-03-09/..", ["2027-3-9 / .."]),
    (TIME, "09:05", ["9:05", "9.05", "9h05", "9:05 A.M.", "09:05:00", "９:０５"]),
    (TIME, "15:30", ["3:30 pm", "3:30PM", "2027-03-09T15:30:00.000-08:00", "15:30Z"]),
    (TIME, "00:00", ["12 am", "0:00"]),
    (TIME, "12:00", ["12pm", "12h", "12:00/12:00"]),
    (HOURS, "07:00/09:00", ["7am/9am", "7:00-09:00", "7 am – 9 am"]),
    (DURATION, "PT1H30M", ["PT90M", "pt1.5h", "90 min", "1h30m", "1 hour, 30 minutes", "1:30:00"]),
    (DURATION, "P14D", ["P2W", "2 weeks", "PT336H"]),
    (DURATION, "P1Y6M", ["18 months", "P1.5Y"]),
    (NUMBER, "1200.5", ["1,200.50", "1.200,5", "1 200,5", "+1200.5", "1.2005e3"]),
    (NUMBER, "1200", ["1,200", "01200.0"]),
    (NUMBER, "-0.5", ["-.5", "−0,5"]),
    (NUMBER, "0", ["-0", "0.00"]),
    (PARTY, "3", ["03", "3.0", "٣"]),
    (CODE, "QX4710", ["qx 4710", "Q-X 47 10"]),
    (PHONE, "+14155550132", ["(415) 555-0132", "1 415 555 0132", "tel:+1-415.555.0132"]),
    (PHONE, "+447700900123", ["+44 (0)7700 900123", "011 44 7700 900123"]),
    (Slot("s", type="email"), "ann@example.org", [" Ann@Example.ORG", "mailto:ann@example.org"]),
    (Slot("s", type="name"), "Maria de la Cruz", ["Maria  de la Cruz "]),
    (CODE, "dontcare", ["DontCare"]),
    (Slot("s", ["9:00", "asap"], type="time", synonyms={"early": "9:00"}), "09:00", ["Early"]),
    (Slot("s", ["İzmir"]), "İzmir", ["izmir", "IZMIR", "I\u0307zmir"]),
    (Slot("s", ["Łódź", "thai"]), "Łódź", ["lodz", "Lódz"]),
    (Slot("s", ["O'Brien"]), "O'Brien", ["o’brien"]),
    (Slot("s", ["thai"]), "thai", ["ＴＨＡＩ"]),
    (Slot("s", ["m²", "m2"]), "m2", ["M2"]),
    (Slot("s", ["pêche", "peche"]), "peche", ["Peche"]),
]


@pytest.mark.parametrize(("slot", "value", "others"), SPELLINGS)
def test_a_value_has_one_spelling(slot, value, others):
    assert {slot.resolve(text) for text in (value, *others)} == {value}
    assert slot.why_invalid(value) is None


@pytest.mark.parametrize(
    ("slot", "texts", "reason"),
    [
        (DATE, ["2027-02-31", "2027-02-29", "0000-01-01", "13/13/2027"], "not in the calendar"),
        (DATE, ["3/4/2027"], "day or its month first"),
        (DATE, ["March 9", "March 2027", "9 March 27", "tomorrow", "", "2027"], "no date"),
        (TIME, ["24:00", "9:60", "15", "15:30 am", "0 pm", "banana"], "no time"),
        (TIME, ["16:00/14:00"], "ends before it starts"),
        (TIME, ["2:00-4:00 pm"], "morning or the afternoon"),
        (TIME, ["../.."], "has no ends"),
        (HOURS, ["07:59", "../07:00"], "is before 08:00"),
        (HOURS, ["18:01", "19:00/.."], "is after 18:00"),
        (DURATION, ["P", "PT", "45", "1:30", "-P1D", "P0.5M", "P99999Y"], "no duration"),
        (NUMBER, ["nan", "inf", "1,2,3", ".", "1_000", "²"], "no number"),
        (NUMBER, ["9" * 5000, "1e99"], "too many digits"),
        (PARTY, ["2.5"], "not a whole number"),
        (PARTY, ["7"], "is above 6"),
        (PARTY, ["2/3"], "is an interval"),
        (CODE, ["QX47100", "Q4"], "shape AA9999 or 99X"),
        (PHONE, ["banana", "1800flowers", "415 555 0132 99"], "no phone number"),
        (Slot("s", type="phone"), ["415 555 0132"], "no country code"),
        (Slot("s", type="email"), ["ann@example", "a b@example.org"], "no email"),
        (Slot("s", type="name"), ["42", " "], "no name"),
        (Slot("s", ["pêche", "péché", "ano", "m²"]), ["peche", "año", "m2"], "not one of its"),
        (Slot("s", ["Café"], exact=True), ["café", "Cafe"], "not one of its"),
    ],
)
def test_an_invalid_value_has_a_reason(slot, texts, reason):
    for text in texts:
        assert slot.resolve(text) is None
        assert reason in slot.why_invalid(text)


def test_today_binds_only_when_it_is_known():
    day = Slot("day", type="date", min="Today")
    assert day.resolve("2027-03-01") == day.resolve("2027-03-01", date(2027, 3, 1)) == "2027-03-01"
    assert day.why_invalid("2027-03-01", date(2027, 3, 2)) == "is before 2027-03-02"


def test_pieces():
    assert [CODE.piece(text) for text in ("z t", "zt 55", "ZT5512", "z5")] == [
        *("ZT", "ZT55", None, None)
    ]
    texts = "4", "(415)", "555-0132", "+1 415", "415 555 0132", "banana"
    assert list(map(PHONE.piece, texts)) == ["4", "415", "5550132", "+1415", None, None]


def test_a_shared_synonym_has_several_meanings():
    slot = AIRPORT
    assert (slot.meanings("London"), slot.resolve("London")) == (("gatwick", "heathrow"), None)
    assert slot.why_invalid("london") == "may mean gatwick or heathrow"


@pytest.mark.parametrize("text", ["İİ̇", "ǰ", "ᾴ", "ẞ", "ｶﾞ", "a\xa0 b", "Cafe\u0301"])
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text) == fold(text.upper())


def test_a_table_takes_its_slots_spelling_and_adds_to_their_values():
    slots = [Slot("doctor", ["Patel"]), Slot("time", type="time", min="08:00")]
    rows = [["patel", "7 am", "x"], ["Okafor", "9:00/11:00", ""], ["OKAFOR", "", "X"]]
    ontology = Ontology(slots, tables={"staff": Table(["Doctor", "time", "note"], rows)})
    assert ontology.tables["staff"].columns == ("doctor", "time", "note")
    assert ontology.relations == {
        "staff": (("Patel", "07:00", "x"), ("Okafor", "09:00/11:00", ""), ("Okafor", "", "X"))
    }
    assert [slot.values for slot in ontology.slots.values()] == [("Patel", "Okafor"), ()]
    assert attrs.evolve(ontology) == pickle.loads(pickle.dumps(ontology)) == ontology
    other = Ontology(slots, tables={"staff": Table(["Doctor", "time", "note"], rows[::-1])})
    assert other.tables != ontology.tables and repr(other.tables) != repr(ontology.tables)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Slot("s", type="dat"), "did you mean 'date'"),
        (lambda: Slot("s", type="number", min=5, max=1), "less than its min"),
        (lambda: Slot("s", open=True, called="dr"), "a list of texts"),
        (lambda: Slot("s", open=True, phrases="to $value"), "a list of texts"),
        (lambda: Ontology([PARTY], tasks=[Task("book", ["day"])]), "needs 'day', which is no slot"),
        (lambda: Ontology([PARTY], tasks={"book": ["s"]}), "holds Tasks"),
        (lambda: Ontology([PARTY], tables={"t": [["s"]]}), "a table is a Table"),
        (lambda: Table(["a", "b"], [["x", 1]]), "is not 2 texts"),
        (lambda: Ontology([AIRPORT], tables={"t": Table(["s"], [["London"]])}), "may mean gatwick"),
        (lambda: Table(["a", "b"], ["xy"]), "a list of texts"),
    ],
)
def test_python_gets_the_errors_that_a_file_would(make, cause):
    with pytest.raises(RulekitError, match=cause):
        make()
