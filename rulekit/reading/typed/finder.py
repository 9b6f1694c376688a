"""Finds the typed values in a text, in one language."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import get_args

from rulekit.diagnostics import NOWHERE
from rulekit.reading.tokens import Token
from rulekit.reading.typed.emails import email_mentions
from rulekit.reading.typed.language import bundled_languages, language_file, load_language
from rulekit.reading.typed.mention import TypedMention, ValueType
from rulekit.reading.typed.names import NameFinder
from rulekit.reading.typed.ordered import ordered_mentions
from rulekit.reading.typed.spelled import spelled_mentions


class TypedFinder:
    """Finds typed values by the data of one language.

    Args:
        path: The language's file.

    Raises:
        RulekitError: If the file cannot be read, or is malformed.
    """

    def __init__(self, path: Path) -> None:
        self._language = load_language(path)

    def mentions(
        self, tokens: Sequence[Token], now: datetime | None, types: Collection[str] | None = None
    ) -> list[TypedMention]:
        """The stretches that may name a typed value.

        They can overlap. "Three" is a number and a time, and "after 2" comes with its "2", for a
        phrase that has the "after" in it. But no number is found in "7 pm" or "the 3rd of May".

        Args:
            tokens: A whole utterance.
            now: What "tomorrow" and "in an hour" refer to. Without it they name nothing.
            types: The types to look for. By default, all.

        Returns:
            The mentions, by their start.
        """
        wanted = get_args(ValueType) if types is None else types
        ordered = ordered_mentions(tokens, self._language, now)
        taken = {n for m in ordered if m.score >= 0.5 for n in range(m.start, m.end)}
        found = list(ordered)
        if "code" in wanted or "phone" in wanted:
            found += spelled_mentions(tokens, self._language, taken)
        if "email" in wanted:
            found += email_mentions(tokens, self._language)
        if "name" in wanted:  # The "August" of "August 7th" is no name.
            names = NameFinder(tokens, self._language).mentions()
            found += [name for name in names if name.end - 1 not in taken]
        found += [m.implied for m in ordered if m.implied and m.type not in wanted]
        return sorted((m for m in found if m.type in wanted), key=lambda m: (m.start, -m.end))

    def name_at(self, tokens: Sequence[Token], start: int) -> TypedMention | None:
        """The person's name that starts at a token, for use after words such as "my name is"."""
        return NameFinder(tokens, self._language).name_at(start)

    def is_common(self, word: str) -> bool:
        """Whether a token's text is an everyday word, and so no misspelling of another."""
        return self._language.is_common(word)


_bundled_finder = lru_cache(TypedFinder)


def finder_of(language: str | Path) -> TypedFinder:
    """The finder for a bundled language's code, such as `en`, or for a language's file.

    Raises:
        RulekitError: If there is no such language, or its file is malformed.
    """
    path = language_file(str(language), Path(), NOWHERE)
    return _bundled_finder(path) if path in bundled_languages().values() else TypedFinder(path)
