"""Splits text into the grammar's tokens."""

import functools
import unicodedata

from lark import Token
from lark.tree import Meta

from rulekit.diagnostics import Place
from rulekit.language.grammar import tables

RESERVED = frozenset(("if", "not", "supported", "context", "evidence"))
"""These begin a condition or an expression, so nothing that could begin one may be named so.

No word may join them: files that use it as a name would break.
"""

NAME_WORDS = frozenset(
    ("user", "system", "exactly", "current", "something", "nothing", "own", "score")
)
"""The keywords that the grammar itself also takes as names."""

_JOINERS = "$_-.\u200c\u200d"


def plain_lines(text: str) -> str:
    """The text with one kind of line break and no byte order mark."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@functools.cache
def spellings() -> dict[str, str]:
    """The text of each keyword and sign, by its token type."""
    fixed = (terminal for terminal in tables().terminals if terminal.pattern.type == "str")
    return {terminal.name: terminal.pattern.value for terminal in fixed}


@functools.cache
def keywords() -> frozenset[str]:
    """The token types of the words that may also be names."""
    return frozenset(kind for kind, text in spellings().items() if text.isalpha())


def foreign_character(word: str) -> str | None:
    """The first character that has no place in a name."""
    foreign = (c for c in word if c not in _JOINERS and unicodedata.category(c)[0] not in "LMN")
    return next(foreign, None)


def tokenize(text: str) -> list[Token]:
    """The tokens, less comments. Whatever is no part of the language is a `SLIP` or a `STRAY`."""
    tokens = list(tables().parse_interactive(text, "slip").lexer_thread.lex(None))
    if not text.isascii():
        for token in tokens:
            if token.type in ("NAME", "VARIABLE") and foreign_character(token):
                token.type = "STRAY"
    return tokens


def place_of(part: Token | Meta, file: str | None) -> Place:
    """Where a token, or a part of the parser's tree, begins and ends."""
    return Place(file, part.line, part.column, end_line=part.end_line, end_column=part.end_column)
