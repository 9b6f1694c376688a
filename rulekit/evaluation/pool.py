"""Does a job in a pool of local processes."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, TypeVar

from rulekit.diagnostics import error
from rulekit.evaluation.executors import Job, in_order, part_results
from rulekit.formats.corpora.opening import Corpus

T = TypeVar("T")

_job: Job[Any]
"""In a worker, the one job that it does."""


def _start_worker(job: Job[Any] | bytes) -> None:
    global _job
    # Ctrl-C is the parent's to handle, and no worker may outlive the parent.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_follow_parent, daemon=True).start()
    # The pool fills the cores, so a model that loads here must not spread over them too.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    _job = pickle.loads(job) if isinstance(job, bytes) else job


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(part: Corpus) -> Any:
    return part_results(_job, part)


def pooled(job: Job[T], parts: Sequence[Corpus], count: int, fork: bool) -> Iterator[T]:
    """The job's results in order. Each worker gets the job once, and reads its own parts."""
    context = multiprocessing.get_context("fork" if fork else "spawn")
    pool = ProcessPoolExecutor(count, context, _start_worker, (job if fork else pickle.dumps(job),))
    try:
        yield from in_order(lambda part: pool.submit(_work, part), parts, ahead=3 * count)
    except BrokenProcessPool:
        hint = "it may have run out of memory: try fewer --jobs"
        raise error("worker-lost", "a worker process was killed", hint=hint) from None
    finally:
        pool.shutdown(cancel_futures=True)
