"""Corpora and shortcuts for the tests of scoring."""

import json

import pytest

from tests.evaluation import made_up


@pytest.fixture(scope="session")
def noisy(tmp_path_factory):
    """60 made-up dialogs in the layout of DSTC2."""
    return made_up.noisy(tmp_path_factory.mktemp("noisy"), 60)


@pytest.fixture
def as_json(cli):
    """Runs a command that must succeed, with `--json`, and gives what it printed."""

    def call(*arguments):
        result = cli(*arguments, "--json")
        assert result.status == 0, result.stderr
        return json.loads(result.stdout)

    return call
