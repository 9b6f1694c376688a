"""Cuts text into tokens, in any script, keeping each token's place in the text."""

import re
import unicodedata
from functools import lru_cache
from typing import Final, Literal, NamedTuple, cast

from rulekit import limits

Kind = Literal["word", "digits", "email", "mark"]

_CLAUSE_ENDS: Final = frozenset(".,;:!?…()。、؟،।—–\n")
_UNSPACED_SCRIPTS: Final = ("THAI", "LAO", "KHMER", "MYANMAR")
_ALIKE: Final = str.maketrans("’‘`´ʼ‐‑−", "'''''---")

# The pattern runs on the text's outline, which `_outline` makes. Every repeat that can fail is
# bounded, so the time is linear.
_TOKEN: Final = re.compile(
    r"""
      (?P<email> [a-z0-9][a-z0-9M._%+-]{0,63} @ (?: [a-z0-9M-]{1,63} \. ){1,8} [a-z]{2,24} )
    | (?P<initials> [a-z] (?: \.[a-z] (?![a-z0-9M]) )+ \.? )                      # p.m.
    | (?P<elision> (?!o') [a-z][a-zM]{0,6} ' (?=[aeiouh0-9]) )                    # l'una
    | (?P<signed> (?: [a-z] | ab ) - (?! [a-z0-9U-] ) )                           # B-
    | (?P<word>
        [a-z0-9]
        (?: [a-z0-9M] | (?<=[a-zM]) ' (?=[a-z]) | (?<=[0-9]) [:.,/-] (?=[0-9])
          | (?<=[a-z]) [ ] (?: n't | '(?:[sdm]|ll|re|ve) ) (?![a-z0-9M'])          # do n't
        )*
        (?: (?<=[a-z]) (?: \+\+ | [+\#] (?![a-z0-9]) ) )?                         # C++, B+
      )
    | (?P<unspaced> U M* )
    | (?P<hyphen> (?<=[a-z0-9M]) - (?=[a-z0-9]) )
    | (?P<mark> [^ M] )
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    """A word, a number, an email address or one mark of punctuation."""

    text: str
    """The form to compare: lower case and compatibility-normalised. A word loses its inner
    apostrophes and the dots of initials, so "Don't" is `dont` and "P.M." is `pm`."""
    written: str
    """As it stands in the text."""
    start: int
    end: int
    kind: Kind
    """`digits` is whatever starts with a digit: `12`, `19:30`, `3rd`, `7pm`."""
    gap: str
    """What parts it from the token before: a space, a hyphen within a compound, or nothing."""

    @property
    def ends_clause(self) -> bool:
        """Whether this is a comma, a full stop, a dash, a line break or the like."""
        return self.text in _CLAUSE_ENDS or self.text == "-"


@lru_cache(limits.MEMO_ENTRIES)
def _outline(character: str) -> str:
    """One character that says how this one behaves: an ASCII letter, digit or mark, a space,
    `M` for a combining mark, or `U` for a letter of a script that is written without spaces."""
    plain = unicodedata.normalize("NFKD", character.translate(_ALIKE).casefold())[0]
    category = unicodedata.category(plain)
    if character == "\n" or "!" <= plain <= "~":
        return plain.lower()
    if category[0] == "M" or character in "\u00ad\u200c\u200d":
        return "M"
    if category[0] in "ZC":
        return " "
    if category[0] not in "LN":
        return "*"
    script = unicodedata.name(plain, "").partition(" ")[0]
    wide = unicodedata.east_asian_width(plain) == "W" and script != "HANGUL"
    return "0" if category == "Nd" else "U" if wide or script in _UNSPACED_SCRIPTS else "x"


def tokens_of(text: str) -> list[Token]:
    """Splits a text, in time that is linear in its length.

    `19:30`, `3.5`, `3.11.2027`, `C#`, `B+` and email addresses stay whole. An elision stands alone
    (`l'`, `una`), and so does each letter of a script without spaces. The hyphen of a compound is
    no token, so "check-in" and "check in" differ only in `gap`. An ending that a corpus has split
    off, as in "do n't" and "it 's", is part of its word.

    Args:
        text: What the user typed, or one guess of a recogniser.

    Returns:
        The tokens in order.
    """
    outline = "".join(map(_outline, text))
    tokens = []
    last_end = 0
    for match in _TOKEN.finditer(outline):
        form = match.lastgroup
        if form == "hyphen":
            continue
        start, end = match.span()
        written = text[start:end]
        plain = written.lower() if written.isascii() and "`" not in written else _folded(written)
        if form in ("word", "initials"):
            plain = plain.replace("'" if form == "word" else ".", "").replace(" ", "")
        kind = form if form in ("email", "mark") else "digits" if plain[0].isdecimal() else "word"
        gap = "" if start == last_end else "-" if outline[last_end:start] == "-" else " "
        tokens.append(Token(plain, written, start, end, cast(Kind, kind), gap))
        last_end = end
    return tokens


def _folded(written: str) -> str:
    plain = unicodedata.normalize("NFKC", written.translate(_ALIKE)).casefold()
    if plain == "...":
        return "…"
    return "".join(
        str(unicodedata.decimal(character, character))
        for character in unicodedata.normalize("NFC", plain)
        if unicodedata.category(character) != "Cf"
    )
