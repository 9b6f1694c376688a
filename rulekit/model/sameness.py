"""Whether two texts are one value."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from rulekit import limits
from rulekit.model.folding import fold
from rulekit.model.ranking import rank

folded = lru_cache(limits.MEMO_ENTRIES)(fold)


class Verbatim(str):
    """A value of a slot in which letter case counts, while a rule's variable holds it."""

    __slots__ = ()


def same(a: str, b: str) -> bool:
    """Whether the texts are equal or, unless one is verbatim, fold alike."""
    return a == b or (folded(a) == folded(b) and Verbatim not in (type(a), type(b)))


def respellings(heard: Mapping[str, float], held: Iterable[str] = ()) -> dict[str, str]:
    """For each heard spelling that must give way to another of the same value, that other.

    The one that is held stays, or else the likeliest, or else the first in sorted order.
    """
    chosen: dict[str, str] = {}
    for text in (*sorted(held), *sorted(heard, key=lambda text: (rank(heard[text]), text))):
        chosen.setdefault(folded(text), text)
    return {text: chosen[folded(text)] for text in heard if chosen[folded(text)] != text}
