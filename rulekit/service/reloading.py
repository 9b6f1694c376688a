"""Follows the edits to the files, and keeps the last version of them that loaded."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Final, Literal

from rulekit.diagnostics import RulekitError
from rulekit.service.loading import LoadOptions

Stamps = dict[Path, tuple[int, ...] | None]

_RETRY: Final = 2.0
"""Seconds between tries at a broken edit. It may be mended in a file that is not yet followed."""


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = {}
    for path in paths:
        try:
            status = path.stat()
            stamps[path] = status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino
        except OSError:
            stamps[path] = None
    return stamps


class Reloader:
    """It can be pickled, so a worker starts from rules that load, whatever is on the disk."""

    def __init__(self, load_options: LoadOptions) -> None:
        self._load_options = load_options
        self.problem: str | None = None
        """Why the files as they stand are not being served."""
        self._tried = 0.0
        self._load()

    def _load(self) -> None:
        began = time.time_ns()
        self.loaded = self._load_options.load()
        self.loaded_at = time.time()
        self._seen = _stamps(self.loaded.files)
        # A file that was saved during the load may have been read before it was.
        self._read = {
            path: None if stamp and began <= stamp[0] <= time.time_ns() else stamp
            for path, stamp in self._seen.items()
        }

    def refresh(self, settled: bool = False) -> Literal["loaded", "broken"] | None:
        """Load the files if they have changed. Gives what is news, if anything is.

        Unless they are known to be `settled`, they must first stay the same from one call to the
        next, because half of a file that is being saved may be a valid one.
        """
        earlier, self._seen = self._seen, _stamps(self._seen)
        due = self._seen != self._read or (self.problem and time.time() > self._tried + _RETRY)
        if not due or not (settled or self._seen == earlier):
            return None
        known = self.problem
        try:
            self._load()
        except Exception as problem:  # Not even a fault of rulekit's own may stop the old rules.
            self.problem = str(problem) if isinstance(problem, RulekitError) else repr(problem)
            self._read, self._tried = self._seen, time.time()
            return None if self.problem == known else "broken"
        self.problem = None
        return "loaded"
