"""Finds codes and phone numbers, typed whole or spoken character by character."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import Final, NamedTuple

from rulekit import limits
from rulekit.model.folding import unaccented
from rulekit.reading.tokens import Token
from rulekit.reading.typed.atoms import numeral_of, numerals
from rulekit.reading.typed.language import Language
from rulekit.reading.typed.mention import TypedMention, ValueType

_SEPARATORS: Final = frozenset(",.-/()#")
_SHORT_WORD: Final = 3
"""An unknown word of so few letters may be letters of a code, as in "qx 4710"."""
_PHONE_DIGITS: Final = 7
_CODE_LENGTH: Final = 4


class Group(NamedTuple):
    """Some tokens that spell characters: `47`, "double five", or "q as in queen"."""

    start: int
    end: int
    text: str
    """In capitals."""
    doubtful: bool
    """The word has an everyday meaning too, as "a", "oh" and "why" have."""


class Speller:
    """Reads the characters that the tokens of one text spell."""

    def __init__(self, tokens: Sequence[Token], language: Language) -> None:
        self._tokens = tokens
        self._language = language

    def group_at(self, start: int, may_repeat: bool = True) -> Group | None:
        """The characters that start at a token. A word such as "double" may repeat the first."""
        tokens, language = self._tokens, self._language
        if start >= len(tokens):
            return None
        token = tokens[start]
        word = unaccented(token.text)
        spelled = language.spelling.get(word, "")
        if spelled[1:].isdigit():
            if not (may_repeat and (group := self.group_at(start + 1, may_repeat=False))):
                return None
            text = group.text[0] * (int(spelled[1]) - 1) + group.text
            return Group(start, group.end, text, False)
        if numeral_of(token.text, language):
            window = tokens[start : start + 5]
            said = [n for n in numerals(window, language) if n[0] == 0 and n[2] == "$numeral"]
            if said:
                return Group(start, start + said[-1][1], str(said[-1][3]), False)
        is_common = language.is_common(word)
        letter = word if len(word) == 1 and word.isalpha() else spelled
        if letter.isalnum() and letter.isascii():
            end = self._after_example(start + 1, letter)
            return Group(start, end, letter.upper(), is_common and end == start + 1)
        text = re.sub(r"(?<=\d)[-./](?=\d)", "", word)
        if spelled == "+" or not (text.isascii() and text.isalnum()):
            return Group(start, start + 1, "+", word != "+") if "+" in (word, spelled) else None
        is_shouted = token.written.isupper() and len(word) <= (_SHORT_WORD if is_common else 10)
        if not word.isalpha() or is_shouted or (len(word) <= _SHORT_WORD and not is_common):
            return Group(start, start + 1, text.upper(), word.isalpha() and is_common)
        return None

    def _after_example(self, start: int, letter: str) -> int:
        """The index after the "as in queen" that may follow a letter."""
        links = self._language.words["spelling-links"]
        for at, token in enumerate(self._tokens[start : start + 4], start):
            word = unaccented(token.text)
            if word not in links and (word != "," or at > start):
                is_linked = at > start and self._tokens[at - 1].kind == "word"
                return at + 1 if is_linked and len(word) > 1 and word[0] == letter else start
        return start

    def run_at(self, start: int) -> list[Group]:
        """The groups that follow each other from a token on, with commas or the like between."""
        fillers = self._language.words["spelling-fillers"]
        run: list[Group] = []
        at = start
        while at < len(self._tokens) and len(run) < limits.TYPED_VALUE_ATOMS:
            word = unaccented(self._tokens[at].text)
            if run and at - run[-1].end < 3 and (word in _SEPARATORS or word in fillers):
                at += 1
            elif (group := self.group_at(at)) and not (run and group.text == "+"):
                run.append(group)
                at = group.end
            else:
                break
        return run


def spelled_mentions(
    tokens: Sequence[Token], language: Language, taken: Container[int]
) -> Iterator[TypedMention]:
    """The mentions of codes and phone numbers.

    Args:
        tokens: A whole utterance.
        language: Its language.
        taken: The tokens that plainly name a date or the like. They are a code only when cued.
    """
    speller = Speller(tokens, language)
    at = 0
    while at < len(tokens):
        if run := _with_zeros(speller.run_at(at)):
            yield from _mentions("code", [group for group in run if group.text != "+"], taken)
            for is_phone, groups in groupby(run, lambda g: g.text.isdigit() or g.text == "+"):
                yield from _mentions("phone", list(groups), taken) if is_phone else ()
        elif _is_rare_word(word := tokens[at].text, language):
            yield TypedMention(at, at + 1, "code", ((word.upper(), 1),), 0, 0.5)
        at = run[-1].end if run else at + 1


def _is_rare_word(word: str, language: Language) -> bool:
    """Such a word may be a code of letters alone."""
    return word.isascii() and word.isalpha() and not language.is_common(word)


def _with_zeros(run: list[Group]) -> list[Group]:
    """An "oh" beside a digit is a zero."""
    for index in (*range(len(run)), *reversed(range(len(run)))):
        beside = run[max(index - 1, 0) : index + 2]
        if run[index].text in ("O", "OO", "OOO") and any(g.text.isdigit() for g in beside):
            run[index] = run[index]._replace(text="0" * len(run[index].text))
    return run


def _mentions(type: ValueType, run: list[Group], taken: Container[int]) -> Iterator[TypedMention]:
    """The likeliest reading of a run, with others for a slot that it does not fit."""
    core = run[_strays(run) : len(run) - _strays(run[::-1], last=True)]
    if not core or all(group.text == "+" for group in core):
        if type == "code" and len(run) == 1:
            yield _mention(type, run, taken)._replace(cued_score=0.3)
        return
    breaks = [
        n
        for n in range(1, len(run))
        if run[n].start > run[n - 1].end or len(run[n].text) > 3 or len(run[n - 1].text) > 3
    ]
    cuts = sorted({0, 1, len(run) - 1, len(run), *breaks[:2], *breaks[-2:]})
    others = sorted((run[a:b] for a in cuts for b in cuts if a < b), key=len, reverse=True)
    # A run of too many characters is invalid. Only everyday words and whole groups may be left out.
    others = [part for part in others if part != core and _may_stand_alone(part, run, breaks)]
    fallbacks = tuple(_mention(type, part, taken) for part in others)
    yield _mention(type, core, taken)._replace(fallbacks=fallbacks)


def _may_stand_alone(part: list[Group], run: list[Group], breaks: list[int]) -> bool:
    first, last = run.index(part[0]), run.index(part[-1]) + 1
    starts = first in (0, *breaks) or all(group.doubtful for group in run[:first])
    return starts and (last in (len(run), *breaks) or all(group.doubtful for group in run[last:]))


def _strays(run: list[Group], last: bool = False) -> int:
    """How many everyday words at one end of a run are no characters: the "a" of "a QX4710"."""
    for count, group in enumerate(run):
        rest = run[count + 1 :]
        is_joined = bool(rest) and (rest[0].end == group.start or rest[0].start == group.end)
        is_zero = group.text == "0" and (last or is_joined)
        is_letter = group.text in ("A", "I", "O") and len(rest) > 1 and len(rest[0].text) == 1
        if not group.doubtful or is_zero or is_letter or (group.text == "+" and len(rest) > 1):
            return count
    return len(run)


def _mention(type: ValueType, groups: list[Group], taken: Container[int]) -> TypedMention:
    text = "".join(group.text for group in groups)
    start, end = groups[0].start, groups[-1].end
    if all(index in taken for index in range(start, end)):
        score, cued = 0.0, 0.6
    elif type == "phone":
        score, cued = 0.9 * (len(text) >= _PHONE_DIGITS), 0.97
    else:
        is_mixed = not (text.isdigit() or text.isalpha())
        score = (0.6 if is_mixed else 0.3) * (len(text) >= _CODE_LENGTH)
        cued = 0.8 if text.isalpha() and end - start == 1 else 0.95
    return TypedMention(start, end, type, ((text, 1),), score, cued)
