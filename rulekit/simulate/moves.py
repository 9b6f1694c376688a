"""One thing that a speaker does: an act, and the kind of phrase that says it."""

from collections.abc import Iterable
from typing import NamedTuple

from rulekit.model.act import Act

_ACTS = {
    "answer": "inform",
    "dontcare": "inform",
    "add": "inform",
    "remove": "deny",
    "welcome": "welcomemsg",
    "confirm": "expl-conf",
    "echo": "impl-conf",
}
"""Where the act is not named as the phrase is. These are DSTC2's, which most trackers read."""


class Move(NamedTuple):
    """`phrase` is a key of the templates."""

    phrase: str
    slot: str | None = None
    value: str | None = None

    @property
    def name(self) -> str:
        """The act's."""
        return _ACTS.get(self.phrase, self.phrase)


def acts_of(moves: Iterable[Move]) -> frozenset[Act]:
    """What the moves come to."""
    return frozenset(Act(m.name, [(m.slot, m.value)] if m.slot else []) for m in moves)
