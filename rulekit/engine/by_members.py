"""Updates a set by cases, one member at a time."""

from collections.abc import Mapping

from rulekit.engine.branches import Factor
from rulekit.engine.case_turn import CaseTurn
from rulekit.engine.evidence import Evidence
from rulekit.engine.goals import moved
from rulekit.engine.links import Linker
from rulekit.engine.worlds import Pieces, choices_in
from rulekit.model.belief import membership
from rulekit.model.frozen import EMPTY


def new_members(turn: CaseTurn, slot: str) -> Mapping[str, float]:
    """The members of a set after this turn, pruned."""
    old = turn.old.sets.get(slot, EMPTY)
    named = {
        piece.value: None
        for evidence, _, _ in turn.findings
        for piece in evidence.slots.get(slot, ())
        if piece.value is None or piece.effect == "support" or piece.value in old
    }
    everyone = old if None in named or not turn.brancher.quiet else ()
    new = {
        member: _probability(turn, Factor((slot,), membership(member, old.get(member, 0)), member))
        for member in dict.fromkeys((*everyone, *named))
        if member
    }
    return turn.pruner.members(slot, {**old, **new}, turn.observer)


def _probability(turn: CaseTurn, own: Factor) -> float:
    """The new probability of one member."""
    (slot,), _, member = own
    held = absent = 0.0
    for evidence, p, reading in turn.findings:
        pieces, watch = evidence.on(slot, member), turn.watch(p, reading, slot)
        if (beside := _first_pass_read(turn, evidence, pieces)) is None:
            branches = turn.brancher.branches(own, pieces, watch)
            news = [(q, moved(goals, steps, 2)) for q, goals, steps in branches]
        else:
            linker = Linker(turn.brancher, lambda name: own if name == slot else turn.factor(name))
            parts = linker.parts(pieces + beside, [slot], watch)
            news = [(1.0, part.marginals[slot]) for part in parts if slot in part.slots]
        for q, new in news:
            held += p * q * new.get((member,), 0.0)
            absent += p * q * new.get((None,), 0.0)
    return held if absent else 1.0  # Not the sum, which rounding would leave a hair below.


def _first_pass_read(turn: CaseTurn, evidence: Evidence, pieces: Pieces) -> Pieces | None:
    """The first pass of the slots whose `has` the pieces read. `None` if they read no goal."""
    had, has = turn.brancher.had, turn.brancher.has
    if evidence.plain or turn.old.layout.kind != "jointly":
        return None
    read = [one for one in choices_in(pieces) if one.source in (had, has) and not one.member]
    slots = {choice.slot: None for choice in read if choice.source == has}
    first = (one for slot in slots for one in evidence.on(slot, None) if not one.afterwards)
    return tuple(first) if read else None
