"""Compiles the rules of a language's grammar for typed values. docs/reading.md describes them."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Final, NamedTuple

from rulekit import limits
from rulekit.diagnostics import Place, RulekitError, did_you_mean, error
from rulekit.model.folding import unaccented
from rulekit.reading.tokens import tokens_of

PARTS: Final = ("base", "from", "until", "implied")
"""The fields that hold a whole stretch. The others hold a number."""
FIELDS: Final = (
    *("n", "seconds", "days", "months", "sign", "loose", "adults"),
    *("year", "month", "day", "yyyymmdd", "weekday", "nth", "easter", "plus"),
    *("step", "week-step", "month-step", "year-step", "first", "last"),
    *("hour", "minute", "hhmm", "offset", "near", "am"),
)
_WEIGHTS: Final = ("score", "cued", "share")

ATOM: Final = re.compile(r"[0-9]+|[:.,/-]|[^0-9:.,/-]+")
"""A grammar reads a token such as `7:30pm` in these parts."""
_ITEM: Final = re.compile(r"[][()<>|]|[^][()<>|\s]+")
_REFERENCE: Final = re.compile(r"([$@])([\w-]+)(?:\{(\d+)-(\d+)\})?(?::([+*]?)([\w-]+))?")
_SETTING: Final = re.compile(r"([+*]?)([a-z-]+)=(-?\d{1,12}(?:\.\d{1,12})?)")
_CLOSERS: Final = {"(": ")", "[": "]", "<": ">"}


class Item(NamedTuple):
    """One place in a pattern: a word, or a category such as `$digits{1-31}:day`."""

    symbol: str
    """The word, or `$` and the category."""
    bounds: tuple[int, int] | None = None
    """What the stretch's number `n` must lie within."""
    field: str = ""
    """Where the stretch or its number goes. With none, all its fields are taken over."""
    operator: str = ""
    """`+` or `*` to add to the field or multiply it. With neither, it must be new."""
    visible: bool = False
    """It was written with `@`, so it stays a mention inside the longer one."""
    context: bool = False
    """It stood in `<…>`, so it is only looked at."""


class Rule(NamedTuple):
    """One way to match a pattern, and what it makes."""

    symbol: str
    items: tuple[Item, ...]
    settings: tuple[tuple[str, str, float], ...]
    """Each has an operator, a field and a number."""
    score: float | None
    cued: float | None
    share: float


class Node(NamedTuple):
    """A place in the tree of all patterns, which share their beginnings."""

    following: dict[str, "Node"]
    rules: list[Rule]
    """Those whose pattern ends here."""


def compile_grammar(
    categories: Mapping[str, list[tuple[str, Place]]], built_in: Collection[str]
) -> Node:
    """Turns the lines of each category into one tree of patterns.

    Args:
        categories: The lines, each with its place.
        built_in: The categories that a pattern may use without any lines.

    Returns:
        The root of the tree.

    Raises:
        RulekitError: If a line is malformed, too large, or names an unknown category or field.
    """
    root = Node({}, [])
    known = {*categories, *built_in}
    size = 0
    for category, lines in categories.items():
        for line, place in lines:
            pattern, _, result = line.partition("=>")
            settings, weights = _settings(result, place)
            for items in _alternatives(iter(_ITEM.findall(pattern)), "", known, place):
                if all(item.context for item in items):
                    raise _malformed("this pattern can match no word", place)
                size += 1
                _check_size(size, place)
                node = root
                for item in items:
                    node = node.following.setdefault(item.symbol, Node({}, []))
                score, cued, share = map(weights.get, _WEIGHTS)
                node.rules.append(Rule(f"${category}", items, settings, score, cued, share or 1))
    return root


def plain(text: str) -> str:
    """A token's text as a language's file has it: without accents or an elision's apostrophe."""
    return unaccented(text.removesuffix("'") or text)


def _malformed(message: str, place: Place, hint: str | None = None) -> RulekitError:
    return error("bad-grammar", message, place, hint)


def _check_size(size: int, place: Place) -> None:
    if size > limits.GRAMMAR_PATTERNS:
        message = f"written out, this grammar has more than {limits.GRAMMAR_PATTERNS:,} patterns"
        raise error("limit", message, place, "give the choices a category of their own")


def _check_name(kind: str, name: str, known: Collection[str], place: Place) -> None:
    if name not in known:
        raise _malformed(f"there is no {kind} '{name}'", place, did_you_mean(name, known))


def _settings(
    text: str, place: Place
) -> tuple[tuple[tuple[str, str, float], ...], dict[str, float]]:
    """What follows `=>`: the fields that it sets, and its weights."""
    settings, weights = [], {}
    for written in text.split():
        if not (match := _SETTING.fullmatch(written)):
            raise _malformed(f"expected a setting such as month=3, but found '{written}'", place)
        operator, field, number = match[1], match[2], float(match[3])
        _check_name("field", field, (*FIELDS, *_WEIGHTS), place)
        if field not in _WEIGHTS:
            settings.append((operator, field, number))
        elif not operator and (number > 0 if field == "share" else 0 <= number <= 1):
            weights[field] = number
        else:
            allowed = "above 0" if field == "share" else "from 0 to 1"
            raise _malformed(f"'{field}' must be set to a number {allowed}", place)
    return tuple(settings), weights


def _alternatives(
    written: Iterator[str], closer: str, known: Collection[str], place: Place, depth: int = 0
) -> list[tuple[Item, ...]]:
    """Every sequence of items that the pattern matches, up to the closing bracket."""
    if depth > limits.NESTING:
        raise error("limit", f"this is nested more than {limits.NESTING} deep", place)
    finished: list[tuple[Item, ...]] = []
    growing: list[tuple[Item, ...]] = [()]
    while (text := next(written, "")) != closer:
        if not text or text in _CLOSERS.values():
            raise _malformed("the brackets of this pattern do not match", place)
        if text == "|":
            finished, growing = finished + growing, [()]
            continue
        if text in _CLOSERS:
            choices = _alternatives(written, _CLOSERS[text], known, place, depth + 1)
        else:
            choices = [_items(text, known, place)]
        if text == "[":
            choices.append(())
        elif text == "<":
            choices = [tuple(item._replace(context=True) for item in items) for items in choices]
        _check_size(len(finished) + len(growing) * len(choices), place)
        growing = [before + choice for before in growing for choice in choices]
    return finished + growing


def _items(text: str, known: Collection[str], place: Place) -> tuple[Item, ...]:
    if text[0] == "~" and len(text) > 1:
        return (Item(text),)
    if text[0] not in "$@" or len(text) == 1:
        tokens = tokens_of(text.removesuffix("'") or text)
        return tuple(Item(atom) for token in tokens for atom in ATOM.findall(plain(token.text)))
    if not (match := _REFERENCE.fullmatch(text)):
        raise _malformed(f"expected a category such as $digits:day, but found '{text}'", place)
    sigil, category, low, high, operator, field = match.groups("")
    _check_name("category", category, known, place)
    _check_name("field", field or "_", (*FIELDS, *PARTS, "_"), place)
    bounds = (int(low), int(high)) if low else None
    return (Item(f"${category}", bounds, field, operator, sigil == "@"),)
