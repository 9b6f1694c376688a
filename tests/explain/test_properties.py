"""What holds of explanations for any rule file and any dialog."""

import json
import math

import pytest
from hypothesis import given, reject, settings

from rulekit.diagnostics import RulekitError
from rulekit.explain import explain, why_not
from tests.properties.compare import tracker_of
from tests.properties.generate import scenarios


def tracked(scenario):
    tracker = tracker_of(scenario)
    try:
        return tracker, list(tracker.track(scenario.turns))[-1]
    except RulekitError as problem:
        assert problem.diagnostics[0].code == "not-finite"
        reject()


@settings(max_examples=250)
@given(scenarios())
def test_the_parts_add_up_to_the_belief_with_no_remainder(scenario):
    tracker, state = tracked(scenario)
    explanation = explain(tracker, scenario.turns)
    for account in explanation.values:
        believed = state.probability({account.slot: account.value}, account.track)
        assert math.fsum(p.amount for p in account.parts) == pytest.approx(believed, abs=1e-9)
        assert account.probability == pytest.approx(believed, abs=1e-12)
        for part in account.parts:
            if part.kind == "case" and part.hypotheses:
                assert sum(h.amount for h in part.hypotheses) == pytest.approx(part.amount)
            assert part.kind != "rescaling" or part.amount > 0

    explained = {(a.track, a.slot, a.value) for a in explanation.values}
    for track, belief in state.beliefs.items():
        for slot, values in belief.marginals().items():
            unheard = {belief.share(d) for d in belief.distributions if d.slots == (slot,)}
            for value, p in values.items():
                assert (track, slot, value) in explained or p in {0, *unheard}
    data = explanation.as_data()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    assert str(explanation)


@settings(max_examples=80)
@given(scenarios())
def test_why_not_has_an_answer_that_fits_the_belief(scenario):
    tracker, state = tracked(scenario)
    for track, belief in state.beliefs.items():
        best = belief.best()
        for name, slot in belief.layout.slots.items():
            for value in list(slot.listed())[:2]:
                answer = why_not(tracker, scenario.turns, name, value, track)
                believed = value in best.get(name, ()) if slot.many else best.get(name) == value
                assert (answer.reasons[0].kind == "believed") == believed
                p = belief.probability({name: value})
                assert answer.probability == pytest.approx(p, abs=1e-12)
                assert json.dumps(answer.as_data(), allow_nan=False) and str(answer)
