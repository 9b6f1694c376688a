"""A stretch of the user's words that names a typed value."""

from typing import Literal, NamedTuple

ValueType = Literal[
    "number", "ordinal", "date", "time", "duration", "code", "phone", "email", "name"
]


class TypedMention(NamedTuple):
    """Some tokens, and the values of one type that they may name."""

    start: int
    """The index of the first token."""
    end: int
    """The index after the last."""
    type: ValueType
    values: tuple[tuple[str, float], ...]
    """Each value in its type's spelling, with its share, the likeliest first. They sum to 1."""
    score: float
    """The probability that the words name such a value when nothing else says so. It is 0 for a
    bare number, or for "three" as a time."""
    cued_score: float
    """The same when the slot was asked for, or its name or one of its phrases is beside them."""
    implied: "TypedMention | None" = None
    """A value of another type that the same words give too: the date of "in ten minutes"."""
    piece: bool = False
    """The value is too short for the slot's code or phone number, and more may follow."""
    counts: frozenset[str] = frozenset()
    """For a number of certain things, such as "my wife and I" or "16GB": a slot takes it only if it
    has one of these words in a name."""
    fallbacks: tuple["TypedMention", ...] = ()
    """What to read if a slot cannot take these values: the 14:00 of "after 2", or a code without
    the word before it."""
