"""Finds the names of persons, by their capitals or, in speech, by their being no everyday words."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Final

from rapidfuzz import fuzz

from rulekit.model.folding import unaccented
from rulekit.reading.tokens import Token
from rulekit.reading.typed.atoms import numeral_of
from rulekit.reading.typed.grammar import plain
from rulekit.reading.typed.language import Language
from rulekit.reading.typed.mention import TypedMention
from rulekit.reading.typed.spelled import Speller

_MOST_WORDS: Final = 5
_MOST_FILLERS: Final = 7
"""Between a name and its spelling, or a first name and the surname."""
_SPELLED_LETTERS: Final = 3
_SAME_NAME: Final = 50
"""How alike a spelling must be to a word of the name, out of 100, to stand for it."""
_CAPITALISED, _LOWER_CASE, _EVERYDAY = 0.95, 0.85, 0.65
_TWO_RARE_WORDS: Final = 0.8
_AMONG_OTHER_WORDS: Final = 0.4
"""The cued score of one capitalised word in a sentence, which may as well name a place."""


class NameFinder:
    """Finds the names in the tokens of one text."""

    def __init__(self, tokens: Sequence[Token], language: Language) -> None:
        self._tokens = tokens
        self._language = language
        self._words = language.words

    def mentions(self) -> Iterator[TypedMention]:
        """The names that have capitals or several words, or stand alone but for "yes, it's"."""
        at = 0
        while at < len(self._tokens):
            name = self.name_at(at) if self._may_start_name(at) else None
            if name and (score := self._score_with_no_cue(name)):
                yield name._replace(cued_score=min(score, name.cued_score))
            at = name.end if name else at + 1

    def _score_with_no_cue(self, name: TypedMention) -> float:
        """The most that it scores as an answer, where no words introduce it."""
        if self._stands_alone(name):
            return 1
        is_long, is_first = name.end > name.start + 1, self._starts_clause(name.start)
        if name.cued_score <= _EVERYDAY:
            return 0
        if not self._is_capitalised(name.end - 1):
            # In a transcript, two rare words in a row are as good a sign as there is.
            return _TWO_RARE_WORDS if is_long and (is_first or not self._has_capitals) else 0
        return _LOWER_CASE if is_long else 0 if is_first else _AMONG_OTHER_WORDS

    def name_at(self, start: int) -> TypedMention | None:
        """The name that starts at a token, with its title and its spelling if it has them."""
        first = start
        while self._is(first, "titles") and first < start + 3:
            first += 1 + (self._text(first + 1) == ".")
        words, end = self._spelled_at(first)
        score = _CAPITALISED
        if not words:
            words, end, score = self._written_at(first, is_announced=first > start)
        if not words:
            return None
        after = self._skip_fillers(end)
        if any(self._is(at, "surname") for at in range(end, after)):
            surname, last, _ = self._written_at(after, is_announced=True)
            words, end = (words + surname, last) if surname else (words, end)
        spelled, last = self._spelled_at(self._skip_fillers(end))
        if spelled:
            words, end, score = _respelled(words, spelled[0]), last, _CAPITALISED
        return TypedMention(start, end, "name", ((" ".join(words), 1),), 0, score)

    @cached_property
    def _has_capitals(self) -> bool:
        """Whether the user writes capitals, other than to start a clause or in a word like "I"."""
        others = (at for at in range(len(self._tokens)) if not self._is(at, "around-names"))
        return any(self._is_capitalised(at) and not self._starts_clause(at) for at in others)

    def _may_start_name(self, at: int) -> bool:
        """With no cue, few small words do: "di" in "Di Maria", but not in "sono di Roma"."""
        if self._is(at, "particles") and self._is(at, "small"):
            return self._starts_clause(at) or self._tokens[at].written[0].isupper()
        return not self._is(at, "small") or len(self._text(at)) == 1 or self._is(at, "also-names")

    def _text(self, at: int) -> str:
        return plain(self._tokens[at].text) if 0 <= at < len(self._tokens) else ""

    def _is(self, at: int, listed: str) -> bool:
        return self._text(at) in self._words[listed]

    def _is_word(self, at: int) -> bool:
        is_word = at < len(self._tokens) and self._tokens[at].kind == "word"
        return is_word and not any(c in "0123456789+#-" for c in self._tokens[at].text)

    def _is_capitalised(self, at: int) -> bool:
        written = self._tokens[at].written if self._is_word(at) else ""
        return written[:1].isupper() and not written[1:].isupper()

    def _is_everyday(self, at: int) -> bool:
        text = self._text(at)
        return self._language.is_common(text) or bool(numeral_of(text, self._language))

    def _starts_clause(self, at: int) -> bool:
        return at == 0 or self._tokens[at - 1].ends_clause

    def _ends_clause(self, at: int) -> bool:
        return at + 1 >= len(self._tokens) or self._tokens[at + 1].ends_clause

    def _is_rare(self, at: int) -> bool:
        """Whether a word is a name or nothing that the language's lists know."""
        if not self._is_word(at) or self._is(at, "no-names") or self._is(at, "around-names"):
            return False
        return not self._is_everyday(at) or (
            self._is(at, "also-names") and not self._is(at, "small")
        )

    def _written_at(self, start: int, is_announced: bool) -> tuple[list[str], int, float]:
        """The words of a name, the index after them, and the cued score."""
        end = at = start
        while at < start + 2 * _MOST_WORDS and self._is_word(at):
            is_initial = len(self._tokens[at].text) == 1 and self._text(at).isascii()
            if is_initial and (self._text(at + 1) == "." or not self._is(at, "small")):
                if self._spelled_at(at)[0]:
                    break
                at += 1 + (self._text(at + 1) == ".")
            elif self._belongs(at, start, is_announced):
                end = at = at + 1
            elif self._is(at, "particles"):
                at += 1
            else:
                break
        tokens = self._tokens[start:end]
        words = "".join(token.gap + token.written for token in tokens).lstrip(" -").split()
        if not words or len(words) > _MOST_WORDS:
            return [], start, 0
        words[-1] = words[-1].removesuffix("'s").removesuffix("’s")
        if all(map(self._is_everyday, range(start, end))) and not is_announced:
            if end > start + 1 and not all(self._is(at, "also-names") for at in range(start, end)):
                return [], start, 0  # "Good Morning"
            is_plain = self._is_capitalised(start) and self._is(start, "also-names")
            return words, end, _LOWER_CASE if is_plain else _EVERYDAY
        return words, end, _CAPITALISED if self._is_capitalised(end - 1) else _LOWER_CASE

    def _belongs(self, at: int, start: int, is_announced: bool) -> bool:
        """Whether a word is the first of a name, or continues it."""
        if self._is(at, "no-names") or self._is(at, "around-names") or self._is(at, "titles"):
            return False
        is_capitalised, is_last = self._is_capitalised(at), self._ends_clause(at)
        if at == start:
            if self._is_rare(at):
                return True
            if self._is(at, "also-names"):  # "Will Okafor", but not "will you".
                return (
                    is_last
                    or self._is_rare(at + 1)
                    or (is_capitalised and not self._starts_clause(at))
                )
            # "Harding" and "Summers" only look like everyday words with an ending.
            is_derived = is_last and not self._is(at, "common")
            is_marked = is_announced or is_derived or not self._starts_clause(at)
            return is_capitalised and is_marked and not self._is(at, "small")
        if self._tokens[at].gap == "-" or is_capitalised:
            return (
                self._tokens[at].gap == "-"
                or self._is_capitalised(start)
                or self._is_rare(at)
                or self._is(start, "particles")
            )
        if self._is_capitalised(start) and not is_last:
            return False
        return self._is_rare(at) or (is_last and self._is(at, "also-names"))

    def _spelled_at(self, start: int) -> tuple[list[str], int]:
        """The one word that letters spell from a token on, if they do, and the index after them."""
        letters, end = "", start
        if len(self._text(start)) != 1 and self._text(start) not in self._language.spelling:
            return [], start
        for group in Speller(self._tokens, self._language).run_at(start):
            is_letter = group.text.isalpha() and len(set(group.text)) == 1
            is_pronoun = letters and group.doubtful and group.start > end and group.text == "I"
            if not is_letter or (is_pronoun and self._is_word(group.end)):
                break
            letters, end = letters + group.text, group.end
        is_spelled = sum(len(token.text) == 1 for token in self._tokens[start:end]) > 1 or (
            end - start > _SPELLED_LETTERS and not self._is_everyday(start)
        )
        return (
            ([letters.capitalize()], end)
            if is_spelled and len(letters) >= _SPELLED_LETTERS
            else ([], start)
        )

    def _is_filler(self, at: int) -> bool:
        is_mark = 0 <= at < len(self._tokens) and self._tokens[at].kind == "mark"
        return is_mark or self._is(at, "around-names") or self._is(at, "surname")

    def _skip_fillers(self, start: int) -> int:
        ends = range(start, start + _MOST_FILLERS)
        return next((at for at in ends if not self._is_filler(at)), start)

    def _stands_alone(self, name: TypedMention) -> bool:
        """Whether the rest of its clause only leads up to it or trails off."""
        for at, step in ((name.start - 1, -1), (name.end, 1)):
            for _ in range(_MOST_FILLERS):
                if not 0 <= at < len(self._tokens) or self._tokens[at].ends_clause:
                    break
                if not self._is_filler(at):
                    return False
                at += step
        return True


def _respelled(words: list[str], spelled: str) -> list[str]:
    """The name with its spelling in place of the word that it is most like, or else after it."""
    if spelled.casefold() == "".join(words).casefold():
        return words
    likeness, index = max((fuzz.ratio(w.lower(), spelled.lower()), n) for n, w in enumerate(words))
    if likeness < _SAME_NAME:
        return [*words, spelled]
    is_same = "".join(filter(str.isalpha, unaccented(words[index].lower()))) == spelled.lower()
    return words if is_same else [*words[:index], spelled, *words[index + 1 :]]
