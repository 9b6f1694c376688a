"""Finds email addresses, typed or spoken: "jo dot li at example dot org"."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from rulekit.model.folding import unaccented
from rulekit.reading.tokens import Token
from rulekit.reading.typed.language import Language
from rulekit.reading.typed.mention import TypedMention
from rulekit.reading.typed.spelled import Speller

_JOINERS: Final = frozenset("._-+")
_MOST_PARTS: Final = 40


class _Part(NamedTuple):
    start: int
    end: int
    text: str
    is_common: bool


def email_mentions(tokens: Sequence[Token], language: Language) -> Iterator[TypedMention]:
    """The mentions of email addresses."""
    for at, token in enumerate(tokens):
        if token.kind == "email":
            yield TypedMention(at, at + 1, "email", ((token.text, 1),), 0.97, 0.99)
    if not any(language.spelling.get(token.text, token.text) == "@" for token in tokens):
        return
    parts = list(_parts(tokens, language))
    for at, part in enumerate(parts):
        if part.text == "@":
            name = _mailbox(parts[max(at - _MOST_PARTS, 0) : at])
            domain = _domain(parts[at + 1 : at + _MOST_PARTS])
            if name and domain:
                address = "".join(each.text for each in (*name, part, *domain))
                # "Book it at example.org" names no address.
                score = 0.1 if all(each.is_common for each in name) else 0.85
                yield TypedMention(
                    name[0].start, domain[-1].end, "email", ((address, 1),), score, 0.9
                )


def _parts(tokens: Sequence[Token], language: Language) -> Iterator[_Part]:
    """The words, with "dot", "seven" and "b as in boy" turned into their characters."""
    speller = Speller(tokens, language)
    at = 0
    while at < len(tokens):
        token = tokens[at]
        word = unaccented(token.text)
        symbol, group = language.spelling.get(word, ""), speller.group_at(at)
        if token.gap == "-":
            yield _Part(at, at, "-", False)
        if symbol and not symbol.isalnum():
            part = _Part(at, at + 1, symbol, False)
        elif group and (group.end > at + 1 or (group.text.isdigit() and token.kind == "word")):
            part = _Part(at, group.end, group.text.lower(), False)
        elif word == "." and not token.gap and (at + 1 == len(tokens) or tokens[at + 1].gap):
            part = _Part(at, at + 1, "", False)  # It ends a sentence.
        else:
            is_common = language.is_common(word) and word not in language.words["also-names"]
            part = _Part(at, at + 1, word, is_common and len(word) > 1)
        yield part
        at = part.end


def _mailbox(before: list[_Part]) -> list[_Part]:
    """The parts before the "at", back to an everyday word that no dot or the like joins to them."""
    name: list[_Part] = []
    for part in reversed(before):
        is_needed = not name or name[0].text in _JOINERS
        if not (
            part.text in _JOINERS or (part.text.isalnum() and (is_needed or not part.is_common))
        ):
            break
        name.insert(0, part)
    return name if name and name[0].text.isalnum() and name[-1].text.isalnum() else []


def _domain(after: list[_Part]) -> list[_Part]:
    """The parts after the "at", up to the word after the last dot."""
    end = 0
    for count, part in enumerate(after, 1):
        previous = after[count - 2].text if count > 1 else ""
        if not (part.text.isalnum() or (part.text in _JOINERS and previous.isalnum())):
            break
        is_spelled = len(part.text) == len(previous) == 1 and previous.isalpha()
        if part.text.isalpha() and (previous == "." or (is_spelled and end == count - 1 > 0)):
            end = count
        elif (
            part.text not in _JOINERS
            and previous not in _JOINERS
            and (end or (count > 3 and len(part.text) > 1))
        ):
            break
    return after[:end]
