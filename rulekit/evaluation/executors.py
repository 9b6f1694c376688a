"""Does a job for each dialog of a corpus: here, in local processes, or on a cluster."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import Any, Protocol, TypeVar

import attrs

from rulekit.diagnostics import Place, RulekitError
from rulekit.formats.corpora.opening import Corpus
from rulekit.model.dialog import Dialog

T = TypeVar("T")
Out = TypeVar("Out", covariant=True)

PART_DIALOGS = 20
"""Small parts keep memory flat and workers evenly busy, and are quickly redone or abandoned."""
_WORTH_A_PROCESS = 0.2
"""Seconds of work that pay for starting one more process as a copy of this one."""
_WORTH_A_FRESH_PROCESS = 2.0


class Job(Protocol[Out]):
    """Work on one dialog. The job and its results must pickle."""

    @property
    def labels(self) -> bool:
        """Whether it needs the labels."""
        ...

    @property
    def words(self) -> bool:
        """Whether it needs the words."""
        ...

    def __call__(self, dialog: Dialog) -> Out: ...


class Executor(Protocol):
    """Somewhere to do jobs. All give the same results, and the same first error, in order."""

    def run(self, job: Job[T], corpus: Corpus) -> Generator[T, None, None]:
        """The result for each dialog. Closing the generator stops the work."""
        ...


class InProcess:
    """One dialog after another."""

    def run(self, job: Job[T], corpus: Corpus) -> Generator[T, None, None]:
        """The result for each dialog."""
        for dialog in corpus.dialogs(labels=job.labels, words=job.words):
            try:
                result = job(dialog)
            except RulekitError as problem:
                raise problem.within(Place(str(corpus.path), dialog=dialog.id)) from None
            yield result


HERE = InProcess()


def parts_of(corpus: Corpus) -> list[Corpus]:
    """The corpus in small parts that are cheap to send."""
    count = sys.maxsize if corpus.size is None else max(corpus.size // PART_DIALOGS, 16)
    return attrs.evolve(corpus, ontology=None).parts(count)


def part_results(job: Job[T], part: Corpus) -> list[T] | RulekitError:
    """What a worker does. Bad input is a result like another, since no retry would mend it."""
    try:
        return list(HERE.run(job, part))
    except RulekitError as problem:
        return problem


def in_order(submit: Callable[[Corpus], Any], parts: Iterable[Corpus], ahead: int) -> Iterator[Any]:
    """The results of the futures that `submit` gives, with at most `ahead` parts under way."""
    futures = map(submit, parts)
    pending = deque(islice(futures, ahead))
    while pending:
        results = pending.popleft().result()
        if isinstance(results, RulekitError):
            raise results
        pending.extend(islice(futures, 1))
        yield from results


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
