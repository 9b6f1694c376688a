"""Says when two spellings are the same, and when one is the other with accents left out."""

import re
import unicodedata
from functools import lru_cache

from rulekit import limits

_PLAIN = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFFEF)}
_PLAIN[ord("’")] = "'"
"""What keyboards type in place of plain characters: other widths, and a curly apostrophe."""
_ACCENT = re.compile("[\u0300-\u036f]")
"""Those of Latin, Greek and Cyrillic. The marks of other scripts are parts of their letters."""
_STROKED = str.maketrans({"ø": "o\u0338", "ł": "l\u0337", "đ": "d\u0335", "ı": "i\u0307"})
"""Letters that people type as plain ones, but that Unicode does not take apart."""


def fold(text: str) -> str:
    """The form in which two spellings are compared.

    It has no letter case, composed accents, plain widths and apostrophes, and single spaces.
    `İzmir` folds as `izmir` does, but `m²` stays apart from `m2`.
    """
    return " ".join(text.lower().split()) if text.isascii() else _fold_unicode(text)


@lru_cache(limits.MEMO_ENTRIES)
def _fold_unicode(text: str) -> str:
    caseless = unicodedata.normalize("NFD", text.translate(_PLAIN)).casefold()
    return " ".join(unicodedata.normalize("NFC", re.sub("i\u0307+", "i", caseless)).split())


def _decomposed(folded: str) -> str:
    return unicodedata.normalize("NFD", folded).translate(_STROKED)


def unaccented(folded: str) -> str:
    """A folded text without its accents."""
    return folded if folded.isascii() else _ACCENT.sub("", _decomposed(folded))


def lacks_only_accents(typed: str, full: str) -> bool:
    """Whether one folded text is another with some accents left out, and none added."""
    remaining = iter(_decomposed(full))
    return unaccented(typed) == unaccented(full) and all(c in remaining for c in _decomposed(typed))
