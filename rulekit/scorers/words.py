"""Cuts text into the words that scorers read. A model keeps the splitter that it learned with."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from rulekit import limits
from rulekit.model.turn import Turn
from rulekit.reading.tokens import Token, tokens_of

_CLITIC: Final = re.compile("['’]([A-Za-z]{1,2})$")


class Splitter(NamedTuple):
    """A way to cut text into words."""

    name: str
    """As a model folder records it."""
    words_of: Callable[[str], list[str]]
    """The words in lower case. Of the marks between them, only question marks stay."""
    is_exact: Callable[[str], bool]
    """Whether one character more or less makes this word another, and no misspelling."""


def words_in(tokens: Iterable[Token]) -> Iterator[tuple[int, str]]:
    """Each word with the index of its token. "Patel's" is `patel` and `'s`, and "I'm" no `m`."""
    for index, token in enumerate(tokens):
        if clitic := _CLITIC.search(token.written):
            cut = len(token.text) - len(clitic[1])
            yield from ((index, token.text[:cut]), (index, f"'{token.text[cut:]}"))
        elif token.kind != "mark" or token.text == "?":
            yield index, token.text


def _token_words(text: str) -> list[str]:
    return [word for _, word in words_in(tokens_of(text))]


def _is_code(word: str) -> bool:
    return any(character.isdecimal() or character in "+#-@" for character in word)


@lru_cache(limits.MEMO_ENTRIES)
def _spaced(character: str) -> str:
    if unicodedata.category(character)[0] not in "LMN":
        return " ? " if character == "?" else " "
    # Chinese and Japanese put no spaces between words, so each of their characters stands alone.
    return (
        f" {character} "
        if unicodedata.east_asian_width(character) == "W" and not ("가" <= character <= "힣")
        else character
    )


def _letter_runs(text: str) -> list[str]:
    return "".join(map(_spaced, unicodedata.normalize("NFKC", text.casefold()))).split()


TOKENS: Final = Splitter("tokens", _token_words, _is_code)
"""That of the phrase reader, which keeps `19:30` and `C#` whole."""
LETTER_RUNS: Final = Splitter("letter-runs", _letter_runs, str.isdecimal)
"""That of the models of version 1, which cuts at whatever is no letter or digit."""
SPLITTERS: Final = {splitter.name: splitter for splitter in (TOKENS, LETTER_RUNS)}


def has_words(turn: Turn) -> bool:
    """Whether the user's text has any letter or digit."""
    return any(character.isalnum() for guess in turn.words for character in guess.text)


@lru_cache(limits.MEMO_ENTRIES)
def unaccented(word: str) -> str:
    """The word without the accents that people often leave out. Stored models depend on it."""
    parts = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", "".join(c for c in parts if not "\u0300" <= c <= "\u036f"))
