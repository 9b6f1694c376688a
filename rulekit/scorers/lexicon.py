"""Finds the places where words look like a spelling of a value, however many values there are."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Final, Generic, TypeVar

import attrs
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix

from rulekit import limits
from rulekit.scorers.words import LETTER_RUNS, Splitter, unaccented

Meaning = TypeVar("Meaning")

_ALIKE: Final = 0.62
"""Words that share less of their letters have nothing to do with each other."""
_STEM: Final = 4
"""Words that start with the same letters count as barely alike, as "Weststadt" and "Westen"."""
_SHUFFLED: Final = 0.7
"""What a spelling keeps if its words come in another order, as in "Indian, in the north"."""
_MOST_ALIKE: Final = 8
_COVERED: Final = 0.45
_MOST_SPELLINGS: Final = 24
_MOST_PLACES: Final = 3
_REACH: Final = 6


@attrs.frozen
class Mention(Generic[Meaning]):
    """Some words that look like one spelling."""

    meanings: Sequence[Meaning]
    places: tuple[int, ...]
    """In rising order."""
    likeness: float
    """From 0 to 1: the mean over the spelling's words, where long and rare ones count more."""
    least_likeness: float
    """That of its worst matched word."""
    prefix: float
    """Like `likeness`, for the share of each word that is matched from its start."""
    letters: int
    words: int


class Lexicon(Generic[Meaning]):
    """An index of spellings by their words."""

    def __init__(self, spellings: Iterable[tuple[str, Meaning]], splitter: Splitter) -> None:
        self._is_exact = splitter.is_exact
        # Models of version 1 learned with "a1234" as a near match to 1234, and "1 2" as 12.
        self._is_strict = splitter is not LETTER_RUNS
        meanings: dict[tuple[str, ...], dict[Meaning, None]] = defaultdict(dict)
        for spelling, meaning in spellings:
            if words := tuple(map(unaccented, splitter.words_of(spelling))):
                meanings[words][meaning] = None
                if len(words) == 2:  # "North american" is also typed as one word.
                    meanings[_joined(words),][meaning] = None
        self._spellings = list(meanings)
        self._meanings = [tuple(found) for found in meanings.values()]
        counts = Counter(word for words in meanings for word in set(words))
        self._weights = [_weights(words, counts) for words in meanings]
        postings = defaultdict(list)
        for number, words in enumerate(meanings):
            for word, weight in zip(words, self._weights[number], strict=True):
                postings[word].append((number, weight))
        self._postings = {
            word: tuple(map(np.array, zip(*found, strict=True))) for word, found in postings.items()
        }
        self._words = [word for word in postings if not (self._is_strict and self._is_exact(word))]
        self._stems: dict[str, list[str]] = defaultdict(list)
        for word in self._words:
            self._stems[word[:_STEM]].append(word)
        self._memo: dict[str, list[tuple[str, float]]] = {}

    def _alike(self, word: str) -> list[tuple[str, float]]:
        """The indexed words that look like this one."""
        if (found := self._memo.get(word)) is None:
            if len(word) < 3 or self._is_exact(word):  # One letter more makes these something else.
                found = [(word, 1.0)] if word in self._postings else []
            else:
                similarity = Indel.normalized_similarity
                hits = process.extract(
                    word, self._words, scorer=similarity, score_cutoff=_ALIKE, limit=_MOST_ALIKE
                )
                kin = dict.fromkeys(self._stems.get(word[:_STEM], ())[:_MOST_ALIKE], _ALIKE)
                found = list((kin | {other: likeness for other, likeness, _ in hits}).items())
            if len(self._memo) >= limits.MEMO_ENTRIES:
                self._memo.clear()
            self._memo[word] = found
        return found

    def mentions(self, words: Sequence[str]) -> list[Mention[Meaning]]:
        """The best matches in a row of words."""
        plain = list(map(unaccented, words))
        hits: dict[str, list[_Hit]] = defaultdict(list)
        for place, word in enumerate(plain):
            for other, likeness in self._alike(word):
                hits[other].append(_Hit(likeness, (place,), word))
        for place, pair in enumerate(pairwise(plain)):  # "Sea food" is "seafood".
            joined = _joined(pair)
            if joined in self._postings and not (self._is_strict and joined.isdecimal()):
                hits[joined].append(_Hit(1.0, (place, place + 1), joined))
        if not hits:
            return []
        numbers, weights = zip(*(self._postings[word] for word in hits), strict=True)
        best = [max(hit.likeness for hit in found) for found in hits.values()]
        shares = np.concatenate(weights) * np.repeat(best, list(map(len, weights)))
        covered = np.bincount(np.concatenate(numbers), shares)
        (likely,) = np.nonzero(covered >= _COVERED)
        chosen = likely[np.argsort(-covered[likely], kind="stable")[:_MOST_SPELLINGS]]
        found = {
            (self._meanings[number], mention.places): mention
            for number in chosen[::-1].tolist()  # Of two spellings of one thing, the better stays.
            for mention in self._mentions_of(number, hits)
        }
        return list(found.values())

    def _mentions_of(
        self, number: int, hits: Mapping[str, list["_Hit"]]
    ) -> Iterable[Mention[Meaning]]:
        """One for each place of the spelling's weightiest word, with its other words near by."""
        words, weights = self._spellings[number], self._weights[number]
        heard = [
            (weight, word) for weight, word in zip(weights, words, strict=True) if word in hits
        ]
        key = max(heard)[1]
        for anchor in sorted(hits[key], key=lambda hit: -hit.likeness)[:_MOST_PLACES]:
            places: list[int] = []
            likeness, prefix, least = 0.0, 0.0, float(len(heard) == len(words))
            for weight, word in heard:
                hit = anchor if word == key else _nearest(hits[word], anchor, len(words) + _REACH)
                if hit:
                    places += hit.places
                    likeness += weight * hit.likeness
                    prefix += weight * Prefix.similarity(word, hit.text) / len(word)
                least = min(least, hit.likeness if hit else 0)
            if places != sorted(places):
                likeness *= _SHUFFLED
            if likeness >= _COVERED:
                size = sum(map(len, words)), len(words)
                meanings, span = self._meanings[number], tuple(sorted(set(places)))
                yield Mention(meanings, span, likeness, least, prefix, *size)


@attrs.frozen
class _Hit:
    likeness: float
    places: tuple[int, ...]
    text: str


def _joined(words: Iterable[str]) -> str:
    return "".join(words).replace("'", "")


def _nearest(hits: Iterable[_Hit], anchor: _Hit, reach: int) -> _Hit | None:
    def distance(hit: _Hit) -> int:
        return abs(hit.places[0] - anchor.places[0])

    near = (hit for hit in hits if 0 < distance(hit) <= reach)
    return max(near, key=lambda hit: hit.likeness - 0.02 * distance(hit), default=None)


def _weights(words: Sequence[str], counts: Mapping[str, int]) -> list[float]:
    weights = [math.sqrt(len(word)) / math.log2(2 + counts[word]) for word in words]
    return [weight / sum(weights) for weight in weights]
