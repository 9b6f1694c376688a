"""Does a job on a Dask cluster, whose workers have rulekit and see the data at the same paths."""

import logging
import pickle
import threading
from collections.abc import Generator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, TypeVar

import attrs

from rulekit.diagnostics import error, missing_extra
from rulekit.evaluation.jobs import Job, in_order, part_results, parts_of
from rulekit.formats.corpora.opening import Corpus
from rulekit.version import __version__

T = TypeVar("T")

_held = threading.local()
"""In each thread of a worker, the last job: a tracker is compiled once, and never shared."""


def _work(job: bytes, part: Corpus) -> Any:
    if getattr(_held, "source", None) != job:
        _held.job, _held.source = pickle.loads(job), job
    return part_results(_held.job, part)


@attrs.frozen
class Cluster:
    """The workers of a running scheduler. The parts of one that dies are done by the others."""

    address: str
    patience: float = 30.0
    """Seconds to wait for the scheduler, and then for its first worker."""

    def run(self, job: Job[T], corpus: Corpus) -> Generator[T, None, None]:
        """The result for each dialog."""
        try:
            from distributed import Client, KilledWorker
            from distributed.utils import silence_logging_cmgr
        except ImportError:
            raise missing_extra("--scheduler", "cluster") from None

        # Nested, so that the workers can run it even if they lack rulekit.
        def version_there() -> str | None:
            try:
                from rulekit.version import __version__
            except ImportError:
                return None
            return __version__

        try:
            client = Client(self.address, timeout=self.patience, set_as_default=False)
        except (OSError, ValueError) as problem:
            raise self._failed(f"cannot reach it: {problem}") from None
        # Dask logs a traceback for a lost scheduler, which the errors below tell in a line.
        with silence_logging_cmgr(logging.CRITICAL), client:
            try:
                client.wait_for_workers(1, timeout=self.patience)
            except TimeoutError:
                raise self._failed("it has no workers") from None
            for worker, version in client.run(version_there).items():
                if version != __version__:
                    has = f"rulekit {version}" if version else "no rulekit"
                    raise self._failed(f"the worker {worker} has {has}, and needs {__version__}")
            # A task, unlike scattered data, is made again if the worker that holds it dies.
            source = client.submit(bytes, pickle.dumps(job), pure=False)
            submit = partial(client.submit, _work, source, pure=False)
            threads = sum(client.nthreads().values())
            try:
                yield from in_order(submit, parts_of(corpus), ahead=max(4 * threads, 32))
            except KilledWorker:
                raise self._failed("one part of the data killed several workers") from None
            except CancelledError:
                raise self._failed("it went away before the work was done") from None

    def _failed(self, cause: str) -> Exception:
        return error("cluster", f"the scheduler at {self.address} cannot do the work: {cause}")
