"""Finds an ontology's names in the user's words, at a cost that hardly grows with their number."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Final, Generic, Literal, NamedTuple, TypeVar

import attrs

from rulekit import limits
from rulekit.model.folding import unaccented
from rulekit.reading.tokens import Token, tokens_of

T = TypeVar("T")

EXACT, INFLECTED, MISSPELT = range(3)
"""How far some words are from a name. Splitting, joining and shortening count as inflecting."""

Breaks = Literal["marks", "small words"] | None
"""What may stand between the words of a name: "Washington, DC", "book a table"."""

_SHORTEST_STEM: Final = 3
_FORMS_OF_ONE_ENDING: Final = 3
"""A group of endings with more than this has several that differ in meaning."""
_SHORTEST_COMPOUND_PART: Final = 4
_LONGEST_COMPOUND: Final = 40
_SHORTEST_MISSPELT: Final = 5
_SHORTEST_MISSPELT_STEM: Final = 7
_SHORTEST_MISSPELT_TWICE: Final = 9
_MOST_CANDIDATES: Final = 3
"""A word that is a slip away from more names than this says nothing about any."""
_DOUBLED: Final = re.compile(r"(.)\1+")
_QUOTES: Final = frozenset("\"'“”„«»‹›‚*_[]{}¿¡")


def read_tokens(text: str) -> list[Token]:
    """The tokens that phrases see: all but quotation marks and the like. "L'" is read as "l"."""
    return [
        token._replace(text=token.text[:-1]) if token.text.endswith("'") else token
        for token in tokens_of(text)
        if token.text not in _QUOTES
    ]


def name_words(text: str) -> list[str]:
    """The words of a name in the form in which they are looked up, without its punctuation."""
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.lower().split()
    return [unaccented(token.text) for token in read_tokens(text) if not token.ends_clause]


@attrs.frozen
class WordForms:
    """What a language says about the forms of its words. All are as `name_words` gives them."""

    small: frozenset[str]
    """Articles, pronouns and the like."""
    is_common: Callable[[str], bool]
    """Whether a word is too ordinary to be a misspelling."""
    articles: frozenset[str] = frozenset()
    """The words that a listed value may lose at its start."""
    endings: Sequence[Sequence[str]] = ()
    """Groups of endings that inflect into each other."""
    sounds: Sequence[Sequence[str]] = ()
    """Groups of letters that sound alike."""
    synonyms: Mapping[str, Sequence[str]] = attrs.field(factory=dict)
    """The words that may stand for each word inside a longer name."""
    letters: Mapping[str, str] = attrs.field(factory=dict)
    """The letter that each of these stands for, as `ae` does for the `a` of "ä"."""
    joints: Sequence[str] = ()
    """What may stand between the two parts of a compound. With none, no word is split."""


class Found(NamedTuple, Generic[T]):
    """A name that some tokens spell."""

    end: int
    meanings: Sequence[T]
    distance: int
    """`EXACT`, `INFLECTED` or `MISSPELT`."""


class Lexicon(Generic[T]):
    """Names and what they mean. A name's key is its words without spaces."""

    def __init__(self, forms: WordForms) -> None:
        self._forms = forms
        self._meanings: dict[str, list[T]] = {}
        self._prefixes: set[str] = set()
        self._breaks: set[tuple[str, Breaks]] = set()
        """What may follow each prefix before the name goes on."""
        self._words: set[str] = set()
        self._only_parts: set[str] = set()
        self._by_plain_letters: dict[str, str] = {}
        """The words and keys in which a letter is typed as several, by their form without that."""
        self._variants = lru_cache(limits.MEMO_ENTRIES)(self._find_variants)
        self._inflections = lru_cache(limits.MEMO_ENTRIES)(self._find_inflections)
        self._sound_of = {letters: group[0] for group in forms.sounds for letters in group}
        longest_first = sorted(filter(None, self._sound_of), key=len, reverse=True)
        self._sounds = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def add(self, words: Sequence[str], meaning: T, breaks: Breaks = None) -> None:
        """Enters a name. All must be entered before the first search."""
        if not 0 < len(words) <= limits.NAME_WORDS:
            return
        self._words.update(words)
        key = words[0]
        for word in words[1:]:
            self._prefixes.add(key)
            if breaks:
                self._breaks.add((key, breaks))
            key += word
        self._meanings.setdefault(key, []).append(meaning)
        for text in (*words, key) if self._forms.letters else ():
            if (plain := self._plain_letters(text)) != text:
                self._by_plain_letters[plain] = text
        self._only_parts.discard(key)

    def add_part(self, word: str, meaning: T) -> None:
        """Enters a word of a longer name. Unlike a name, it may still be a form of another."""
        if word not in self._meanings:
            self._only_parts.add(word)
        self._meanings.setdefault(word, []).append(meaning)

    def meanings(self, key: str) -> Sequence[T]:
        """What the name with this key means."""
        return self._meanings.get(self._known(key) or key, ())

    def find(
        self, tokens: Sequence[Token], numerals: Mapping[int, Iterable[tuple[int, str]]]
    ) -> Iterator[tuple[int, Found[T]]]:
        """Every name whose words are all there, in order.

        Args:
            tokens: The user's words.
            numerals: For the tokens at which a number in words starts, its end and its digits.

        Returns:
            The index of each name's first token, with what was found there.
        """
        words = [unaccented(token.text) for token in tokens]
        steps = [self._steps(tokens, words, at) for at in range(len(tokens))]
        for at, numbers in numerals.items():
            steps[at] = [*steps[at], *((end, digits, EXACT) for end, digits in numbers)]
        for start in filter(steps.__getitem__, range(len(tokens))):
            paths, last = [(start, "", EXACT)], min(len(tokens), start + limits.NAME_WORDS)
            for at, prefix, distance in paths:
                if prefix and at + 1 < last:
                    onward = at + 1, prefix, distance
                    if self._may_skip(prefix, tokens[at], words[at - 1]) and onward not in paths:
                        paths.append(onward)
                for end, word, further in steps[at]:
                    if distance == further == MISSPELT or _splits_number(prefix, word, tokens[at]):
                        continue
                    key, farthest = prefix + word, max(distance, further)
                    # A word that is a name itself, as a synonym is, stands for no other.
                    alone = not prefix and further and end == at + 1
                    if key in self._meanings and not (alone and self._is_name(words[at])):
                        yield start, Found(end, self._meanings[key], farthest)
                    goes_on = key in self._prefixes and end < last
                    if goes_on and (end, key, farthest) not in paths:
                        paths.append((end, key, farthest))

    def _is_name(self, word: str) -> bool:
        return word in self._meanings and word not in self._only_parts

    def _may_skip(self, prefix: str, token: Token, before: str) -> bool:
        if token.ends_clause:
            abbreviated = token.text == "." and len(before) <= 3
            return abbreviated or (prefix, "marks") in self._breaks
        return (prefix, "small words") in self._breaks and token.text in self._forms.small

    def _steps(
        self, tokens: Sequence[Token], words: Sequence[str], at: int
    ) -> list[tuple[int, str, int]]:
        """The words of names that may start at a token, each with its end and its distance."""
        if tokens[at].ends_clause:
            return []
        word = words[at]
        steps = [(at + 1, other, distance) for other, distance in self._variants(word)]
        if word[:_SHORTEST_STEM] not in self._openings:
            return steps
        # "North side" is "Northside" and "u s a" is "USA", but "I ran" is not "Iran".
        joined, spelled = word, len(word) == 1
        for end in range(at + 2, min(at + 6, len(words)) + 1):
            token, piece = tokens[end - 1], words[end - 1]
            spelled = spelled and len(piece) == 1
            if token.kind == "mark" or (joined[-1].isdecimal() and piece[0].isdecimal()):
                break
            is_one_word = spelled or token.gap == "-" or token.kind == "digits"
            if not is_one_word and (end > at + 3 or word in self._forms.small or len(piece) == 1):
                break
            joined += piece
            if joined in self._words:
                steps.append((end, joined, EXACT if token.gap == "-" else INFLECTED))
            elif end == at + 2:
                steps += [(end, other, INFLECTED) for other in self._inflections(joined)]
        return steps

    def _find_variants(self, word: str) -> list[tuple[str, int]]:
        synonyms = (other for other in self._forms.synonyms.get(word, ()) if other in self._words)
        variants = [(known, EXACT)] if (known := self._known(word)) else []
        variants += ((other, INFLECTED) for other in (*self._inflections(word), *synonyms))
        if variants or not word.isalpha() or self._forms.is_common(word):
            return variants
        return [(other, MISSPELT) for other in self._parts(word) or self._misspellings(word)]

    def _known(self, word: str) -> str | None:
        """The word or key of a name that this is, however its letters are typed."""
        if word in self._words or word in self._meanings:
            return word
        plain = self._plain_letters(word)
        is_known = plain in self._words or plain in self._meanings
        return plain if is_known else self._by_plain_letters.get(plain)

    def _plain_letters(self, word: str) -> str:
        for typed, letter in self._forms.letters.items():
            word = word.replace(typed, letter)
        return word

    def _find_inflections(self, word: str) -> list[str]:
        if word in self._forms.small or not word.isalpha():
            return []
        known = filter(None, map(self._known, self._with_other_endings(word)))
        # "Olive" may be "olives" and "box" "boxes", but "week" is seldom "weekly".
        return [
            other
            for other in known
            if len(other) <= len(word) + 1
            or not self._forms.is_common(word)
            or self._has_long_ending(other)
        ]

    def _has_long_ending(self, word: str) -> bool:
        """Whether it ends in the longer form of an ending of one letter, as "es" is of "s"."""
        return any(
            word[-1] in group and word[-2:] in group and len(group) <= _FORMS_OF_ONE_ENDING
            for group in self._forms.endings
        )

    def _with_other_endings(self, word: str) -> Iterable[str]:
        return dict.fromkeys(
            word.removesuffix(ending) + other
            for group in self._forms.endings
            for ending in group
            if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM
            for other in group
            if other != ending
        )

    def _parts(self, word: str) -> list[str]:
        """The words of names in a compound of two, each part of which is such a word or common."""
        if not self._forms.joints or len(word) > _LONGEST_COMPOUND:
            return []
        for at in range(_SHORTEST_COMPOUND_PART, len(word) - _SHORTEST_COMPOUND_PART + 1):
            for joint in filter(word[:at].endswith, self._forms.joints):
                parts = word[: at - len(joint)], word[at:]
                named = [[k] if (k := self._known(p)) else self._inflections(p) for p in parts]
                if any(named) and all(map(self._is_part, parts, named)):
                    return [*named[0], *named[1]]
        return []

    def _is_part(self, part: str, named: list[str]) -> bool:
        is_word = bool(named) or self._forms.is_common(part)
        return is_word and len(part) >= _SHORTEST_COMPOUND_PART and part not in self._forms.small

    def _misspellings(self, word: str) -> list[str]:
        """The words of names that this is a misspelling of, as it is or without its ending."""
        endings = {e for group in self._forms.endings if "" in group for e in group if e}
        stems = (word.removesuffix(e) for e in sorted(endings) if word.endswith(e))
        long_stems = sorted((s for s in stems if len(s) >= _SHORTEST_MISSPELT_STEM), key=len)
        return next(filter(None, map(self._near_words, (word, *reversed(long_stems)))), [])

    def _near_words(self, word: str) -> list[str]:
        """The words of names that sound like this one, or else are the fewest slips away."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if len(word) < _SHORTEST_MISSPELT - 1:
            return []
        by_sound, by_shape = self._near_indexes
        found = by_sound.get(self._sound(word), [])
        for slips in range(1, 2 + (len(word) >= _SHORTEST_MISSPELT_TWICE - 1)):
            shortest = _SHORTEST_MISSPELT if slips == 1 else _SHORTEST_MISSPELT_TWICE
            # The first letter is seldom wrong. Two slips are looked for only after the second.
            found = found or [
                other
                for length in range(max(len(word) - slips, shortest), len(word) + slips + 1)
                for other, _, _ in process.extract(
                    word,
                    by_shape.get((word[:slips], length), ()),
                    scorer=OSA.distance,
                    score_cutoff=slips,
                    limit=_MOST_CANDIDATES + 1,
                )
            ]
        return found if len(found) <= _MOST_CANDIDATES else []

    def _sound(self, word: str) -> str:
        return _DOUBLED.sub(r"\1", self._sounds.sub(lambda found: self._sound_of[found[0]], word))

    @cached_property
    def _openings(self) -> set[str]:
        """The first few letters of the words of names."""
        return {word[:size] for word in self._words for size in range(1, _SHORTEST_STEM + 1)}

    @cached_property
    def _near_indexes(self) -> tuple[dict[str, list[str]], dict[tuple[str, int], list[str]]]:
        """The words of names by their sound, and by their first letters and length."""
        by_sound, by_shape = defaultdict(list), defaultdict(list)
        for word in sorted(self._words - self._forms.small):
            if word.isalpha() and len(word) >= _SHORTEST_MISSPELT - 1:
                by_sound[self._sound(word)].append(word)
                by_shape[word[:1], len(word)].append(word)
                by_shape[word[:2], len(word)].append(word)
        return by_sound, by_shape


def _splits_number(prefix: str, word: str, token: Token) -> bool:
    """Whether two numbers side by side would be taken for one, as "1 2" for "12"."""
    return token.gap == " " and prefix.isdecimal() and word[0].isdecimal()
