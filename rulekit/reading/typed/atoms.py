"""Cuts tokens into the atoms that a grammar reads: `7:30pm` is `7`, `:`, `30` and `pm`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA
from text_to_num import alpha2digit

from rulekit import limits
from rulekit.model.folding import unaccented
from rulekit.reading.tokens import Token
from rulekit.reading.typed.chart import HYPHEN, Stretch
from rulekit.reading.typed.language import Language

_ATOM: Final = re.compile(r"[0-9]+|[:.,/-]|[^0-9:.,/-]+")
_WRITTEN_NUMERAL: Final = re.compile(r"(0|[1-9][0-9]*)(st|nd|rd|th|[.ºªe]|ème|ère|er|)")
_NUMERAL_WORDS: Final = 12
_MOST_DIGITS: Final = 15
_MISSPELT: Final = 0.8


class Atoms(NamedTuple):
    """A text as a grammar sees it."""

    leaves: list[list[Stretch]]
    """For each atom, the words and built-in categories that start there."""
    starts: dict[int, int]
    """From the index of each atom that starts a token to that of the token."""
    ends: dict[int, int]
    """The same for the indices after their ends."""

    def are_tokens(self, stretch: Stretch) -> bool:
        """Whether a stretch is whole tokens, unlike the 30 of `19:30`."""
        return stretch.start in self.starts and stretch.end in self.ends


def atoms_of(tokens: Sequence[Token], language: Language) -> Atoms:
    """The atoms of some tokens, between two that stand for the edges of the text."""
    leaves = [[Stretch("$edge", 0, 1)]]
    firsts, ends = [], {}
    for index, token in enumerate(tokens):
        if token.gap == "-":
            leaves.append([Stretch(s, len(leaves), len(leaves) + 1) for s in (HYPHEN, "-")])
        firsts.append(len(leaves))
        for readings in _readings(token.text, token.kind, language):
            at = len(leaves)
            leaves.append([Stretch(s, at, at + size, n, p, p) for s, size, n, p in readings])
        ends[len(leaves)] = index + 1
    leaves.append([Stretch("$edge", len(leaves), len(leaves) + 1)])
    for start, end, symbol, number in numerals(tokens, language):
        leaves[firsts[start]].append(
            Stretch(symbol, firsts[start], firsts[end - 1] + 1, {"n": number})
        )
    return Atoms(leaves, {first: index for index, first in enumerate(firsts)}, ends)


_Reading = tuple[str, int, dict[str, float], float]
"""A symbol, the number of atoms that it spans, its fields and its score."""


@lru_cache(limits.MEMO_ENTRIES)
def _readings(text: str, kind: str, language: Language) -> list[list[_Reading]]:
    """For each atom of a token, what starts there."""
    if kind != "digits":
        return [list(_word_readings(unaccented(text), kind, language))]
    found: list[list[_Reading]] = []
    atoms = _ATOM.findall(text)
    for atom in atoms:
        if not (atom.isascii() and atom.isdigit()):
            found.append([(unaccented(atom), 1, {}, 1), (f"~{atom}", 1, {}, 1)])
            continue
        symbols = ["$digits", f"${len(atom)}-digits", *["$padded"] * (atom[0] == "0" != atom)]
        fields: dict[str, float] = {"n": int(atom) if len(atom) <= _MOST_DIGITS else -1}
        found.append([(s, 1, fields, 1) for s in symbols] if fields["n"] >= 0 else [("", 1, {}, 1)])
    at = 0
    for index, atom in enumerate(atoms):
        # A figure may start the token or follow a dash, as in `1.5-2.5kg`.
        if not index or atoms[index - 1] == "-":
            found[index].extend(_figure(text, at, language.decimal_mark))
        at += len(atom)
    return found


def _word_readings(word: str, kind: str, language: Language) -> Iterator[_Reading]:
    yield word, 1, {}, 1
    if kind != "word":
        return
    yield "$word", 1, {}, 1
    if word in language.words["small"]:
        yield "$small", 1, {}, 1
    elif len(word) > 5 and word not in language.words["misspelt"] and not language.is_common(word):
        near = process.extractOne(
            word, sorted(language.words["misspelt"]), scorer=OSA.distance, score_cutoff=1
        )
        if near:
            yield near[0], 1, {}, _MISSPELT


def _figure(text: str, at: int, decimal_mark: str) -> Iterator[_Reading]:
    """A number in digits, with its thousands and decimals, such as `1,200.50`.

    The other mark serves for decimals too, where it cannot part thousands.
    """
    group = "," if decimal_mark == "." else "."
    form = rf"([1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|\d+)(?:[.,](\d+))?(?![\d.,:/])"
    match = re.compile(form, re.ASCII).match(text, at, at + 4 * _MOST_DIGITS)
    if match and len(whole := match[1].replace(group, "")) <= _MOST_DIGITS:
        number = float(f"{whole}.{match[2]}") if match[2] else int(whole)
        yield "$figure", len(_ATOM.findall(match[0])), {"n": number}, 1


def numerals(tokens: Sequence[Token], language: Language) -> Iterator[tuple[int, int, str, int]]:
    """Each run of words that spells a number: its start, its end, its category and the number."""
    if not language.numerals:
        return
    for start, first in enumerate(tokens):
        if first.kind != "word" or not _numeral(first.text, language.numerals):
            continue
        words, missed = "", False
        for end, token in enumerate(tokens[start : start + _NUMERAL_WORDS], start + 1):
            if token.kind != "word" or token.text in language.words["no-numerals"]:
                break
            words += f" {token.text}"
            found = _numeral(words[1:], language.numerals)
            # One word may be no number, as in "a hundred and five", but not in "two and five".
            if found and not (missed and found[1] < 100):
                yield start, end, *found
            elif missed:
                break
            missed = not found


@lru_cache(limits.MEMO_ENTRIES)
def _numeral(words: str, code: str) -> tuple[str, int] | None:
    match = _WRITTEN_NUMERAL.fullmatch(alpha2digit(words, code, 0))
    return ("$nth" if match[2] else "$numeral", int(match[1])) if match else None
