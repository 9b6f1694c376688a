"""The answer to a "why not", and how it reads."""

from typing import Any, Literal

import attrs

from rulekit.explain.citation import Citation, data_of, heading

FORMAT = "rulekit-why-not"
VERSION = 1

Kind = Literal[
    "believed",
    "outweighed",
    "unknown-value",
    "displaced",
    "pruned",
    "ruled-out",
    "overruled",
    "disabled",
    "rewritten",
    "condition",
    "unread",
    "unheard",
    "no-rule",
    "other-value",
    "default",
    "unrecognised",
    "unexplained",
    "taken",
]


@attrs.frozen
class Reason:
    """One thing that stood in a value's way. It prints as text.

    Attributes:
        kind: Which sort of thing, such as `outweighed`, `pruned` or `disabled`.
        message: What happened, in a sentence.
        turn: When, counted from 0, unless it holds for the whole dialog.
        source: The piece of a rule file that it is about, with its `text`, `file` and `line`.
        details: Further lines of text.
    """

    kind: Kind
    message: str
    turn: int | None = None
    source: Citation | None = None
    details: tuple[str, ...] = ()

    def __str__(self) -> str:
        when = "" if self.turn is None else f"turn {self.turn}: "
        return "\n  ".join([when + self.message, *self.details])


@attrs.frozen
class WhyNot:
    """Why a value is not what a tracker believes after a turn. It prints as text.

    Attributes:
        turn: Counted from 0. It is `None` before the first.
        track: The track that was asked about.
        slot: The slot, as the track spells it.
        value: The value, as the slot spells it if it has it.
        probability: What the track does believe of it.
        reasons: The nearest miss first. There is always one.
    """

    turn: int | None
    track: str
    slot: str
    value: str
    probability: float
    reasons: tuple[Reason, ...]

    def __str__(self) -> str:
        head = heading(self.track, self.slot, self.value, self.probability)
        lines = [line for reason in self.reasons for line in str(reason).split("\n")]
        return "\n  ".join([head, *lines])

    def as_data(self) -> dict[str, Any]:
        """The answer for JSON.

        Returns:
            Lists and dicts.
        """
        return {"format": FORMAT, "version": VERSION, **data_of(self)}
