"""Remembers when each value of a slot that `expires` was last supported, for the built-in `age`."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from rulekit.engine.evidence import Finding
from rulekit.model import typed_values
from rulekit.model.belief import Belief
from rulekit.model.state import LastSupport


def ages_at(
    now: datetime | None, supported: Iterable[LastSupport]
) -> tuple[tuple[str, str, str, str], ...]:
    """Each value's age in the turn that begins: in turns, or as a duration if it has a time."""
    ages = []
    for last in supported:
        if last.turns is not None:
            ages.append((last.track, last.slot, last.value, str(last.turns + 1)))
        elif now and (then := typed_values.parse_now(last.time or "")):
            passed = typed_values.Duration(0, max(int((now - then).total_seconds()), 0))
            ages.append((last.track, last.slot, last.value, typed_values.spell(passed)))
    return tuple(ages)


def last_supports(
    belief: Belief,
    slots: Iterable[str],
    findings: Sequence[Finding],
    before: Iterable[LastSupport],
    now: datetime | None,
) -> Iterator[LastSupport]:
    """One for each value that a track holds in these slots after a turn. Any support renews it."""
    track = belief.layout.track
    known = {(last.slot, last.value): last for last in before if last.track == track}
    for slot in slots:
        pieces = (piece for evidence, _, _ in findings for piece in evidence.slots.get(slot, ()))
        renewed = {piece.value for piece in pieces if piece.effect == "support"}
        for value in sorted(belief.heard(slot)):
            last = None if value in renewed else known.get((slot, value))
            if isinstance(belief.layout.slots[slot].expires, int):
                turns = 0 if last is None or last.turns is None else last.turns + 1
                yield LastSupport(track, slot, value, turns=turns)
            elif time := (last and last.time) or (now and now.isoformat()):
                yield LastSupport(track, slot, value, time=time)
