"""Typed values from words. Each sentence was written for this file. Today is a Thursday."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulekit import RulekitError, Slot, limits
from rulekit.model import typed_values
from rulekit.reading.tokens import tokens_of
from rulekit.reading.typed.finder import finder_of
from rulekit.reading.typed.narrowing import narrow

NOW = datetime(2027, 3, 4, 10)
DATE, TIME, DURATION, NUMBER = (
    Slot(type, type=type, intervals=True) for type in ("date", "time", "duration", "number")
)
PEOPLE = Slot("people", numbers=range(1, 41))
CODE = Slot("reference", type="code", shape="AA9999")
PHONE = Slot("phone", type="phone", region="US")
EMAIL, NAME = Slot("email", type="email"), Slot("name", type="name")


def read(text, slot, language="en", *, asked=True, now=NOW):
    """The longest mention that the slot takes with a score over a half."""
    mentions = finder_of(language).mentions(tokens_of(text), now, [slot.value_type])
    narrowed = filter(None, (narrow(mention, slot, now) for mention in mentions))
    likely = (m for m in narrowed if (m.cued_score if asked else m.score) > 0.5)
    return max(likely, key=lambda mention: mention.end - mention.start, default=None)


def best(*arguments, **options):
    mention = read(*arguments, **options)
    return mention and mention.values[0][0]


def cases(slot, language, table):
    rows = (row.strip().split(" = ") for row in table.strip().replace("\n", ";").split(";"))
    return [pytest.param(slot, language, *row, id=row[0]) for row in rows]


PLAIN = [
    *cases(DATE, "en", """
        the day after tomorrow = 2027-03-06; on sat = 2027-03-06; tomorow = 2027-03-05
        Tuesday = 2027-03-09; next Saturday = 2027-03-13; last Friday = 2027-02-26
        a week on friday = 2027-03-12; Monday next week = 2027-03-08; in a fortnight = 2027-03-18
        on the 3rd = 2027-04-03; Friday the 13th = 2027-08-13; may twenty first = 2027-05-21
        the second of june nineteen eighty five = 1985-06-02; 6/2/85 = 1985-06-02
        25/12/27 = 2027-12-25; 3.11.2027 = 2027-11-03; Sat, 9 Oct. 2027 = 2027-10-09
        feb 29 = 2028-02-29; the 1st of next month = 2027-04-01; 3 days ago = 2027-03-01
        the last Friday in April = 2027-04-30; good friday = 2027-03-26; black friday = 2027-11-26
        ten days before christmas = 2027-12-15; march 10 10 am = 2027-03-10; tonight = 2027-03-04
        the Friday after Easter = 2027-04-02; the Monday before Christmas = 2027-12-20
        next weekend = 2027-03-13/2027-03-14; in June = 2027-06-01/2027-06-30
        May 3-5 = 2027-05-03/2027-05-05; from the 28th to the 2nd of May = 2027-04-28/2027-05-02
        wednesday to friday = 2027-03-10/2027-03-12; after the 15th = 2027-03-16/..
        for 3 nights from friday = 2027-03-05/..; on the 31st of June = 2027-06-31
    """),
    *cases(TIME, "en", """
        7:05pm = 19:05; at 19.30 = 19:30; 1130am = 11:30; 12:15 a.m. = 00:15; noon = 12:00
        six oh five in the morning = 06:05; quarter to 3 = 14:45; twenty past ten at night = 22:20
        half five = 17:30; oh eight hundred = 08:00; 3ish = 15:00; 12 midnight = 00:00
        tomorrow morning at 5 = 05:00; dinner at 9 = 21:00; 9 or 10 pm = 22:00
        in an hour and a half = 11:30; march 10 10 am = 10:00; in the afternoon = 12:00/18:00
        after 2 = 14:00/..; until midnight = ../23:59; between 11 and 1 = 11:00/13:00
        19.00hrs = 19:00; from 9 to 5 = 09:00/17:00; 7-8pm = 19:00/20:00
    """),
    *cases(DURATION, "en", """
        an hour and a quarter = PT1H15M; 1.5 hours = PT1H30M; a 20-minute walk = PT20M
        three nights = P3D; a couple of weeks = P14D; half a year = P6M
        5 to 10 minutes = PT5M/PT10M; at least 2 hours = PT2H/..
    """),
    *cases(PEOPLE, "en", """
        me and my husband = 2; 2 adults and 3 kids = 5; my wife, our twins and me = 4
        just me = 1; I'm coming with two others = 3
    """),
    *cases(PHONE, "en", """
        ring +1 (415) 555-0132 = +14155550132
        four one five, double five five, oh one three two = +14155550132
    """),
    *cases(CODE, "en", """
        q as in queen, x, four seven one oh = QX4710; it's a qx-4710 = QX4710
        oscar tango forty seven ten = OT4710; QX4710, 2 people = QX4710; oh b 4710 = OB4710
    """),
    *cases(EMAIL, "en", """
        write to Jo.Li@example.org. = jo.li@example.org
        it's jo dot li seven at hot mail dot co dot uk thanks = jo.li7@hotmail.co.uk
    """),
    *cases(DATE, "de", """
        übermorgen = 2027-03-06; am dritten Mai = 2027-05-03; am 3.5. = 2027-05-03
        Montag, den 8. März = 2027-03-08; Freitag in einer Woche = 2027-03-12
        heute morgen = 2027-03-04; vom 3. bis 5. Mai = 2027-05-03/2027-05-05
        Pfingstmontag = 2027-05-17
    """),
    *cases(TIME, "de", """
        um halb drei = 14:30; dreiviertel vier = 15:45; fünf vor halb sechs = 17:25
        19 Uhr 30 = 19:30; morgen früh um 6 = 06:00; Freitagabend um 9 = 21:00
        in einer halben Stunde = 10:30; zwischen 3 und 5 Uhr = 15:00/17:00
    """),
    *cases(DURATION, "de", "anderthalb Stunden = PT1H30M; drei Nächte = P3D"),
    *cases(PEOPLE, "de", "wir sind zu viert = 4; zwei Erwachsene und ein Kind = 3"),
    *cases(CODE, "de", "Anton Berta vier sieben eins zwo = AB4712"),
    *cases(DATE, "it", """
        dopodomani = 2027-03-06; l'otto marzo = 2027-03-08; il primo di aprile = 2027-04-01
        3/5/2027 = 2027-05-03; tra due settimane = 2027-03-18; ferragosto = 2027-08-15
        dall'8 al 10 maggio = 2027-05-08/2027-05-10; sabato 4 persone = 2027-03-06
    """),
    *cases(TIME, "it", """
        alle tre e un quarto = 15:15; all'una e mezza = 13:30; le sei meno dieci = 17:50
        stasera alle 9 = 21:00; ore 20.30 = 20:30; fra mezz'ora = 10:30; dopo le due = 14:00/..
    """),
    *cases(DURATION, "it", "un quarto d'ora = PT15M; due ore e mezza = PT2H30M"),
    *cases(PEOPLE, "it", "siamo in quattro = 4; io e mia moglie = 2"),
    *cases(EMAIL, "it", "ugo punto neri chiocciola posta punto it = ugo.neri@posta.it"),
]  # fmt: skip

ONLY_WHEN_ASKED = [
    *cases(NUMBER, "en", """
        a hundred and five = 105; 1,200.50 = 1200.5; three point five = 3.5; -5 = -5; 2k = 2000
        a couple = 2; half a dozen = 6; under $50 = ../50; between 3 and 5 = 3/5
        4 stars or more = 4/..; 2.8kg = 2.8; under 5ft = ../5; the 4th floor = 4; Eleventh = 11
    """),
    *cases(NUMBER, "de", "dreiundzwanzig = 23; 1.200,50 = 1200.5; für 4. = 4"),
    *cases(NUMBER, "it", "ventitré = 23; meno di 50 euro = ../50; una persona = 1"),
    *cases(TIME, "en", "three = 15:00; 1415 = 14:15; 6.45 = 18:45"),
    *cases(DURATION, "en", "45 = PT45M; maybe two = PT2H"),
    *cases(DATE, "en", "the second = 2027-04-02; wed = 2027-03-10"),
    *cases(NAME, "en", """
        yeah it's Tom Okafor = Tom Okafor; uh will okafor thanks = will okafor; Harding = Harding
        Dr. J. O'Brien-Lund = J. O'Brien-Lund; maria de la cruz speaking = maria de la cruz
        Smith, that's S M Y T H = Smyth; l e double n o x = Lennox; April Patel = April Patel
        my first name is Ann and my surname is Ito = Ann Ito; 田中太郎 = 田中太郎
        i think we booked for ines okafor last week = ines okafor
    """),
    *cases(NAME, "de", "Herr von der Heide = von der Heide"),
    *cases(NAME, "it", "sono Ugo D'Angelo = Ugo D'Angelo"),
]  # fmt: skip


@pytest.mark.parametrize(("slot", "language", "text", "value"), PLAIN)
def test_a_plain_value_needs_no_cue(slot, language, text, value):
    assert best(text, slot, language, asked=False) == value


@pytest.mark.parametrize(("slot", "language", "text", "value"), ONLY_WHEN_ASKED)
def test_a_bare_value_needs_one(slot, language, text, value):
    assert best(text, slot, language) == value
    assert best(text, slot, language, asked=False) is None


@pytest.mark.parametrize(
    ("language", "text"),
    [
        *(("en", text) for text in (
            "may I", "one second", "the second one", "a second opinion", "march on", "we sat down",
            "good morning", "have a nice day", "wait a minute", "open 24/7", "at one of them",
            "first of all", "merry christmas", "how are you today",
        )),
        *(("de", text) for text in ("guten Morgen", "einen Moment", "rund um die Uhr")),
        *(("it", text) for text in ("secondo me", "grazie mille", "sei sicuro", "buona sera")),
    ],
)  # fmt: skip
def test_small_talk_names_nothing_even_when_asked(language, text):
    assert [best(text, slot, language) for slot in (DATE, TIME, DURATION, NUMBER)] == [None] * 4


@pytest.mark.parametrize(
    "text",
    [
        "why do you need that?",
        "will you repeat it",
        "do you have teff",
        "August 7th",
        "is there hatha yoga on Monday",
        "Good Morning",
    ],
)
def test_a_question_or_greeting_is_no_name(text):
    assert best(text, NAME) is None


def test_a_name_after_a_cue_ends_where_other_words_begin():
    name = finder_of("en").name_at(tokens_of("it is under tom okafor for friday"), 3)
    assert (name.end, name.values) == (5, (("tom okafor", 1),))


@pytest.mark.parametrize("text", ["at 7 pm", "nine thirty", "on 23.11.2027", "May 5", "19:30"])
def test_the_numbers_of_a_time_or_date_are_no_numbers(text):
    assert best(text, NUMBER) is None


def test_a_counted_noun_keeps_its_number():
    assert (best("at 7 people", TIME), best("at 7 people", PEOPLE)) == (None, "7")


def test_ordinals():
    mentions = finder_of("en").mentions(tokens_of("the 2nd one or the last"), NOW, ["ordinal"])
    assert {mention.values for mention in mentions} == {(("2", 1),), (("last", 1),)}


def test_doubt_is_shared_out():
    assert dict(read("at seven", TIME).values) == pytest.approx({"19:00": 0.65, "07:00": 0.35})
    in_order = {"2028-05-06": 0.7, "2028-06-05": 0.3}
    assert dict(read("5/6/2028", DATE).values) == pytest.approx(in_order)


def test_bounds_choose_among_the_values():
    hours = Slot("time", type="time", min="08:00", max="18:00", intervals=True)
    assert read("at 9", hours).values == (("09:00", 1),)
    assert read("after 2", hours).values == (("14:00/..", 1),)
    assert best("March 1", Slot("day", type="date", min="today")) == "2028-03-01"
    assert best("Tuesday", Slot("day", type="date", max="today")) == "2027-03-02"


def test_a_value_out_of_bounds_comes_through():
    assert best("9 pm", Slot("time", type="time", max="18:00")) == "21:00"
    assert best("yesterday", Slot("day", type="date", min="today")) == "2027-03-03"
    assert best("fifty", PEOPLE) == "50"
    assert best("q x four seven one oh nine", CODE) == "QX47109"


@pytest.mark.parametrize(
    ("text", "type", "value"),
    [
        ("after 2", "time", "14:00"),
        ("before midnight", "time", "00:00"),
        ("between 3 and 5", "time", "15:00"),
        ("in the morning", "time", None),
        ("after the 15th", "date", "2027-03-15"),
        ("next week", "date", None),
    ],
)
def test_a_slot_without_intervals_takes_the_bound_or_nothing(text, type, value):
    assert best(text, Slot(type, type=type)) == value


def test_an_interval_settles_the_dates_inside_it():
    mentions = finder_of("en").mentions(tokens_of("from the 3rd to the 5th of May"), NOW, ["date"])
    assert {"2027-05-03", "2027-05-05"} <= {mention.values[0][0] for mention in mentions}


def test_moving_from_one_day_to_another_is_no_interval():
    assert best("move it from the 10th to the 8th", DATE) in ("2027-03-10", "2027-03-08")


@pytest.mark.parametrize("text", ["5 people and I need it today", "for 5 adults and I have a dog"])
def test_the_subject_of_a_new_clause_is_not_counted(text):
    assert best(text, PEOPLE) == "5"


def test_a_head_count_is_only_for_a_slot_of_people():
    assert best("me and my wife", Slot("rooms", numbers=range(9))) is None
    assert best("me and my wife", Slot("size", numbers=range(9), called=["guests"])) == "2"


def test_a_slot_of_adults_takes_only_a_count_of_adults():
    adults = Slot("adults", numbers=range(9))
    counts = [best(text, adults) for text in ("just me", "my wife and I", "me and my son")]
    assert counts == ["1", "2", None]


def test_a_unit_in_the_same_token_is_a_cue_for_a_slot_of_that_name():
    slots = Slot("memory", type="number", called=["GB"]), Slot("gift", type="number")
    assert [best("16GB, 5ft", slot, asked=False) for slot in slots] == ["16", None]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("out on May 28th, home on the 2nd", "2027-06-02"),
        ("May 12th, no, the 10th", "2027-05-10"),
        ("we come on May 12th and stay until the 19th", "2027-05-19"),
    ],
)
def test_a_bare_day_is_read_from_the_date_before_it(text, last):
    mentions = finder_of("en").mentions(tokens_of(text), NOW, ["date"])
    days = (narrow(m, Slot("day", type="date"), NOW) for m in mentions if m.start > 3)
    assert {day.values[0][0] for day in days} == {last}


def test_pieces():
    assert [read(text, CODE).piece for text in ("q x", "four seven", "QX4710")] == [1, 1, 0]
    assert read("four one five", PHONE).piece


def test_a_time_from_now_implies_its_date():
    mention = read("in two hours", TIME, now=datetime(2027, 3, 4, 23))
    assert (mention.values, mention.implied.values) == ((("01:00", 1),), (("2027-03-05", 1),))


def test_without_now_only_a_full_date_counts():
    found = [best(text, DATE, now=None) for text in ("tomorrow", "May 3", "May 3, 2030")]
    assert found == [None, None, "2030-05-03"]


def test_a_long_row_of_repeating_words_ends():
    assert best("double triple " * 700 + "five", PHONE) == "555"


def test_numbers_past_the_limit_are_not_read():
    tokens = tokens_of("7, " * (limits.TYPED_NUMBERS + 5))
    assert len(finder_of("en").mentions(tokens, NOW, ["number"])) == limits.TYPED_NUMBERS


WORDS = """
    0 1 07 12 24 31 99 1900 9999 99999999999999999999 3.5 3/4 2-3 7:30 0000-00-00 1st 5th ½ one
    twenty million half oh a the of to from between and at in on after before until next last ago
    pm past may feb friday week weekend years days hours tonight easter me my wife double x dot Tom
    - , . + / ' @ am um vom bis halb uhr mai jahren alle dal al tra e meno mezza anni
"""


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join),
    st.sampled_from(["en", "de", "it"]),
    st.sampled_from([NOW, None, datetime.min, datetime.max]),
)
def test_any_words_give_well_formed_mentions(text, language, now):
    tokens = tokens_of(text)
    for mention in finder_of(language).mentions(tokens, now):
        assert 0 <= mention.start < mention.end <= len(tokens)
        assert 0 <= mention.score <= mention.cued_score <= 1
        assert sum(share for _, share in mention.values) == pytest.approx(1)
        if mention.type in ("number", "time", "duration"):
            assert all(typed_values.spell(typed_values.parse(v)) == v for v, _ in mention.values)
        for slot in (DATE, Slot("at", type="time"), PEOPLE, CODE, PHONE, NAME):
            narrowed = narrow(mention, slot, now)
            assert narrowed is None or narrowed.values


def test_a_file_extends_a_language(tmp_path):
    (path := tmp_path / "mine.yaml").write_text("use: en\ngrammar: {holiday: payday => day=25}")
    assert best("two days before payday", DATE, path) == "2027-03-23"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("grammar:\n  date: |\n    x\n    $mnth", "bad-grammar", "mine.yaml:4: .*'mnth'"),
        ("grammar: {date: x => moon=1}", "bad-grammar", "no field 'moon'"),
        ("grammar: {date: x => month}", "bad-grammar", "expected a setting"),
        ("grammar: {date: x => score=2}", "bad-grammar", "from 0 to 1"),
        ("grammar: {date: '(x]'}", "bad-grammar", "brackets"),
        ("grammar: {date: '[x]'}", "bad-grammar", "no word"),
        ("grammar: {date: '" + "(a|b) " * 20 + "'}", "limit", "patterns"),
        ("use: mine.yaml", "limit", "'use'"),
        ("use: klingon", "unknown-language", "klingon"),
        ("numerals: xx", "unknown-language", "text2num"),
        ("words: {tiny: a}", "unknown-key", "tiny"),
        ("version: 2", "bad-version", "version 2"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, text, code, words):
    (path := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(RulekitError, match=words) as caught:
        finder_of(path)
    assert caught.value.diagnostics[0].code == code


def test_a_grammar_that_loops_or_leaves_out_fields_still_ends(tmp_path):
    kinds = [
        "number",
        "ordinal",
        "head-count",
        "date",
        "dates",
        "time",
        "times",
        "day-part",
        "duration",
        "durations",
    ]
    lines = "".join(f"  {kind}: $word | ${kind} | ${kind} ${kind} | $word:from\n" for kind in kinds)
    (path := tmp_path / "mine.yaml").write_text(f"grammar:\n{lines}")
    assert not finder_of(path).mentions(tokens_of("go " * 20), NOW, ["number", "time"])
