"""Processes and a cluster give what one process gives, in the same order."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path
from unittest.mock import Mock

import attrs
import pytest

from rulekit.diagnostics import RulekitError
from rulekit.evaluation import evaluate, executors, pool
from rulekit.evaluation.cluster import Cluster
from rulekit.evaluation.executors import HERE, Processes
from rulekit.evaluation.tracking import write_output
from rulekit.formats.corpora.dialog_lines import write_dialogs
from rulekit.formats.corpora.opening import open_corpus
from rulekit.tracker.tracker import build
from tests.conftest import Result
from tests.evaluation.made_up import act, dstc2, write
from tests.waiting import eventually


@attrs.frozen
class WhoDid:
    """Gives each dialog's id with the process that had it."""

    pause: float = 0.0
    fatal: str | None = None
    once: Path | None = None
    """If given, a process dies at the fatal dialog only if it is the first to make this file."""
    labels: bool = False
    words: bool = False

    def __call__(self, dialog):
        time.sleep(self.pause)
        if dialog.id == self.fatal and not (self.once and self.once.exists()):
            if self.once:
                self.once.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return dialog.id, os.getpid()


@attrs.frozen
class Meeting:
    """Gives the process that had each dialog, and gets nowhere until two are at work at once."""

    folder: Path
    labels: bool = False
    words: bool = False

    def __call__(self, dialog):
        (self.folder / str(os.getpid())).touch()
        eventually(lambda: len(list(self.folder.iterdir())) > 1)
        return os.getpid()


IDS = [f"call-{n}" for n in range(60)]


def outputs(cli, noisy, folder, *options):
    """What each command prints and writes."""
    trackers = "[focus, {rules: yarbus, grid: {floor: [0, 0.2]}}]"
    plan = write(folder / "plan.yaml", f"data: {json.dumps(str(noisy))}\ntrackers: {trackers}")
    results = [
        cli(*command, *options)
        for command in [
            ("track", "yarbus", noisy, "-o", folder / "out.jsonl"),
            ("eval", "yarbus", noisy, "--json", "--csv", folder / "table.csv"),
            ("ablate", "yarbus", noisy, "--json", "--toggle", "negate,deny"),
            ("compare", "yarbus", "focus", noisy, "--json"),
            ("experiment", plan, "--json"),
        ]
    ]
    assert [result.status for result in results] == [0] * 5, results
    table = (folder / "table.csv").read_text().partition("basic")[0]
    return [result.stdout for result in results], (folder / "out.jsonl").read_text(), table


def program(*arguments):
    """A command in a process of its own, which has no threads and so can be copied."""
    command = [sys.executable, "-m", "rulekit", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    return Result(done.returncode, done.stdout, done.stderr)


def test_processes_give_the_same_results(cli, noisy, tmp_path):
    together = outputs(program, noisy, tmp_path, "--jobs", 2)
    assert together == outputs(cli, noisy, tmp_path, "--jobs", 1)


def test_so_do_fresh_ones_where_this_one_cannot_be_copied(as_json, noisy, monkeypatch):
    monkeypatch.setattr(executors, "_can_fork", lambda: False)
    command = "ablate", "yarbus", noisy, "--toggle", "deny"
    assert as_json(*command, "--jobs", 2) == as_json(*command, "--jobs", 1)


def test_processes_start_only_where_they_pay(noisy, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.delitem(sys.modules, "torch", raising=False)
    monkeypatch.setattr(executors, "_can_fork", lambda: False)
    for start, pays in [(1000, False), (0.01, True)]:
        monkeypatch.setattr(executors, "_WORTH_A_FRESH_PROCESS", start)
        ids, workers = zip(*Processes().run(WhoDid(0.005), open_corpus(noisy)), strict=True)
        assert (list(ids), workers[0], workers[-1] != os.getpid()) == (IDS, os.getpid(), pays)


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(pool, "sys", Mock(platform="win32"))
    monkeypatch.setattr(pool, "ProcessPoolExecutor", made := Mock())
    assert list(pool.pooled(WhoDid(), [], 64, fork=False)) == []
    assert made.call_args.args[0] == 61


def test_a_killed_process_is_an_error(noisy):
    with pytest.raises(RulekitError, match="a worker process was killed"):
        list(Processes(2).run(WhoDid(fatal="call-30"), open_corpus(noisy)))


def test_memory_does_not_grow_with_the_corpus(noisy, tmp_path):
    corpus = open_corpus(noisy)
    tracker, dialogs, peaks = build("yarbus", corpus.ontology), list(corpus.dialogs()), []
    for times in (1, 1, 6):  # The first run fills the tracker's caches.
        copies = (attrs.evolve(d, id=f"{d.id}-{n}") for n in range(times) for d in dialogs)
        write_dialogs(tmp_path / "copies.jsonl", copies)
        copied = open_corpus(tmp_path / "copies.jsonl")
        tracemalloc.start()
        write_output(tracker, copied, tmp_path / "out.json", executor=HERE)
        assert evaluate(tracker, copied).dialogs == 60 * times
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1] + 200_000


@pytest.fixture(scope="module")
def cluster():
    """A real scheduler and two worker processes, on loopback."""
    distributed = pytest.importorskip("distributed", reason="this needs the 'cluster' extra")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
    ) as running:
        yield running


def test_a_cluster_gives_the_same_results(cli, noisy, tmp_path, cluster):
    there = outputs(cli, noisy, tmp_path, "--scheduler", cluster.scheduler_address)
    assert there == outputs(cli, noisy, tmp_path, "--jobs", 1)


def test_a_cluster_gives_the_first_error(cli, tmp_path, cluster, monkeypatch):
    good, bad = ([], [([act("hello")], 1)], {}), ([], [([act("hello")], -1)], {})
    data = dstc2(tmp_path, {"a": [good], "b": [good, bad], "c": [bad]})
    monkeypatch.chdir(data.parent)
    there = cli("eval", "yarbus", data.name, "--scheduler", cluster.scheduler_address)
    assert there == cli("eval", "yarbus", data.name)
    assert "dialog b, turn 1: error" in there.stderr


def test_workers_share_the_work(noisy, tmp_path, cluster):
    results = Cluster(cluster.scheduler_address).run(Meeting(tmp_path), open_corpus(noisy))
    assert len(set(results) - {os.getpid()}) == 2


def test_a_worker_may_die_in_the_middle(noisy, tmp_path, cluster):
    job = WhoDid(0.01, "call-40", tmp_path / "killed")
    ids, workers = zip(
        *Cluster(cluster.scheduler_address).run(job, open_corpus(noisy)), strict=True
    )
    assert list(ids) == IDS
    assert workers[40] != int(job.once.read_text())
    assert os.getpid() not in workers


def test_a_scheduler_that_does_not_answer(noisy):
    pytest.importorskip("distributed", reason="this needs the 'cluster' extra")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(RulekitError, match="cannot reach it"):
            list(Cluster(address, patience=0.2).run(WhoDid(), open_corpus(noisy)))


def test_without_dask_the_extra_is_named(cli, noisy, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        options = "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "needs the 'cluster' extra" in cli("eval", "yarbus", noisy, *options).stderr
        assert "leave it out" in cli("eval", "yarbus", noisy, *options, "--jobs", 2).stderr
