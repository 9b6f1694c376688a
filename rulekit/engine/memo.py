"""A cache of bounded size that reads as fast as a dict."""

from collections.abc import Callable
from typing import TypeVar

from rulekit import limits

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """`memo[key]` is `compute(key)`. When full it starts afresh, which costs less than an LRU."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        if len(self) >= limits.MEMO_ENTRIES:
            self.clear()
        value = self[key] = self._compute(key)
        return value
