"""How one scored item came out: right or wrong, and what was expected."""

from typing import NamedTuple

from rulekit.model.belief import Goal

SCORED_TRACKS = ("goal", "method", "requested")


class ScoredItem(NamedTuple):
    """One item that a protocol scores: a track in one turn, or a frame or a request in it."""

    track: str
    turn: int
    expected: Goal
    best: Goal
    confidence: float
    """The probability of `best`."""
    probability: float
    """The probability of the truth."""
    l2: float
    wrong_slots: tuple[str, ...]
    """Where `best` is not the truth, by the protocol's way of comparing values."""
    right: bool
    pairs: tuple[int, int, int]
    """Slot-value pairs that are in both goals, in `best` alone, and in `expected` alone."""
    groups: tuple[str, ...] = ()
    """The rows of a breakdown that it counts in, such as its service."""
