"""Turns as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulekit.diagnostics import RulekitError
from rulekit.language import notation
from rulekit.language.parser import parse
from rulekit.model.act import Act
from rulekit.model.turn import Hypothesis, Suggestion, Turn, Utterance
from tests.language.faults import HEAD
from tests.language.samples import WORDS

texts = st.text(max_size=4) | st.sampled_from([*WORDS, "-4", "12:30", "007", "a.b", "1e5"])
scores = st.floats(0, 1) | st.just(1.0)
acts = st.frozensets(
    st.builds(Act, texts, st.lists(st.tuples(texts, st.none() | texts), max_size=2)), max_size=2
)
reports = st.dictionaries(st.sampled_from(["entropy", "at"]), st.floats(-1e30, 1e30))
picks = st.lists(st.builds(Suggestion, texts, texts, scores, reports), max_size=2).map(tuple)
turns = st.builds(
    Turn,
    system=acts,
    user=st.lists(st.builds(Hypothesis, acts, scores), max_size=2),
    words=st.lists(st.builds(Utterance, texts, scores), max_size=2),
    context=st.dictionaries(texts, texts, max_size=2),
    suggestions=st.dictionaries(st.sampled_from(["words", "user"]), picks),
)


@given(turns)
def test_a_spelled_turn_reads_back(turn):
    assert notation.parse_turn(notation.spell_turn(turn)) == turn


def test_every_line_of_a_turn():
    assert notation.parse_turn(
        'system: request("price range"), hello()\n'
        "context: topic = food\n"
        "pretend words suggests food = thai at 0.5 with entropy = 0.3\n"
        "pretend other suggests nothing\n"
        'words: "say \\"no\\"" at .6 or "tie" at 0.4\n'
        "user: inform(code = 01223, people = 4) at 0.7 or nothing at 0.1"
    ) == Turn(
        system=[Act("request", {"price range": None}), Act("hello")],
        context={"topic": "food"},
        suggestions={"words": (Suggestion("food", "thai", 0.5, {"entropy": 0.3}),), "other": ()},
        words=[Utterance('say "no"', 0.6), Utterance("tie", 0.4)],
        user=[
            Hypothesis([Act("inform", {"code": "01223", "people": "4"})], 0.7),
            Hypothesis([], 0.1),
        ],
    )


def test_the_parts_of_a_turn_read_alone():
    assert notation.parse_acts("nothing") == frozenset()
    assert notation.parse_acts("nothing(), bye()") == {Act("nothing"), Act("bye")}
    assert notation.parse_hypotheses("bye() at 0.5") == (Hypothesis([Act("bye")], 0.5),)
    assert notation.parse_words('"no thanks"') == (Utterance("no thanks"),)
    assert notation.parse_turn('user: "no thanks"') == Turn(words="no thanks")


def test_a_property_fills_in_its_variables():
    (script,) = parse(HEAD + 'property "p" user: deny($slot = $value) at $p end').statements
    turn = notation.turn_of(script.steps[0], {"slot": "food", "value": "thai", "p": 0.25})
    assert turn == Turn(user=[Hypothesis([Act("deny", {"food": "thai"})], 0.25)])


@pytest.mark.parametrize(
    ("read", "text", "code", "column"),
    [
        (notation.parse_turn, "system: hello()", "syntax", 16),
        (notation.parse_turn, "user: inform(food = $x)", "unbound-variable", 21),
        (notation.parse_turn, "user: inform(food = unknown)", "value-needed", 21),
        (notation.parse_turn, "context: a = 1, a = 2 user: nothing", "bad-turn", 17),
        (notation.parse_acts, "bye", "syntax", 1),
        (notation.parse_acts, "", "syntax", 1),
        (notation.parse_acts, "inform(time = 12:30)", "syntax", 17),
        (notation.parse_hypotheses, "bye() at 1e999", "bad-score", 10),
        (notation.parse_hypotheses, '"bye"', "bad-turn", 1),
        (notation.parse_words, "“bye”", "wrong-quotes", 1),
    ],
)
def test_a_mistyped_turn_is_pointed_at(read, text, code, column):
    with pytest.raises(RulekitError) as refusal:
        read(text)
    (found,) = refusal.value.diagnostics
    assert (found.code, found.place.column, found.source) == (code, column, text)


@given(st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_line_gives_a_turn_or_a_diagnostic(text):
    try:
        assert isinstance(notation.parse_turn(f"user: {text}"), Turn)
    except RulekitError as refusal:
        assert refusal.diagnostics
