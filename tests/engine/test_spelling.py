"""One notion of "the same spelling" holds in facts, open slots and phrases."""

import unicodedata

import pytest

import rulekit
from rulekit import Act, Hypothesis, Ontology, Slot, Turn, Utterance

ONTOLOGY = """
slots: {food: [french, thai], price: [cheap, expensive], city: {open: true}}
facts: {costs: [[French, Expensive]]}
"""
RULES = """language 1
tracker t
use "library/goal"
extend goal
  rule usual-price:
    when user says inform(food = $food) and costs($food, $price)
    then support price = $price
  rule heard:
    when user mentions "thai"
    then support food = thai
end
"""


@pytest.fixture
def tracker(tmp_path):
    (tmp_path / "o.yaml").write_text(ONTOLOGY)
    (tmp_path / "t.rules").write_text(RULES)
    return rulekit.load(tmp_path / "t.rules", tmp_path / "o.yaml")


def informs(slot, *guesses):
    said = [Hypothesis([Act("inform", {slot: value})], p) for value, p in guesses]
    return Turn(user=[*said, Hypothesis([], 1 - sum(p for _, p in guesses))])


def test_a_fact_matches_in_any_letter_case(tracker):
    state = tracker.step(tracker.start(), informs("food", ("french", 1)))
    assert state.best() == {"food": "french", "price": "expensive"}


def test_a_phrase_matches_full_width_letters(tracker):
    words = "".join(chr(ord(letter) + 0xFEE0) for letter in "Thai")
    state = tracker.step(tracker.start(), Turn(words=[Utterance(words)]))
    assert state.best() == {"food": "thai"}


@pytest.mark.parametrize("name", ["yarbus", "assistant"])
@pytest.mark.parametrize(
    ("one", "other"), [("Leeds", "leeds"), ("café", unicodedata.normalize("NFD", "café"))]
)
def test_two_spellings_of_an_open_value_are_no_rivals(name, one, other):
    tracker = rulekit.load(name, Ontology([Slot("city", open=True)]))
    together = tracker.step(tracker.start(), informs("city", (one, 0.4), (other, 0.35)))
    assert together.belief().marginal("city")[one] == pytest.approx(0.75)
    first = tracker.step(tracker.start(), informs("city", (one, 0.5)))
    later = tracker.step(first, informs("city", (other, 0.5)))
    assert later.belief().marginal("city")[one] == pytest.approx(0.75)
