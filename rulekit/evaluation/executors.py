"""Does a job for each dialog of a corpus: here, in local processes, or on a cluster."""

import os
import sys
import threading
import time
from collections.abc import Generator
from typing import Protocol, TypeVar

import attrs

from rulekit.evaluation.jobs import Job, each_result, parts_of
from rulekit.formats.corpora.opening import Corpus

T = TypeVar("T")

_WORTH_A_PROCESS = 0.2
"""Seconds of work that pay for starting one more process as a copy of this one."""
_WORTH_A_FRESH_PROCESS = 2.0


class Executor(Protocol):
    """Somewhere to do jobs. All give the same results, and the same first error, in order."""

    def run(self, job: Job[T], corpus: Corpus) -> Generator[T, None, None]:
        """The result for each dialog. Closing the generator stops the work."""
        ...


class InProcess:
    """One dialog after another."""

    def run(self, job: Job[T], corpus: Corpus) -> Generator[T, None, None]:
        """The result for each dialog."""
        return each_result(job, corpus)


HERE = InProcess()


@attrs.frozen
class Processes:
    """Processes on this machine: so many, or else as many as pay for their start."""

    count: int | None = None

    def run(self, job: Job[T], corpus: Corpus) -> Generator[T, None, None]:
        """The result for each dialog."""
        parts, count = parts_of(corpus), self.count
        done = 0
        began = time.perf_counter()
        while count is None and done < len(parts):
            yield from HERE.run(job, parts[done])
            done += 1
            count = _count_that_pays(time.perf_counter() - began, done, len(parts) - done)
        if count is not None and min(count, len(parts) - done) > 1:
            from rulekit.evaluation.pool import pooled  # A short run does without its imports.

            yield from pooled(job, parts[done:], min(count, len(parts) - done), _can_fork())
        else:
            for part in parts[done:]:
                yield from HERE.run(job, part)


def _can_fork() -> bool:
    """A copy of a process with threads may hang, and torch has threads that Python cannot see."""
    return sys.platform == "linux" and threading.active_count() == 1 and "torch" not in sys.modules


def _count_that_pays(seconds: float, done: int, left: int) -> int | None:
    """How many processes the parts that are left deserve, once enough has been timed to tell."""
    if seconds < 0.03:
        return None
    if "torch" in sys.modules:  # It uses every core already.
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    start = _WORTH_A_PROCESS if _can_fork() else _WORTH_A_FRESH_PROCESS
    return min(cores, int(seconds / done * left / start))
