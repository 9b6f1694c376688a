"""Writes the files that the readers' tests read."""

import json

import pytest

from rulekit.diagnostics import RulekitError


@pytest.fixture
def file(tmp_path):
    """Writes text, bytes or (as JSON) anything else, and gives the path."""

    def write(name, contents):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(contents, str | bytes):
            contents = json.dumps(contents, indent=1)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    return write


@pytest.fixture
def refusal():
    """Calls a function that must fail, and gives its first diagnostic."""

    def call(function, *arguments):
        with pytest.raises(RulekitError) as caught:
            function(*arguments)
        return caught.value.diagnostics[0]

    return call
