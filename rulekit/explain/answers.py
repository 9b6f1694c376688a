"""The answer to a "why not", and how it reads."""

from typing import Any, Literal

import attrs

from rulekit.explain.parts import Citation, data_of, figure
from rulekit.model.act import spell

FORMAT = "rulekit-why-not"
VERSION = 1

Kind = Literal[
    "believed",
    "outweighed",
    "unknown-value",
    "displaced",
    "pruned",
    "overruled",
    "disabled",
    "rewritten",
    "condition",
    "unread",
    "unheard",
    "no-rule",
]


@attrs.frozen
class Reason:
    """One thing that stood in a value's way."""

    kind: Kind
    message: str
    turn: int | None = None
    source: Citation | None = None
    """The line of the rule file that it is about."""
    details: tuple[str, ...] = ()

    def __str__(self) -> str:
        when = "" if self.turn is None else f"turn {self.turn}: "
        return "\n  ".join([when + self.message, *self.details])


@attrs.frozen
class WhyNot:
    """Why a value is not what a tracker believes after a turn."""

    turn: int | None
    track: str
    slot: str
    value: str
    probability: float
    reasons: tuple[Reason, ...]
    """The nearest miss first. There is always one."""

    def __str__(self) -> str:
        head = f"{self.track}({spell(self.slot)} = {spell(self.value)})"
        lines = [line for reason in self.reasons for line in str(reason).split("\n")]
        return "\n  ".join([f"{head} at {figure(self.probability)}", *lines])

    def as_data(self) -> dict[str, Any]:
        """Lists and dicts for JSON."""
        return {"format": FORMAT, "version": VERSION, **data_of(self)}
