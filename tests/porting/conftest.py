"""Checks a rule file as its author would."""

import pytest

import rulekit
from rulekit.testing.verify import check_property


@pytest.fixture
def passes(cli):
    """Of `verify`, only the file's own properties: its search for each rule's turn is slow."""

    def check(rules, examples):
        for command in ("fmt --check", "check", "test"):
            result = cli(*command.split(), rules)
            assert (result.status, result.stderr) == (0, ""), result.stdout
        tracker = rulekit.load(rules)
        scored_items = [check_property(tracker, p, examples) for p in tracker.program.properties]
        assert {(scored_item.failures, scored_item.cases > 0) for scored_item in scored_items} == {
            ((), True)
        }

    return check
