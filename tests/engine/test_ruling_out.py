"""`rule out` weighs whole goals, and says so."""

import json
from itertools import product

import pytest

import rulekit
from rulekit import Ontology, Slot, parse_turn
from rulekit.explain import explain, why_not
from rulekit.language.program import Source
from rulekit.model.ontology import Table
from rulekit.tracker.tracker import build

ONTOLOGY = Ontology(Slot(name, ["x", "y"]) for name in "abc")
CLASH = "afterwards rule clash: when goal has a = x and goal has b = x then rule out"


@pytest.fixture(params=["", "prune below 0.01", "prune each factor below 0.01"])
def tracker(request):
    def make(rules=CLASH):
        inform = "rule inform: when user says inform($s = $v) then support $s = $v"
        track = f"track goal jointly over informable {inform} {rules} {request.param} end"
        return build(Source(name="t.rules", text=f"language 1 tracker t {track}"), ONTOLOGY)

    return make


def turns(*texts):
    return [parse_turn(f"user: {text}") for text in texts]


GUESSES = turns("inform(a = x)", "inform(b = x) at 0.6 or inform(b = y, c = y) at 0.3")


def test_a_constraint_ranks_the_guesses_again(tracker):
    *_, state = tracker().track(GUESSES)
    assert state.top(9) == [
        ({"a": "x", "b": "y", "c": "y"}, pytest.approx(0.75)),
        ({"a": "x"}, pytest.approx(0.25)),
    ]
    assert not state.notices


def test_a_goal_is_not_pruned_for_having_been_unlikely_before_its_rivals_went(tracker):
    *_, state = tracker().track(turns("inform(a = x, b = x) at 0.998 or inform(c = y) at 0.001"))
    assert state.probability({"c": "y"}) == pytest.approx(0.5)


def test_within_the_hypothesis_a_doubtful_no_keeps_its_score(tracker):
    no = CLASH.replace("when", "when user says negate() and") + " within the hypothesis"
    said = turns("inform(a = x) at 0.9", "inform(b = x) at 0.9", "negate() at 0.6")
    *_, state = tracker(no).track(said)
    assert state.probability({"a": "x", "b": "x"}) == pytest.approx(0.4 * 0.81)


@pytest.mark.parametrize("chance", ["", " with chance 0.9", " with chance 0"])
def test_a_clash_that_stands_is_reported_in_every_turn(tracker, chance):
    made = tracker(CLASH + chance)
    for state in made.track(turns("inform(a = x, b = x, c = y)", "nothing")):
        (notice,) = state.notices
        assert (notice.code, notice.rule) == ("conflict", "clash")
        assert notice.values == {"a": "x", "b": "x"}
        assert notice.message.endswith("rule 'clash' rules out: a = x, b = x")
        assert made.restore(state.to_json()) == state
        assert json.loads(state.to_json())["version"] == 2


def test_rules_that_leave_nothing_together_are_not_applied(tracker):
    other = "afterwards rule other: when goal has b = y then rule out"
    said = turns("inform(a = x, b = x) at 0.6 or inform(b = y) at 0.4")
    (state,) = tracker(f"{CLASH} {other}").track(said)
    assert state.probability({"b": "x"}) == pytest.approx(0.6)


def test_explanations_show_what_was_ruled_out(tracker):
    made = tracker(f"{CLASH} with chance 0.9")
    text = str(explain(made, GUESSES))
    assert "scaled up, as other goals were ruled out by rule clash (t.rules:1)" in text
    assert "ruled out: a = x, b = x at 0.6, with chance 0.9" in text
    reason = why_not(tracker(), GUESSES, "b", "x").reasons[0]
    assert (reason.kind, reason.turn) == ("ruled-out", 1)
    assert reason.message == "0.6 was ruled out by rule clash (t.rules:1)"


def test_a_table_over_many_doubtful_slots():
    names = list("abcdef")
    rows = [row for row in product("xy", repeat=6) if row[0] == "x" or row[-1] == "x"]
    ontology = Ontology(
        [Slot(name, ["x", "y"]) for name in names], tables={"t": Table(names, rows)}
    )
    said = turns(*(f"inform({n} = x) at 0.6 or inform({n} = y) at 0.3" for n in names))
    *_, state = rulekit.load("assistant", ontology).track(said)
    assert state.probability({"a": "y", "f": "y"}) == pytest.approx(0.009 / (1 - 0.081))
    assert state.probability({"c": "x"}) == pytest.approx(0.6)
