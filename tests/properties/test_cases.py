"""Conformance cases: small rule files on which the engine and the naive model once differed."""

from pathlib import Path

import pytest

from rulekit.model.turn import Turn
from rulekit.testing.runner import run_test, silenced, steps_of
from rulekit.testing.under_test import load_under_test
from tests.properties.compare import compare_with_model

CASES = sorted(Path(__file__).with_name("cases").glob("*.rules"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    tracker = load_under_test(path)
    assert tracker.program.tests
    for test in tracker.program.tests:
        assert not run_test(tracker, test).failures
        steps = silenced(steps_of(test), tracker.program.scorers)
        assert compare_with_model(tracker, [step for step in steps if isinstance(step, Turn)])
