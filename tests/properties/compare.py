"""Loads generated scenarios, and compares what the engine believes with what it should."""

import pytest

from rulekit.diagnostics import RulekitError
from rulekit.language.program import Source
from rulekit.model.belief import joined
from rulekit.tracker.sources import load_program
from rulekit.tracker.tracker import Tracker
from tests.naive.expressions import NotFinite
from tests.naive.model import Model, groups
from tests.naive.worlds import TooLarge


def tracker_of(scenario):
    return Tracker(
        load_program(Source(name="made-up.rules", text=scenario.rules)), scenario.ontology
    )


def goals_of(belief, slots):
    if belief.layout.kind == "jointly":
        return dict(joined(belief.distributions, slots).goals)
    return dict(belief.goals(belief.distribution(*slots)))


def plain(state):
    """The beliefs as the naive model keeps them."""
    return {
        name: {group: goals_of(belief, group) for group in groups(belief.layout)}
        | {
            s.name: dict(belief.sets.get(s.name, {}))
            for s in belief.layout.slots.values()
            if s.many
        }
        for name, belief in state.beliefs.items()
    }


def assert_same(actual, expected):
    """Plain beliefs that are equal within 1e-9."""
    a, b = (
        {
            (track, part, entry): p
            for track, parts in beliefs.items()
            for part, entries in parts.items()
            for entry, p in entries.items()
        }
        for beliefs in (actual, expected)
    )
    sides = {key: (a.get(key, 0), b.get(key, 0)) for key in a | b}
    different = {key: pair for key, pair in sides.items() if not abs(pair[0] - pair[1]) <= 1e-9}
    assert not different, different


def compare_with_model(tracker, turns):
    """Each turn starts both from the engine's state, so that rounding cannot lead them apart.

    Gives False if it stopped at a turn that is too large for brute force.
    """
    model, state = Model(tracker.program, tracker.ontology), tracker.start()
    assert_same(plain(state), model.start())
    for turn in turns:
        try:
            beliefs, system = model.step(plain(state), state.system, turn)
        except TooLarge:
            return False
        except NotFinite:
            with pytest.raises(RulekitError, match="finite"):
                tracker.step(state, turn)
            break
        state = tracker.step(state, turn)
        assert state.system == system
        assert_same(plain(state), beliefs)
    return True
