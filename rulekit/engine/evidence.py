"""What one track's rules make of a hypothesis."""

from collections.abc import Collection, Sequence

from rulekit.engine.rules import Piece, RejectedValue
from rulekit.engine.worlds import Pieces
from rulekit.model.belief import Belief
from rulekit.model.sameness import respellings


class Evidence:
    """All that a track's rules found in one hypothesis."""

    def __init__(self, found: Sequence[Piece | RejectedValue]) -> None:
        self.found = found
        self.rejected_values = [one for one in found if isinstance(one, RejectedValue)]
        self.slots: dict[str, Pieces] = {}
        self.plain = True
        """It needs no choice and no second pass, so it does the same to every goal in any turn."""
        for piece in found:
            if isinstance(piece, Piece):
                self.slots[piece.slot] = (*self.slots.get(piece.slot, ()), piece)
                self.plain &= piece.guard is True and not piece.afterwards

    def on(self, slot: str, member: str | None) -> Pieces:
        """The pieces that bear on a position."""
        pieces = self.slots.get(slot, ())
        return pieces if member is None else tuple(p for p in pieces if p.value in (member, None))


Finding = tuple[Evidence, float, int]
"""Evidence, its probability, and the number of its hypothesis.

When nobody observes, the hypotheses that have the same evidence are one finding.
"""


def respelled(findings: list[Finding], slots: Collection[str], old: Belief) -> list[Finding]:
    """The findings, with one spelling for each value of these slots, which take any text."""
    heard = (
        (slot, value, p)
        for evidence, p, _ in findings
        for slot, pieces in evidence.slots.items()
        if slot in slots
        for value in {piece.value for piece in pieces if piece.value}
    )
    if not (changes := respellings(heard, old.heard)):
        return findings

    def changed(one: Piece | RejectedValue) -> Piece | RejectedValue:
        return one._replace(value=text) if (text := changes.get((one.slot, one.value))) else one

    return [(Evidence(tuple(map(changed, e.found))), p, at) for e, p, at in findings]
