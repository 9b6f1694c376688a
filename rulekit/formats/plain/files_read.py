"""Notes which files are read: so that no output replaces one, and to watch them for edits."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from os import PathLike
from pathlib import Path

from rulekit.diagnostics import Place, error

_noted: ContextVar[dict[str, None] | None] = ContextVar("files_read", default=None)


@contextmanager
def noting_reads() -> Iterator[dict[str, None]]:
    """Gives the paths that are read in the block, as keys. Outside such a block, none is noted."""
    paths: dict[str, None] = {}
    token = _noted.set(paths)
    try:
        yield paths
    finally:
        _noted.reset(token)


def note_read(path: str | PathLike[str]) -> None:
    """Note that a file is read, or that a folder is searched."""
    if (paths := _noted.get()) is not None:
        paths[os.fspath(path)] = None


def _identity(path: str | Path) -> tuple[int, int] | None:
    """The same for every link to a file, and every spelling of its path."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_dev, status.st_ino


def refuse_if_read(output: str | PathLike[str], skip: int = 0) -> int:
    """Raise an error if replacing this file or folder would destroy something that was read.

    Gives how many paths it has checked, which a later call for the same output may `skip`.
    """
    paths, target = _noted.get(), Path(output).resolve()
    if not paths or _identity(target) is None:
        return 0
    inside = target.rglob("*") if target.is_dir() else ()
    at_stake = set(map(_identity, (target, *inside))) - {None}
    for path in islice(paths, skip, None):
        if _identity(path) in at_stake:
            message = f"the command reads {path}, and would write over it"
            raise error("bad-option", message, Place(os.fspath(output)), "name another output")
    return len(paths)
