"""Measures how much each value looks and sounds like some stretch of each hypothesis."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from rulekit import limits
from rulekit.scorers.words import Splitter, unaccented

_LONGEST_STRETCH: Final = 4

_SOUNDS: Final = [
    (re.compile(letters), sound)
    for letters, sound in [
        (r"(?<=[a-z]{2}[^aeiou])e$|gh|^k(?=n)|^w(?=r)", ""),
        (r"ph|v", "f"),
        (r"t?ch|sh|[st]i(?=[ao]n)|j", "S"),
        (r"c(?=[eiy])|z", "s"),
        (r"x", "ks"),
        (r"qu", "kw"),
        (r"[cqg]", "k"),
        (r"th|d", "t"),
        (r"b", "p"),
        (r"m", "n"),
        (r"(?<=.)h", ""),
        (r"[aeiou][aeiouy]*|(?<=.)y", "a"),
        (r"(.)\1+", r"\1"),
    ]
]
"""Rough rules of English that merge what a recogniser confuses. Other scripts pass unchanged."""


@lru_cache(limits.MEMO_ENTRIES)
def sound_of(word: str) -> str:
    """A spelling that words of like sound share."""
    word = unaccented(word)
    for letters, sound in _SOUNDS:
        word = letters.sub(sound, word)
    return word


class Likeness(NamedTuple):
    """Each array has a row for each hypothesis and a column for each value."""

    letters: NDArray[np.float32]
    """From 0 to 1, for the stretch that is spelled most like the value."""
    sounds: NDArray[np.float32]
    leading: NDArray[np.float32]
    """The mean of both, among the stretches that are like no other value more."""
    stretches: NDArray[np.intp]
    """The start and the end of the stretch for which that mean is highest, on a third axis."""

    def of(self, values: NDArray[np.int64]) -> "Likeness":
        """The columns of these values."""
        return Likeness._make(table[:, values] for table in self)

    def stretch(self, row: int, column: int) -> tuple[int, int]:
        """Where a hypothesis is most like a value."""
        start, end = self.stretches[row, column].tolist()
        return start, end


class Matcher:
    """Compares stretches of words with the spellings of some values."""

    def __init__(self, spellings: Sequence[Sequence[str]], splitter: Splitter) -> None:
        """`spellings` has those of each value, which may be none."""
        cut = [splitter.words_of(text) for texts in spellings for text in texts or [""]]
        self._letters = ["".join(map(unaccented, words)) for words in cut]
        self._sounds = ["".join(map(sound_of, words)) for words in cut]
        counts = [len(texts) or 1 for texts in spellings]
        self._firsts = np.cumsum([0, *counts[:-1]]) if max(counts, default=1) > 1 else None
        # A recogniser may hear one word as two.
        self._reach = min(max(map(len, cut), default=0) + 1, _LONGEST_STRETCH)

    def match(self, hypotheses: Sequence[Sequence[str]]) -> Likeness:
        """How like each value each hypothesis is."""
        numbers: dict[tuple[str, ...], int] = {(): 0}
        places = [self._places(len(words)) for words in hypotheses]
        stretches = [
            [numbers.setdefault(tuple(words[start:end]), len(numbers)) for start, end in bounds]
            for words, bounds in zip(hypotheses, places, strict=True)
        ]
        letters = self._table(["".join(map(unaccented, s)) for s in numbers], self._letters)
        sounds = self._table(["".join(map(sound_of, s)) for s in numbers], self._sounds)
        both = (letters + sounds) / 2
        leading = both * (both >= both.max(1, keepdims=True))
        letters, sounds, leading = (
            np.stack([table[own].max(0) for own in stretches])
            for table in (letters, sounds, leading)
        )
        best = [
            np.array(at)[both[own].argmax(0)] for own, at in zip(stretches, places, strict=True)
        ]
        return Likeness(letters, sounds, leading, np.stack(best))

    def _places(self, length: int) -> list[tuple[int, int]]:
        sizes = range(1, self._reach + 1)
        return [(0, 0), *((at, at + size) for size in sizes for at in range(length - size + 1))]

    def _table(self, heard: list[str], spellings: list[str]) -> NDArray[np.float32]:
        table: NDArray[np.float32] = process.cdist(
            heard, spellings, scorer=Indel.normalized_similarity, dtype=np.float32
        )
        table[[not text for text in heard]] = 0  # Two empty texts count as equal.
        return table if self._firsts is None else np.maximum.reduceat(table, self._firsts, axis=1)
