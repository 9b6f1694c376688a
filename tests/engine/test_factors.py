"""`prune each factor below` keeps the slots that nothing has linked apart."""

import json
from itertools import product

import pytest

import rulekit
from rulekit import Ontology, RulekitError, Slot, limits, parse_turn
from rulekit.decide import decide
from rulekit.formats.outputs.dstc_output import output_turn
from rulekit.language.program import Source
from rulekit.model.factors import factor_columns
from rulekit.testing.invariants import largest_change
from rulekit.tracker.tracker import build

INFORM = "rule inform: when user says inform($slot = $value) then support $slot = $value"


def ontology(slots, **facts):
    return Ontology([Slot(f"s{n}", ["x", "y"]) for n in range(slots)], facts=facts)


def tracker(slots=4, prune="each factor below 0.01", more=""):
    text = f"language 1 tracker t track goal jointly over informable {INFORM} prune {prune} end"
    return build(Source(name="t.rules", text=f"{text} {more}"), ontology(slots))


def after(made, *turns, state=None):
    state = state or made.start()
    for turn in turns:
        state = made.step(state, parse_turn(turn if "user:" in turn else f"user: {turn}"))
    return state


def heard(slots):
    return [f"inform(s{n} = x) at 0.85 or inform(s{n} = y) at 0.1" for n in slots]


def groups(state):
    return [one.slots for one in state.belief().distributions]


def test_forty_slots_do_not_drift():
    assistant = rulekit.load("assistant", ontology(40))
    half = after(assistant, *heard(range(20)))
    state = after(assistant, *heard(range(20, 40)), state=half)
    assert list(state.marginals().values()) == [pytest.approx({"x": 0.85, "y": 0.1})] * 40
    assert {decision.action for decision in decide(state).values()} == {"confirm"}
    assert len(state.to_json()) < 2.1 * len(half.to_json())
    assert state.belief().distributions[0] is half.belief().distributions[0]


def test_a_faint_guess_that_links_forty_slots_does_not_take_over():
    assistant = rulekit.load("assistant", ontology(40))
    state = after(assistant, *heard(range(40)), "restart() at 0.05")
    expected = pytest.approx({"x": 0.85 * 0.95, "y": 0.1 * 0.95})
    assert list(state.marginals().values()) == [expected] * 40


def test_a_change_that_many_doubtful_slots_depend_on():
    facts = {"depends-on": tuple((f"s{n}", "s0") for n in range(1, 30))}
    assistant = rulekit.load("assistant", ontology(30, **facts))
    state = after(assistant, "inform(s0 = x)", *heard(range(1, 30)), "inform(s0 = y) at 0.5")
    assert state.probability({"s29": "x"}) == pytest.approx(0.425)


def test_a_guard_that_reads_many_doubtful_slots():
    slots = [Slot(f"d.s{n}", ["x", "y"], domain="d") for n in range(30)] + [Slot("from", ["x"])]
    assistant = rulekit.load("assistant", Ontology(slots, facts={"carries": (("from", "d.s0"),)}))
    doubts = [f"inform(d.s{n} = x) at 0.05" for n in range(1, 30)]
    state = after(assistant, *doubts, "inform(from = x)", "inform(domain = d)")
    assert state.probability({"d.s0": "x"}) == pytest.approx(0.9 * 0.95**29)


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["inform(s0 = x, s2 = x) at 0.5"], [("s0", "s2")]),
        (["inform(s0 = x, s1 = x) at 0.6 or inform(s0 = y, s1 = x) at 0.4"], [("s0",), ("s1",)]),
        (["inform(s0 = x, s2 = x) at 0.5", "inform(s2 = y)"], [("s0",), ("s2",)]),
        (["inform(s0 = x) at 0.995 or inform(s1 = x) at 0.005"], [("s0",)]),
        (
            [
                "inform(s0 = x, s1 = x, s2 = x, s3 = x) at 0.3 or inform(s0 = x, s2 = x) at 0.3"
                " or inform(s1 = x, s3 = x) at 0.2"
            ],
            [("s0", "s2"), ("s1", "s3")],
        ),
    ],
)
def test_factors_merge_and_split(turns, expected):
    assert groups(after(tracker(), *turns)) == expected


def test_slots_that_are_independent_only_in_pairs_stay_together():
    even = {(*bits, "z"): 1 / 4 for bits in product("01", repeat=3) if bits.count("1") % 2 == 0}
    assert sorted(factor_columns(even)) == [[0, 1, 2], [3]]


TIES = "inform(s0 = y, s2 = x) at 0.5", "inform(s1 = x) at 0.5", "inform(s3 = y) at 0.25"


def test_factors_answer_as_one_distribution_does():
    apart, whole = after(tracker(), *TIES), after(tracker(prune="below 0.01"), *TIES)
    assert len(groups(apart)) == 3
    assert apart.top(100) == whole.top(100)
    assert list(apart.best().items()) == list(whole.best().items())
    assert output_turn(apart) == output_turn(whole)


def test_the_output_of_dstc2_lists_only_the_likeliest_of_many(monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_GOALS", 5)
    state = after(tracker(), *heard(range(4)))
    assert [(g.slots, g.score) for g in output_turn(state).goal_labels_joint] == state.top(5)


def test_a_state_moves_between_factored_and_whole_tracks():
    factored, whole = tracker(), tracker(prune="below 0.01")
    apart, together = after(factored, *TIES), after(whole, *TIES)
    assert factored.restore(together.to_json()) == apart
    assert whole.restore(apart.to_json()) == together


def test_too_many_goals_for_a_whole_track_are_refused():
    state = after(tracker(20), *heard(range(20)))
    with pytest.raises(RulekitError, match="would pass 100,000 goals"):
        tracker(20, "below 0.01").restore(state.to_json())


@pytest.mark.parametrize(
    ("turns", "version"), [(["inform(s1 = x, s3 = y)", *heard([2])], 1), (heard([0, 2]), 2)]
)
def test_version_1_is_written_where_it_can_hold_the_state(turns, version):
    state = after(made := tracker(), *turns)
    data = json.loads(state.to_json())
    assert data["version"] == len(data["beliefs"]["goal"]["distributions"]) == version
    assert made.restore(state.to_json()) == state


def test_a_track_that_was_added_starts_empty():
    state = after(tracker(), *TIES)
    grown = tracker(more="track mood as one of calm, cross end").restore(state.to_json())
    assert (grown.top(9), grown.top(9, "mood")) == (state.top(9), [({}, 1.0)])


def test_a_change_of_links_alone_is_a_change():
    linked = after(tracker(), "inform(s0 = x, s1 = x) at 0.5")
    apart = after(tracker(), "inform(s0 = x) at 0.5", "inform(s1 = x) at 0.5")
    assert largest_change(linked.belief(), apart.belief()) == pytest.approx(0.25)


def test_a_factor_that_pruning_would_gut_keeps_its_slots_and_loses_their_links():
    guesses = ("x", "x", 0.4), ("y", "y", 0.3), ("x", "y", 0.15), ("y", "x", 0.15)
    turn = " or ".join(f"inform(s0 = {a}, s1 = {b}) at {p}" for a, b, p in guesses)
    state = after(tracker(prune="each factor below 0.2"), turn)
    assert groups(state) == [("s0",), ("s1",)]
    assert list(state.marginals().values()) == [pytest.approx({"x": 0.55, "y": 0.45})] * 2
