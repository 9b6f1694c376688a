"""Cuts text into words, in any script."""

import unicodedata
from functools import lru_cache

from rulekit import limits
from rulekit.model.turn import Turn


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


def words_of(text: str) -> list[str]:
    """The words in lower case. Of all that is no letter or digit, only question marks stay."""
    return "".join(map(_spaced, unicodedata.normalize("NFKC", text.casefold()))).split()


def has_words(turn: Turn) -> bool:
    """Whether the user's text has any letter or digit."""
    return any(character.isalnum() for guess in turn.words for character in guess.text)


@lru_cache(limits.MEMO_ENTRIES)
def unaccented(word: str) -> str:
    """The word without the accents that people often leave out."""
    parts = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", "".join(c for c in parts if not "\u0300" <= c <= "\u036f"))
