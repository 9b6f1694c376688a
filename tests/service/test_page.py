"""The examples of docs/service.md, which need a server beside them."""

import shutil

import pytest

from tests.service.processes import Server
from tests.test_docs import ROOT, blocks, check_console


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_requests_get_the_answers_that_are_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (_, _, start), *others = blocks(ROOT / "docs" / "service.md")
    sessions = [body for language, _, body in others if language == "shellsession"]
    assert sessions
    with Server(tmp_path, *start.removeprefix("rulekit serve ").split()) as server:
        for session in sessions:
            check_console(session.replace("localhost:8000", server.url))
