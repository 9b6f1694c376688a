"""Does a job in a pool of local processes."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from rulekit.diagnostics import error
from rulekit.evaluation.jobs import Job, in_order, part_results
from rulekit.formats.corpora.opening import Corpus

T = TypeVar("T")

_MOST_ON_WINDOWS = 61
"""Windows cannot wait for more processes at once, and Python refuses a larger pool there."""

_job: Job[Any]
"""In a worker, the one job that it does."""
_between_parts = threading.Lock()
"""Held while a worker may be sending results. Ending it then would leave the parent waiting."""


def _start_worker(job: Job[Any] | bytes, stop: Connection) -> None:
    global _job
    # Ctrl-C and a closed terminal are the parent's to handle, and no worker may outlive it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _between_parts.acquire()
    threading.Thread(target=_follow_parent, args=[stop], daemon=True).start()
    # The pool fills the cores, so a model that loads here must not spread over them too.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    _job = pickle.loads(job) if isinstance(job, bytes) else job


def _follow_parent(stop: Connection) -> None:
    """End this worker if the parent is gone, or says stop while the worker is at a part."""
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel, stop])
        while parent.is_alive() and not _between_parts.acquire(timeout=0.05):
            pass
        os._exit(1)


def _work(part: Corpus) -> Any:
    _between_parts.release()
    try:
        return part_results(_job, part)
    finally:
        _between_parts.acquire()


def pooled(job: Job[T], parts: Sequence[Corpus], count: int, fork: bool) -> Iterator[T]:
    """The job's results in order. Each worker gets the job once, and reads its own parts."""
    count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
    context = multiprocessing.get_context("fork" if fork else "spawn")
    stop, say_stop = context.Pipe(duplex=False)
    sent = job if fork else pickle.dumps(job)
    pool = ProcessPoolExecutor(count, context, _start_worker, (sent, stop))
    try:
        yield from in_order(lambda part: pool.submit(_work, part), parts, ahead=3 * count)
    except BrokenProcessPool:
        hint = "it may have run out of memory: try fewer --jobs"
        raise error("worker-lost", "a worker process was killed", hint=hint) from None
    finally:
        with stop, say_stop:
            say_stop.send_bytes(b"stop")  # No worker takes it out of the pipe, so all see it.
            pool.shutdown(cancel_futures=True)
