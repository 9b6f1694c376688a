"""Builds the parser's tables from grammars/rules.lark, and keeps them in the user's cache."""

import functools
import zlib

import lark

from rulekit.bundled import bundled_folder
from rulekit.language.disk_cache import cached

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
    name = f"grammar-{lark.__version__}-{key:08x}"
    return cached(name, lambda: build(grammar), lark.Lark.save, lark.Lark.load)
