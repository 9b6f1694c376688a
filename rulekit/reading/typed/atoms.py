"""Cuts tokens into the atoms that a grammar reads: `7:30pm` is `7`, `:`, `30` and `pm`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA
from text_to_num import alpha2digit

from rulekit import limits
from rulekit.reading.tokens import Token
from rulekit.reading.typed.chart import HYPHEN, Cell, Stretch
from rulekit.reading.typed.grammar import ATOM, plain
from rulekit.reading.typed.language import Language

_DIGIT: Final = re.compile("[0-9]")
_WRITTEN_NUMERAL: Final = re.compile(r"(0|[1-9][0-9]*)(st|nd|rd|th|[.ºªe]|ème|ère|er|)")
_NUMERAL_WORDS: Final = 12
_MOST_DIGITS: Final = 15
_MISSPELT: Final = 0.8
_CACHED_TOKENS: Final = 4096
"""Fewer than in other caches, as what a grammar makes of one number takes some kilobytes."""


class Atoms(NamedTuple):
    """A text as a grammar sees it."""

    cells: list[Cell]
    """For each atom, the words and built-in categories that start there."""
    starts: dict[int, int]
    """From the index of each atom that starts a token to that of the token."""
    ends: dict[int, int]
    """The same for the indices after their ends."""

    def are_tokens(self, stretch: Stretch) -> bool:
        """Whether a stretch is whole tokens, unlike the 30 of `19:30`."""
        return stretch.start in self.starts and stretch.end in self.ends


def atoms_of(tokens: Sequence[Token], language: Language) -> Atoms:
    """The atoms of some tokens up to the limit of numbers, between two for the text's edges."""
    numbers = [
        n for n, t in enumerate(tokens) if t.kind == "digits" or numeral_of(t.text, language)
    ]
    if len(numbers) > limits.TYPED_NUMBERS:
        tokens = tokens[: numbers[limits.TYPED_NUMBERS]]
    edge = _plain_cell(("$edge",), language)
    cells, firsts, ends = [edge], [], {}
    for index, token in enumerate(tokens):
        if token.gap == "-":
            cells.append(_plain_cell((HYPHEN, "-"), language))
        firsts.append(len(cells))
        cells += _cells(token.text, token.kind, language)
        ends[len(cells)] = index + 1
    for start, end, symbol, number in numerals(tokens, language):
        if end > start + 1:
            first, size = firsts[start], firsts[end - 1] + 1 - firsts[start]
            cells[first] = cells[first].copy()
            cells[first].add(language.grammar, Stretch(symbol, 0, size, {"n": number}))
    return Atoms([*cells, edge], {first: index for index, first in enumerate(firsts)}, ends)


def _cell(stretches: Iterable[Stretch], language: Language) -> Cell:
    cell = Cell()
    for stretch in stretches:
        cell.add(language.grammar, stretch)
    return cell


@lru_cache(limits.MEMO_ENTRIES)
def _plain_cell(symbols: tuple[str, ...], language: Language) -> Cell:
    return _cell((Stretch(symbol, 0, 1) for symbol in symbols), language)


@lru_cache(_CACHED_TOKENS)
def _cells(text: str, kind: str, language: Language) -> list[Cell]:
    """For each atom of a token, what starts there."""
    if kind in ("mark", "email") or len(text) > limits.TYPED_VALUE_ATOMS:
        return [_plain_cell((text,), language)]
    if not _DIGIT.search(text):
        return [_cell(_word(text, language), language)]
    cells, at = [], 0
    for atom in ATOM.findall(text):
        if not (atom.isascii() and atom.isdigit()):
            cells.append(_plain_cell((plain(atom), f"~{atom}"), language))
        else:
            # A figure may start the token or follow a dash, as in `1.5-2.5kg`.
            figure = (
                _figure(text, at, language.decimal_mark) if not at or text[at - 1] == "-" else None
            )
            cells.append(_digits_cell(atom, figure, language))
        at += len(atom)
    return cells


@lru_cache(_CACHED_TOKENS)
def _digits_cell(digits: str, figure: tuple[int, float] | None, language: Language) -> Cell:
    stretches = [Stretch(digits, 0, 1)]
    if len(digits) <= _MOST_DIGITS:
        symbols = ["$digits", f"${len(digits)}-digits", *["$padded"] * (digits[0] == "0" != digits)]
        stretches += [Stretch(symbol, 0, 1, {"n": int(digits)}) for symbol in symbols]
    if figure:
        stretches.append(Stretch("$figure", 0, figure[0], {"n": figure[1]}))
    return _cell(stretches, language)


def _word(text: str, language: Language) -> Iterator[Stretch]:
    word, misspelt = plain(text), language.words["misspelt"]
    yield from (Stretch(word, 0, 1), Stretch("$word", 0, 1))
    if word in language.words["small"]:
        yield Stretch("$small", 0, 1)
    if numeral := numeral_of(text, language):
        yield Stretch(numeral[0], 0, 1, {"n": numeral[1]})
    elif len(word) > 5 and word not in misspelt and not language.is_common(word):
        near = process.extractOne(word, sorted(misspelt), scorer=OSA.distance, score_cutoff=1)
        if near:
            yield Stretch(near[0], 0, 1, score=_MISSPELT)


def _figure(text: str, at: int, decimal_mark: str) -> tuple[int, float] | None:
    """The atoms in a number such as `1,200.50`, and its value.

    The other mark serves for decimals too, where it cannot part thousands.
    """
    group = "," if decimal_mark == "." else "."
    form = rf"([1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|\d+)(?:[.,](\d+))?(?![\d.,:/])"
    match = re.compile(form, re.ASCII).match(text, at, at + 4 * _MOST_DIGITS)
    if match and len(whole := match[1].replace(group, "")) <= _MOST_DIGITS:
        number = float(f"{whole}.{match[2]}") if match[2] else int(whole)
        return len(ATOM.findall(match[0])), number
    return None


def numerals(tokens: Sequence[Token], language: Language) -> Iterator[tuple[int, int, str, int]]:
    """Each run of words that spells a number: its start, its end, its category and the number."""
    for start, first in enumerate(tokens):
        if first.kind != "word" or not numeral_of(first.text, language):
            continue
        words, missed = "", False
        for end, token in enumerate(tokens[start : start + _NUMERAL_WORDS], start + 1):
            if token.kind != "word" or token.text in language.words["no-numerals"]:
                break
            words += f" {token.text}"
            found = numeral_of(words[1:], language)
            # One word may be no number, as in "a hundred and five", but not in "two and five".
            if found and not (missed and found[1] < 100):
                yield start, end, *found
            elif missed:
                break
            missed = not found


@lru_cache(limits.MEMO_ENTRIES)
def numeral_of(words: str, language: Language) -> tuple[str, int] | None:
    """`$numeral` or `$nth`, and the number, if the words spell one."""
    if not language.numerals or words in language.words["no-numerals"] or _DIGIT.search(words):
        return None
    match = _WRITTEN_NUMERAL.fullmatch(alpha2digit(words, language.numerals, 0))
    return ("$nth" if match[2] else "$numeral", int(match[1])) if match else None
