"""A dialog that the service kept in version 1 of either store can be read, retried and go on."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from rulekit.explain import explain
from rulekit.service import dialogs
from rulekit.service.loading import LoadOptions
from rulekit.service.stores import open_store
from rulekit.tracker.settings import Settings
from tests.service.conftest import redis_server  # noqa: F401

HERE = Path(__file__).parent


@pytest.fixture(params=["sqlite", "redis"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return str(shutil.copy(HERE / "store-1.sqlite", tmp_path))
    server = request.getfixturevalue("redis_server")
    for key, fields in json.loads((HERE / "stored-dialog-1.json").read_bytes()).items():
        server.client.hset(key, mapping=fields)
    return server.url


def test_version_1(location):
    edition = LoadOptions(str(HERE / "state.rules"), None, Settings(), None, None).load()
    with closing(open_store(location, 3600)) as store:
        store.prepare()
        kept = dialogs.read(store, edition, "café")
        assert kept.marginals["goal"] == {"food": {"thai": 0.75}, "area": {"north": 0.75}}
        assert dialogs.inquire(store, edition.tracker, "café", None, explain).matches_state

        turn = {"id": 2, "user": "request(phone) at 0.25"}
        retried = dialogs.post(store, edition, "café", json.dumps(turn).encode())
        assert (retried.turn, retried.applied, retried.state) == (1, False, kept.state)

        added = dialogs.post(store, edition, "café", b'{"user": "inform(area = south)"}')
        assert (added.turn, added.best["goal"]) == (2, {"food": "thai", "area": "south"})
