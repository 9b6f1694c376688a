"""Whether two texts are one value."""

from collections.abc import Callable, Iterable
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


def respellings(
    heard: Iterable[tuple[str, str, float]], held: Callable[[str], Iterable[str]] = lambda _: ()
) -> dict[tuple[str, str | None], str]:
    """For each slot and spelling that must give way to another of the same value, that other.

    The one that is held stays, or else the likeliest, or else the first in sorted order.

    Args:
        heard: Each slot and value of each hypothesis, with the probability of that hypothesis.
        held: Gives the values that a slot has already.
    """
    odds: dict[str, dict[str, float]] = {}
    for slot, text, p in heard:
        texts = odds.setdefault(slot, {})
        texts[text] = texts.get(text, 0.0) + p
    changes: dict[tuple[str, str | None], str] = {}
    for slot, texts in odds.items():
        chosen: dict[str, str] = {}
        for text in (*sorted(held(slot)), *sorted(texts, key=lambda one: (rank(texts[one]), one))):
            chosen.setdefault(folded(text), text)
        changes |= {(slot, t): chosen[folded(t)] for t in texts if chosen[folded(t)] != t}
    return changes
