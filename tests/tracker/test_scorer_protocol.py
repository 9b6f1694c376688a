"""Scorers from Python: how they are found, what they see, and how their faults are named."""

import math
from pathlib import Path
from types import SimpleNamespace

import pytest

import rulekit
from rulekit import RulekitError, Suggestion, parse_turn
from rulekit.tracker import scorers

RULES = """
language 1
tracker heard "Believes a scorer"
use "yarbus"
ontology "restaurants"
scorer words = keyword(model = "models/words", size = 3)
extend goal
  rule heard:
    when words suggests $slot = $value and words.entropy < 1 and not user says bye()
    then support $slot = $value
end
"""
TURN = parse_turn('user: "thai please"')
SURE = {"entropy": 0.1}


class Fixed:
    def __init__(self, *suggestions):
        self.suggestions, self.seen = suggestions, []

    def suggest(self, turn):
        self.seen.append(turn)
        return self.suggestions


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.setattr(scorers, "_registered", {})
    (tmp_path / "heard.rules").write_text(RULES)
    return tmp_path / "heard.rules"


@pytest.mark.parametrize(
    ("bound", "model"),
    [({}, None), ({"scorers": {"words": "mine"}}, "mine"), ({"models": "all"}, "all/words")],
)
def test_a_kind_is_told_its_options_and_model(rules, bound, model):
    setups = []

    def keyword(setup):
        setups.append(setup)
        return Fixed(Suggestion("food", "Thai", 0.4, SURE))

    rulekit.register_scorer("keyword", keyword)
    tracker = rulekit.load(rules, **bound)
    assert setups == []
    *_, state = tracker.track([TURN, TURN])
    assert state.probability({"food": "thai"}) == pytest.approx(0.64)
    [setup] = setups
    assert (setup.name, setup.options) == ("words", {"size": "3"})
    assert setup.model == (Path(model) if model else rules.resolve().parent / "models/words")
    assert list(setup.slots) == ["food", "area", "pricerange", "name"]


def test_an_unknown_kind_is_named_when_first_needed(rules):
    tracker = rulekit.load(rules)
    assert tracker.step(tracker.start(), parse_turn("user: bye()")).best() == {}
    with pytest.raises(RulekitError, match=r"heard.rules:6.*no kind of scorer 'keyword'"):
        tracker.step(tracker.start(), TURN)


def test_a_scorer_sees_the_turn_after_rewrites(rules):
    scorer = Fixed()
    turns = [
        "system: request(food) user: nothing",
        "system: repeat() user: inform(this = dontcare)",
    ]
    list(rulekit.load(rules, scorers={"words": scorer}).track(map(parse_turn, turns)))
    assert scorer.seen[1] == parse_turn("system: request(food) user: inform(food = dontcare)")


def test_a_dialog_is_scored_in_one_batch_with_the_same_result(rules):
    class Batch(Fixed):
        def suggest_many(self, turns):
            batches.append(len(turns))
            return [self.suggestions] * len(turns)

    batches, scorer = [], Batch(Suggestion("food", "thai", 0.4, SURE))
    tracker = rulekit.load(rules, scorers={"words": scorer})
    *_, last = tracker.track([TURN, TURN])
    assert (batches, scorer.seen) == ([2], [])
    assert last == tracker.step(tracker.step(tracker.start(), TURN), TURN)


class Raises:
    def suggest(self, turn):
        yield Suggestion("food", "thai", 1 / 0)


@pytest.mark.parametrize(
    ("scorer", "fault"),
    [
        (Raises(), "raised ZeroDivisionError"),
        (object(), "is .* no method suggest"),
        (Fixed(("food", "thai", 1)), "returned .* not a Suggestion"),
        (Fixed(Suggestion("food", "thai", math.nan)), "gave food = thai the probability nan"),
        (Fixed(Suggestion("food", "thai", -0.1)), "gave food = thai the probability -0.1"),
        (Fixed(Suggestion("food", "thai"), Suggestion("food", "greek", 0.2)), "gave .* of 1.2"),
        (Fixed(*[Suggestion("food", "thai", 0.1)] * 2), "suggested food = thai twice"),
        (Fixed(Suggestion("food", "tai")), "suggested the unknown value food = tai"),
        (Fixed(Suggestion("colour", "red")), "suggested the unknown slot 'colour'"),
        (Fixed(Suggestion("food", "thai")), "reported no 'entropy'"),
        (Fixed(Suggestion("food", "thai", 1, {"entropy": math.nan})), "reported entropy = nan"),
    ],
)
def test_a_fault_names_the_scorer(rules, scorer, fault):
    tracker = rulekit.load(rules, scorers={"words": scorer})
    with pytest.raises(RulekitError, match=f"scorer 'words' {fault}"):
        tracker.step(tracker.start(), TURN)


def test_an_answer_must_be_a_list(rules):
    tracker = rulekit.load(rules, scorers={"words": SimpleNamespace(suggest=lambda turn: None)})
    with pytest.raises(RulekitError, match="scorer 'words': it returned None, not a list"):
        tracker.step(tracker.start(), TURN)
