"""Writes a file or a folder whole, or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

from rulekit.diagnostics import Place, RulekitError, error
from rulekit.formats.plain.files_read import refuse_if_read


def _beside(target: Path) -> Path:
    """A fresh name in the same folder, since only a rename within one file system is atomic."""
    return target.with_name(f".{target.name[:50]}.{os.urandom(6).hex()}.tmp")


def _unwritable(path: str | PathLike[str], cause: str | None) -> RulekitError:
    return error("file", f"cannot write it: {cause}", Place(os.fspath(path)))


def _open(path: Path, mode: str, binary: bool) -> IO[Any]:
    return path.open(f"{mode}b") if binary else path.open(mode, encoding="utf-8", newline="")


@contextmanager
def _blaming(path: str | PathLike[str]) -> Iterator[None]:
    """Names the output in the system's errors, such as that of a full disk, which name no file."""
    try:
        yield
    except BrokenPipeError:  # Whoever read the output has seen enough.
        raise
    except OSError as problem:
        raise _unwritable(path, problem.strerror or str(problem)) from None


@contextmanager
def replacing(
    path: str | PathLike[str], binary: bool = False, edit: bool = False
) -> Iterator[IO[Any]]:
    """A file to write, which takes the place of `path` if the block ends well.

    Text is UTF-8, with line endings as written. Missing folders are made. A file that the
    command reads is refused, unless the command is there to `edit` it.
    """
    given = Path(path)
    with _blaming(path):
        if given.is_dir():
            raise _unwritable(path, "it is a folder")
        if given.exists() and not given.is_file():  # A pipe or a device must not be renamed over.
            with _open(given, "w", binary) as file:
                yield file
            return
        checked = 0 if edit else refuse_if_read(path)
        target = given.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = _beside(target)
        try:
            with _open(scratch, "x", binary) as file:
                yield file
            if not edit:  # Dialogs and models are read while the output is written.
                refuse_if_read(path, skip=checked)
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: str | PathLike[str]) -> Iterator[Path]:
    """An empty folder to fill, which takes the place of `path` if the block ends well.

    All that `path` held is deleted, so the caller must first see that it may be.
    """
    target = Path(path).resolve()
    if target.exists() and not target.is_dir():
        raise _unwritable(path, "it is not a folder")
    if Path.cwd().is_relative_to(target):
        raise _unwritable(path, "the current folder cannot be replaced")
    scratch, old = _beside(target), _beside(target)
    try:
        with _blaming(path):
            scratch.mkdir(parents=True)
            yield scratch
            refuse_if_read(path)
            if target.exists():
                target.rename(old)
            scratch.rename(target)
    finally:
        if old.exists() and not target.exists():
            old.rename(target)
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)
