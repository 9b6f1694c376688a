"""What holds for any rule file, ontology and dialog."""

import math
import re

import attrs
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rulekit.diagnostics import RulekitError
from rulekit.language import resolved
from rulekit.model.act import Act
from rulekit.testing.verify import check_invariants
from rulekit.tracker.tracker import Tracker
from tests.properties.compare import assert_same, compare_with_model, plain, tracker_of
from tests.properties.generate import scenarios
from tests.properties.rebuild import rebuilt

few = settings(max_examples=40)

NEW_NAMES = {
    "hotel.city": "b.place",
    "hotel": "b",
    "city": "zone",
    "extras": "a-list",
    "people": "head-count",
    "rome": "zürich",
    "new york": "addis ababa",
    "wifi": "bath",
    "roma": "zueri",
}
OLD_NAME = re.compile("|".join(rf"\b{re.escape(name)}\b" for name in NEW_NAMES), re.IGNORECASE)


def states(tracker, turns, observer=None):
    """The states up to the first turn that a formula cannot take."""
    found = []
    try:
        found.extend(tracker.track(turns, observer))
    except RulekitError as problem:
        assert [d.code for d in problem.diagnostics] == ["not-finite"]
    return found


def assert_same_states(these, those, translate=plain):
    assert len(these) == len(those)
    for this, that in zip(these, those, strict=True):
        assert_same(translate(this), plain(that))


def rename(part):
    def new(match):
        name = NEW_NAMES[match[0].lower()]
        return name if match[0].islower() else name.upper()

    return OLD_NAME.sub(new, part) if isinstance(part, str) else part


@settings(max_examples=400)
@given(scenarios())
def test_the_engine_equals_the_naive_model(scenario):
    compare_with_model(tracker_of(scenario), scenario.turns)


@few
@given(scenarios())
def test_beliefs_are_normalised(scenario):
    for state in states(tracker_of(scenario), scenario.turns):
        for belief in plain(state).values():
            for part, entries in belief.items():
                assert all(0 <= p <= 1 for p in entries.values())
                if isinstance(part, tuple):
                    assert math.fsum(entries.values()) == pytest.approx(1, abs=1e-9)


@few
@given(scenarios())
def test_a_state_survives_json(scenario):
    tracker = tracker_of(scenario)
    found = states(tracker, scenario.turns)
    for state in found:
        assert tracker.restore(state.to_json()) == state
    for before, turn, after in zip(found, scenario.turns[1:], found[1:], strict=False):
        assert tracker.step(tracker.restore(before.to_json()), turn) == after


@settings(max_examples=10)
@given(scenarios())
def test_verify_blames_no_rule_file_for_the_turns_that_it_makes(scenario):
    verdict = check_invariants(tracker_of(scenario), examples=5)
    assert {failure.diagnostic.code for failure in verdict.failures} <= {"not-finite"}, verdict.test


@few
@given(scenarios())
def test_an_observer_changes_nothing(scenario):
    tracker = tracker_of(scenario)
    observed = states(tracker, scenario.turns, lambda event: None)
    assert_same_states(observed, states(tracker, scenario.turns))


@few
@given(scenarios(), st.randoms(use_true_random=True))
def test_the_order_of_rules_and_conditions_is_irrelevant(scenario, random):
    def shuffle(part):
        kinds = (resolved.Rule, resolved.Clause, resolved.Condition, resolved.Where, resolved.Fact)
        if isinstance(part, tuple) and part and isinstance(part[0], kinds):
            return tuple(random.sample(part, len(part)))
        return part

    tracker = tracker_of(scenario)
    other = Tracker(rebuilt(tracker.program, shuffle), scenario.ontology)
    assert_same_states(states(tracker, scenario.turns), states(other, scenario.turns))


@few
@given(scenarios())
def test_the_order_of_hypotheses_and_suggestions_is_irrelevant(scenario):
    tracker = tracker_of(scenario)
    turned = [
        attrs.evolve(
            turn,
            user=turn.user[::-1],
            words=turn.words[::-1],
            suggestions={name: picks[::-1] for name, picks in turn.suggestions.items()},
        )
        for turn in scenario.turns
    ]
    assert_same_states(states(tracker, scenario.turns), states(tracker, turned))


@few
@given(scenarios(), st.booleans())
def test_splitting_a_hypothesis_changes_nothing(scenario, apart):
    """Equal halves are merged. Halves that differ in an act that no rule names are not."""
    tracker, extra = tracker_of(scenario), {Act("cough")} if apart else set()
    assume(not (apart and re.search(r"user(\.score|\.rank| says something)", scenario.rules)))

    def halves(hypothesis):
        acts = hypothesis.acts and hypothesis.acts | extra
        yield attrs.evolve(hypothesis, score=hypothesis.score / 4)
        yield attrs.evolve(hypothesis, acts=acts, score=hypothesis.score * 3 / 4)

    split = [attrs.evolve(t, user=[x for h in t.user for x in halves(h)]) for t in scenario.turns]
    assert_same_states(states(tracker, scenario.turns), states(tracker, split))


@few
@given(scenarios())
def test_renaming_slots_and_values_renames_the_result(scenario):
    renamed = rebuilt(scenario, rename)
    assert renamed.ontology != scenario.ontology
    assert_same_states(
        states(tracker_of(scenario), scenario.turns),
        states(tracker_of(renamed), renamed.turns),
        lambda state: rebuilt(plain(state), rename),
    )
