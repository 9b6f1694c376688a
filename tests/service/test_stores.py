"""What both stores promise, with races staged at the very point where they matter."""

import json
import sqlite3
from contextlib import closing

import pytest

from rulekit import RulekitError, limits
from rulekit.service import dialogs
from rulekit.service.errors import RequestError
from rulekit.service.loading import LoadOptions
from rulekit.service.stores import open_store
from rulekit.service.stores.records import StoreDown
from rulekit.tracker.settings import Settings
from tests.waiting import eventually

EDITION = LoadOptions("yarbus", "restaurants", Settings(), None, None).load()


@pytest.fixture(params=["sqlite", "redis"])
def location(request, tmp_path):
    if request.param == "redis":
        return request.getfixturevalue("redis_server").url
    return str(tmp_path / "a #1?.sqlite")


def opened(location, expiry=3600):
    store = open_store(str(location), expiry)
    store.prepare()
    return closing(store)


@pytest.fixture
def store(location):
    with opened(location) as store:
        yield store


def post(store, turn_id, pair="food = thai"):
    body = json.dumps({"id": turn_id, "user": f"inform({pair})"}).encode()
    return dialogs.post(store, EDITION, "d", body)


def refusal(call, *arguments):
    with pytest.raises(RequestError) as raised:
        call(*arguments)
    return raised.value.status, raised.value.problem.code


class Overtaken:
    """A store on which something else happens between a turn's read and its write."""

    def __init__(self, store, *rivals):
        self.read, self._store, self._rivals = store.read, store, list(rivals)

    def append(self, *arguments):
        if self._rivals:
            self._rivals.pop(0)()
        return self._store.append(*arguments)


def test_a_turn_that_loses_a_race_follows_the_winner(store):
    answer = post(Overtaken(store, lambda: post(store, "a", "area = north")), "b")
    assert (answer.turn, answer.best["goal"]) == (1, {"area": "north", "food": "thai"})


def test_a_turn_that_loses_to_its_own_retry_is_applied_once(store):
    answer = post(Overtaken(store, lambda: post(store, "a")), "a")
    assert (answer.turns, answer.applied) == (1, False)


def test_a_turn_that_keeps_losing_is_refused(store):
    rivals = [lambda number=number: post(store, number) for number in range(100)]
    assert refusal(post, Overtaken(store, *rivals), "late") == (409, "busy")
    assert "late" not in [entry.id for entry in store.history("d")[1]]


def test_a_turn_that_races_with_a_delete_brings_nothing_back(store):
    post(store, "a", "area = north")
    answer = post(Overtaken(store, lambda: store.delete("d")), "b")
    assert (answer.turn, answer.best["goal"]) == (0, {"food": "thai"})


def test_nor_when_the_dialog_has_begun_again_with_as_many_turns(store):
    post(store, "a", "area = north")
    again = Overtaken(store, lambda: (store.delete("d"), post(store, "a", "area = south")))
    assert post(again, "b").best["goal"] == {"area": "south", "food": "thai"}


def test_a_full_dialog_refuses_new_turns_and_still_knows_the_old(store, monkeypatch):
    for number in range(12):
        post(store, number)
    head, entries = store.history("d")
    assert [entry.id for entry in entries] == list(map(str, range(12)))
    for name, limit in ("DIALOG_TURNS", 12), ("DIALOG_BYTES", head.size):
        with monkeypatch.context() as patch:
            patch.setattr(limits, name, limit)
            assert refusal(post, store, "more") == (409, "limit")
            assert post(store, 0).turns == 12
    assert post(store, "more").turn == 12


def test_a_dialog_expires_whole_counting_from_its_last_turn(store, location):
    post(store, "a", "area = north")
    with opened(location, expiry=1) as brief:
        post(brief, "b")
    eventually(lambda: store.read("d", "a") == (None, None))
    assert store.history("d") == (None, [])
    answer = post(store, "a")
    assert (answer.turns, answer.best["goal"]) == (1, {"food": "thai"})


def query(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_a_sweep_removes_what_has_expired_from_the_file(tmp_path):
    with opened(path := tmp_path / "a.sqlite") as store:
        post(store, "a")
        dialogs.post(store, EDITION, "kept", b"{}")
        query(path, "UPDATE dialogs SET expires = 0 WHERE id = 'd'")
        store.sweep()
    assert query(path, "SELECT dialog FROM turns") == [("kept",)]


def test_no_turn_is_acknowledged_into_a_file_that_was_moved_away(tmp_path):
    with opened(path := tmp_path / "a.sqlite") as store:
        post(store, "a")
        moved = path.rename(tmp_path / "b.sqlite")
        with pytest.raises(StoreDown):
            post(store, "b")
        moved.rename(path)
        assert post(store, "b").turn == 1


def later_version(path):
    with opened(path):
        query(path, "PRAGMA user_version = 2")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("my notes\n" * 50), "file is not a database"),
        (lambda path: path.write_text("x"), "file is not a database"),
        (lambda path: query(path, "CREATE TABLE dialogs (a)"), "another program's database"),
        (later_version, "version 2 of 'rulekit-store'"),
    ],
)
def test_a_file_that_is_not_ours_is_left_as_it_is(tmp_path, make, message):
    make(path := tmp_path / "a.sqlite")
    before = path.read_bytes()
    with pytest.raises(RulekitError, match=message):
        opened(path)
    assert path.read_bytes() == before


def test_a_redis_record_of_a_later_version_is_left_as_it_is(redis_server):
    with opened(redis_server.url) as store:
        post(store, "a")
        redis_server.client.hset("rulekit:dialog:d", "version", 2)
        with pytest.raises(RulekitError, match="version 2 of 'rulekit-stored-dialog'"):
            post(store, "b")
    assert redis_server.client.hget("rulekit:dialog:d", "turns") == b"1"


@pytest.mark.parametrize(
    "url",
    [
        "redis://:hunter2/x@host.invalid",
        "redis://user:2222#hunter@host.invalid",
        "redis://:hunter2@host.invalid:port",
        "redis://:hunter2@host.invalid/dialogs",
        "redis://:hunter2@",
        "redis:/:hunter2@host.invalid",
        "user:hunter2@host.invalid",
        "postgres://user:hunter2@host.invalid",
        ":memory:",
        "127.0.0.1:6379",
        "",
    ],
)
def test_a_bad_url_is_refused_and_not_repeated(url):
    with pytest.raises(RulekitError, match="--store") as raised:
        open_store(url, 1)
    assert "hunter" not in str(raised.value)


def test_the_name_of_a_store_has_no_password():
    for url in "redis://a:hunter2@host.invalid/3", "redis://host.invalid/3?password=hunter2":
        assert open_store(url, 1).name == "redis://host.invalid/3"
