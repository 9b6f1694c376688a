"""A store that is down gives 503, and the service recovers by itself."""

import signal
import sqlite3
from contextlib import closing

from tests.service.processes import Server
from tests.waiting import eventually

DOWN = (503, "store-down", None)


def test_redis_missing_at_the_start_then_killed_then_frozen_then_full(tmp_path, redis_server):
    redis_server.kill()
    arguments = "yarbus", "--ontology", "restaurants", "--store", redis_server.url
    with Server(tmp_path, *arguments) as server:

        def post(number):
            return server.post("d", id=number, user="inform(food = thai) at 0.5 or null() at 0.5")

        assert post(0).refusal == DOWN
        eventually(lambda: "is down" in server.log)
        redis_server.start()
        assert post(0).body["turns"] == 1
        eventually(lambda: "is back" in server.log)

        redis_server.kill()
        answers = [post(1), server.get("/health"), server.get("/dialogs/d")]
        answers += server.get("/dialogs/d/explain"), server.ask("DELETE", "/dialogs/d")
        assert [answer.refusal for answer in answers] == [DOWN] * 5
        assert answers[0].headers["Retry-After"] == "1"
        assert server.ask("POST", "/step", {"turn": {}}).status == 200
        redis_server.start()
        assert post(1).body["turns"] == 2

        redis_server.process.send_signal(signal.SIGSTOP)
        assert post(2).refusal == DOWN
        redis_server.process.send_signal(signal.SIGCONT)
        assert post(2).body["turns"] == 3

        redis_server.client.config_set("maxmemory", 1)
        assert [post(3).refusal, server.get("/health").refusal] == [DOWN] * 2
        redis_server.client.config_set("maxmemory", 0)
        assert post(3).body["marginals"]["goal"] == {"food": {"thai": 1 - 0.5**4}}
        assert server.get("/health").status == 200

        assert "hunter2" not in f"{server.log} {answers}"
        assert "Traceback" not in server.log


def test_a_locked_sqlite_file(server, dialog):
    server.post(dialog, id=0)
    with closing(sqlite3.connect(server.folder / "yarbus.dialogs.sqlite", 60)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        assert server.post(dialog, id=1).refusal == DOWN
        assert server.get(f"/dialogs/{dialog}").body["turns"] == 1
    assert server.post(dialog, id=1).body["turns"] == 2
