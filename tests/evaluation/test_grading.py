"""Grading a belief part by part gives what listing all its goals would."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulekit.evaluation.protocols import Protocol
from rulekit.evaluation.scored_items import ScoredItem
from rulekit.evaluation.scores import Scores, tally
from rulekit.model.belief import Belief, Distribution, Layout
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import Ontology, Slot
from rulekit.model.state import State
from rulekit.model.turn import Turn
from tests.naive.model import groups

LETTERS = ["a", "b", "c"]
ONTOLOGY = Ontology([Slot("x", LETTERS), Slot("y", LETTERS), Slot("z", LETTERS, many=True)])
values = st.sampled_from([*LETTERS, None])


@st.composite
def beliefs(draw):
    layout = Layout("goal", draw(st.sampled_from(["jointly", "separately"])), ONTOLOGY.slots)
    distributions = []
    for group in groups(layout):
        goals = draw(
            st.dictionaries(st.tuples(*[values] * len(group)), st.integers(1, 4), min_size=1)
        )
        rest = draw(st.integers(0, 12)) if len(group) == 1 else 0
        total = sum(goals.values()) + rest
        distributions.append(
            Distribution(group, {g: n / total for g, n in goals.items()}, rest / total)
        )
    members = draw(st.dictionaries(st.sampled_from(LETTERS), st.sampled_from([0.2, 0.5, 0.9, 1.0])))
    return Belief(layout, tuple(distributions), {"z": members} if members else {})


def scored_item(belief, goal, ontology=ONTOLOGY):
    label = {slot: (held,) if isinstance(held, str) else held for slot, held in goal.items()}
    dialog = Dialog("d", (Turn(),), (Label(goal=label),))
    (only,) = Protocol(ontology).judge(dialog, [State({"goal": belief})])
    return only


@given(beliefs(), values, values, st.sets(st.sampled_from(LETTERS)))
def test_it_equals_listing_every_goal(belief, x, y, z):
    truth = {slot: held for slot, held in {"x": x, "y": y, "z": tuple(sorted(z))}.items() if held}
    listed = list(belief.likeliest())
    p = sum(q for goal, q in listed if goal == truth)
    l2 = (1 - p) ** 2 + sum(q * q for goal, q in listed if goal != truth)
    found = scored_item(belief, truth)
    assert (found.best, found.right) == (listed[0][0], listed[0][0] == truth)
    assert (found.probability, found.l2, found.confidence) == pytest.approx((p, l2, listed[0][1]))


def test_a_billion_unheard_values_are_not_listed():
    ontology = Ontology([Slot("n", numbers=range(10**9))])
    layout = Layout("goal", "separately", ontology.slots)
    belief = Belief(layout, (Distribution(("n",), {("7",): 0.5}, rest=0.5),))
    found = scored_item(belief, {"n": "8"}, ontology)
    assert (found.best, found.probability) == ({"n": "7"}, 0.5 / 10**9)
    assert found.l2 == pytest.approx(1.25)


def test_calibration_error_is_the_mean_gap_in_ten_bins():
    tops = [(0.95, True), (1.0, False), (0.15, False), (0.15, False)]
    scores = Scores()
    scores.add(
        tally(ScoredItem("goal", 0, {}, {}, p, p, 0, (), right, (0, 0, 0)) for p, right in tops)
    )
    assert scores.figures()["calibration_error"] == pytest.approx((0.95 + 0.3) / 4)
    assert scores.calibration() == [(0.15, 0, 2), (0.975, 0.5, 2)]
