"""The patterns of phrases and wordings, such as `{refusal} [the] $value`, and their parser."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from string import digits
from typing import Final, assert_never

import attrs

from rulekit import limits
from rulekit.diagnostics import did_you_mean
from rulekit.model.slot import TYPES

MENTION_KINDS: Final = (
    *("value", "slot", "domain", "task"),
    *("number", "ordinal", "duration", "characters"),
)
VALUE_FORMS: Final = ("clear", "listed", "open", "proper", "phrase", *TYPES)

_CLOSERS: Final = {"(": ")", "[": "]", "<": ">"}
_PIECE: Final = re.compile(
    r"""
      (?P<gap> \.\.\. | … )
    | \{ (?P<wording> [^{}\s]+ ) \}
    | \$ (?P<kind> [A-Za-z_]+ ) (?P<digit> [0-9]? ) (?: : (?P<form> [a-z]+ ) )?
    | (?P<stem> (?: \\\S | (?! \.\.\. ) [^\s()\[\]<>{}|^$…*~=\\] )+ )
      (?P<endings> \[ [\w'|]+ \] | \( [\w'|]+ \) )?
    | (?P<sign> \^\^ | \S )
    """,
    re.VERBOSE,
)


@attrs.frozen
class Words:
    """Text without spaces, which the reader cuts into tokens as it does the user's."""

    text: str


@attrs.frozen
class Series:
    """Its parts, one straight after the other. With none, it matches no word."""

    parts: tuple["Pattern", ...]


@attrs.frozen
class Alternatives:
    """Any one of its options."""

    options: tuple["Pattern", ...]


@attrs.frozen
class SameWords:
    """`A = B`: the words that the first part matches, if each other part matches just those too."""

    parts: tuple["Pattern", ...]


@attrs.frozen
class Nearby:
    """`<…>`: words that must be there, but that the phrase does not explain."""

    inner: "Pattern"


@attrs.frozen
class Gap:
    """`...`: a few words of one clause, or none."""


@attrs.frozen
class Edge:
    """`^`, the start or end of a clause, or `^^`, that of the whole text."""

    of_text: bool = False


@attrs.frozen
class WordingUse:
    """`{NAME}`."""

    name: str


@attrs.frozen
class MentionVariable:
    """`$value`, `$slot2`, `$value:clear` and the like."""

    kind: str
    """One of `MENTION_KINDS`."""
    digit: str = ""
    form: str = ""
    """One of `VALUE_FORMS`, or none."""

    @property
    def binds(self) -> tuple[str, ...]:
        """The names of the variables that it gives a text: a value also gives its slot."""
        own = self.kind + self.digit
        return (f"slot{self.digit}", own) if self.kind == "value" else (own,)


Pattern = (
    Words | Series | Alternatives | SameWords | Nearby | Gap | Edge | WordingUse | MentionVariable
)
NO_WORDS: Final = Series(())
FAULTY: Final = Series(tuple(MentionVariable(k, d) for k in MENTION_KINDS for d in ("", *digits)))
"""Stands for a pattern that does not parse. It binds every variable, so none is reported too."""


class BadPattern(ValueError):
    """What is wrong with a pattern. Whoever knows where it was written adds the place."""

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


def parse_pattern(text: str) -> Pattern:
    """Reads one pattern.

    Args:
        text: What stands between the quotes.

    Returns:
        Its tree. The wordings that it uses are not looked up.

    Raises:
        BadPattern: If it is empty, too long or malformed, or has an unknown variable.
    """
    if len(text) > limits.PATTERN_CHARACTERS:
        message = f"it has {len(text):,} characters; the limit is {limits.PATTERN_CHARACTERS:,}"
        raise BadPattern(message, "split it into several patterns")
    return _group(_PIECE.finditer(text), "", 0)


def _group(pieces: Iterator[re.Match[str]], opener: str, depth: int) -> Pattern:
    """The alternatives up to the bracket that closes `opener`, or with none, up to the end."""
    if depth > limits.PATTERN_NESTING:
        raise BadPattern(f"its brackets nest more than {limits.PATTERN_NESTING} deep")
    options: list[list[list[Pattern]]] = [[[]]]
    """Each with the sides of its `=`, and each side with its parts."""
    for piece in pieces:
        sign = piece["sign"]
        if not sign:
            options[-1][-1].append(_leaf(piece))
        elif sign == "|":
            options.append([[]])
        elif sign == "=":
            options[-1].append([])
        elif sign in ("^", "^^"):
            options[-1][-1].append(Edge(sign == "^^"))
        elif sign in _CLOSERS:
            options[-1][-1].append(_group(pieces, sign, depth + 1))
        elif sign == _CLOSERS.get(opener):
            break
        elif sign in "{}":
            raise BadPattern(f"its '{sign}' encloses no name", "use a wording as in {refusal}")
        elif sign == "$":
            raise BadPattern("its '$' starts no variable", "write one such as $value")
        elif sign in _CLOSERS.values():
            raise BadPattern(f"its '{sign}' closes nothing")
        else:
            hint = "'...' matches any few words, and two backslashes before a sign match that sign"
            raise BadPattern(f"'{sign}' means nothing in a pattern", hint)
    else:
        if opener:
            raise BadPattern(f"its '{opener}' is never closed", f"add '{_CLOSERS[opener]}'")
    if not all(map(all, options)):
        raise BadPattern("it has an empty alternative or side", "put what may be left out in [ ]")
    found = [_one(SameWords, [_one(Series, parts) for parts in sides]) for sides in options]
    if opener == "[":
        found.append(NO_WORDS)
    inner = _one(Alternatives, found)
    return Nearby(inner) if opener == "<" else inner


def _one(kind: type[Series | Alternatives | SameWords], parts: list[Pattern]) -> Pattern:
    return parts[0] if len(parts) == 1 else kind(tuple(parts))


def _leaf(piece: re.Match[str]) -> Pattern:
    if piece["gap"]:
        return Gap()
    if piece["wording"]:
        return WordingUse(piece["wording"])
    if stem := re.sub(r"\\(.)", r"\1", piece["stem"] or ""):
        if not (group := piece["endings"]):
            return Words(stem)
        endings = group[1:-1].split("|") + [""] * (group[0] == "[")
        return Alternatives(tuple(Words(stem + ending) for ending in endings))
    kind, form = piece["kind"], piece["form"] or ""
    if kind not in MENTION_KINDS:
        hint = did_you_mean(f"${kind}", (f"${known}" for known in MENTION_KINDS))
        hint = f"{hint} (a value of any slot is $value, which binds $slot too)"
        raise BadPattern(f"'${kind}' is no kind of mention", hint)
    if form and kind != "value":
        raise BadPattern(f"only $value takes a form such as ':{form}'", "put spaces around a colon")
    if form and form not in VALUE_FORMS:
        raise BadPattern(f"':{form}' is no form of a value", did_you_mean(form, VALUE_FORMS))
    return MentionVariable(kind, piece["digit"], form)


def leaves(pattern: Pattern) -> Iterator[Pattern]:
    """Everything in a pattern that has no parts, from left to right."""
    match pattern:
        case Series(inner) | Alternatives(inner) | SameWords(inner):
            for part in inner:
                yield from leaves(part)
        case Nearby():
            yield from leaves(pattern.inner)
        case _:
            yield pattern


def wordings_used(pattern: Pattern) -> list[str]:
    """The names of the wordings that stand in a pattern itself."""
    return [leaf.name for leaf in leaves(pattern) if isinstance(leaf, WordingUse)]


def with_wordings_renamed(pattern: Pattern, names: Mapping[str, str]) -> Pattern:
    """The pattern with these new names for the wordings that it uses."""
    match pattern:
        case Series(inner) | Alternatives(inner) | SameWords(inner):
            return type(pattern)(tuple(with_wordings_renamed(part, names) for part in inner))
        case Nearby():
            return Nearby(with_wordings_renamed(pattern.inner, names))
        case WordingUse(name):
            return WordingUse(names.get(name, name))
        case _:
            return pattern


def depth_of(pattern: Pattern, by_wording: Mapping[str, int]) -> int:
    """How many levels a pattern has when written out, given the same for each wording."""
    match pattern:
        case Series(inner) | Alternatives(inner) | SameWords(inner):
            return 1 + max((depth_of(part, by_wording) for part in inner), default=0)
        case Nearby():
            return 1 + depth_of(pattern.inner, by_wording)
        case WordingUse(name):
            return by_wording.get(name, 0)
        case _:
            return 0


def always_bound(pattern: Pattern, by_wording: Callable[[str], frozenset[str]]) -> frozenset[str]:
    """The variables that every way of matching binds, given the same for each wording."""
    match pattern:
        case Series(parts) | SameWords(parts):
            return frozenset().union(*(always_bound(part, by_wording) for part in parts))
        case Alternatives(options):
            each = [always_bound(option, by_wording) for option in options]
            return frozenset.intersection(*each) if each else frozenset()
        case Nearby(inner):
            return always_bound(inner, by_wording)
        case WordingUse(name):
            return by_wording(name)
        case MentionVariable():
            return frozenset(pattern.binds)
        case Words() | Gap() | Edge():
            return frozenset()
        case _:
            assert_never(pattern)


def plain_texts(pattern: Pattern) -> list[str]:
    """Every text that a pattern of only words, `|`, `(…)` and `[…]` matches.

    Raises:
        BadPattern: If it has anything else, or matches more texts than the limit.
    """
    too_many = BadPattern(f"it stands for over {limits.PATTERN_TEXTS:,} texts", "split it")
    match pattern:
        case Words(text):
            return [text]
        case Alternatives(options):
            texts = [text for option in options for text in plain_texts(option)]
            if len(texts) > limits.PATTERN_TEXTS:
                raise too_many
            return texts
        case Series(parts):
            texts = [""]
            for following in map(plain_texts, parts):
                if len(texts) * len(following) > limits.PATTERN_TEXTS:
                    raise too_many
                texts = [f"{left} {right}".strip() for left, right in product(texts, following)]
            return texts
        case _:
            raise BadPattern("it may have only words, '|', '( )' and '[ ]'")


def parse_slot_phrase(text: str) -> Pattern:
    """Reads one of the `phrases` of an ontology's slot.

    Raises:
        BadPattern: If it is no pattern, may match without `$value`, or has another variable.
    """
    pattern = parse_pattern(text)
    for leaf in leaves(pattern):
        if isinstance(leaf, WordingUse | MentionVariable) and leaf != MentionVariable("value"):
            hint = "for more, write a phrase in a rule file"
            raise BadPattern("it may have no wording, and no variable but a plain $value", hint)
    if "value" not in always_bound(pattern, lambda _: frozenset()):
        raise BadPattern("it must have $value, in each alternative", 'as in "from $value"')
    return pattern
