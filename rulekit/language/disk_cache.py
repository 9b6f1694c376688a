"""Keeps what is slow to make, and the same in every run, in the user's own cache folder."""

import contextlib
import os
import pickle
from collections.abc import Callable
from typing import BinaryIO, TypeVar

import platformdirs

T = TypeVar("T")


def cached(
    name: str,
    make: Callable[[], T],
    save: Callable[[T, BinaryIO], None] = pickle.dump,
    load: Callable[[BinaryIO], T] = pickle.load,
) -> T:
    """What `make` gives, from the file of this name if it is there.

    The name must change with all that the result depends on.
    """
    path = platformdirs.user_cache_path("rulekit") / f"{name}.pickle"
    # A damaged pickle can raise anything, and making it anew is the answer to all of it.
    with contextlib.suppress(Exception), path.open("rb") as file:
        return load(file)
    made = make()
    draft = path.with_suffix(f".{os.urandom(8).hex()}")
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as output:
                save(made, output)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return made
