"""Builds the parser's tables from grammars/rules.lark, and keeps them in the user's cache."""

import contextlib
import functools
import os
import zlib
from pathlib import Path

import lark
import platformdirs

from rulekit.bundled import bundled_folder

STARTS = ("rule_file", "turn", "acts", "guesses", "wordings", "slip")


def grammar_text() -> str:
    """The grammar as it ships."""
    return (bundled_folder("grammars") / "rules.lark").read_text(encoding="utf-8")


def build(grammar: str) -> lark.Lark:
    """Make the tables, which takes about a second."""
    return lark.Lark(
        grammar, parser="lalr", lexer="basic", start=list(STARTS), propagate_positions=True
    )


@functools.cache
def tables() -> lark.Lark:
    """The tables, from the cache if they are there."""
    grammar = grammar_text()
    # Lark's own `cache=True` would unpickle a file from the temp folder that all users share.
    key = zlib.crc32(f"{STARTS}{grammar}".encode())
    path = platformdirs.user_cache_path("rulekit") / f"grammar-{lark.__version__}-{key:08x}.pickle"
    # A damaged pickle can raise anything, and building anew is the answer to all of it.
    with contextlib.suppress(Exception), path.open("rb") as file:
        return lark.Lark.load(file)
    built = build(grammar)
    with contextlib.suppress(OSError):
        _save(built, path)
    return built


def _save(built: lark.Lark, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.urandom(8).hex()}")
    try:
        with draft.open("wb") as file:
            built.save(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
