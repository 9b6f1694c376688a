"""Updates a set by cases, one member at a time."""

from collections.abc import Mapping

from rulekit.engine.branches import Factor
from rulekit.engine.case_turn import CaseTurn
from rulekit.engine.evidence import Finding
from rulekit.engine.goals import Branch
from rulekit.engine.links import Linker
from rulekit.engine.mixtures import mix
from rulekit.engine.worlds import choices_in
from rulekit.model.belief import membership
from rulekit.model.factors import Goals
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
    branches: list[Branch] = []
    if turn.old.layout.kind == "jointly":
        apart = []
        for finding in turn.findings:
            if (goals := _beside_the_goal(turn, own, finding)) is None:
                apart.append(finding)
            else:
                branches.append((finding[1], goals, EMPTY))
        turn = turn._replace(findings=apart)
    held = absent = 0.0
    for p, goals, steps in branches + turn.branches(own):
        for (old,), q in goals.items():
            for new, r in steps[0].moves[old] if steps else ((old, 1.0),):
                if new:
                    held += p * q * r
                else:
                    absent += p * q * r
    return held if absent else 1.0  # Not the sum, which rounding would leave a hair below.


def _beside_the_goal(turn: CaseTurn, own: Factor, finding: Finding) -> Goals | None:
    """The member's new distribution under one finding, if that reads the track's joint goal."""
    (evidence, p, hypothesis), (slot,), brancher = finding, own.slots, turn.brancher
    pieces = evidence.on(slot, own.member)
    read = [
        c for c in choices_in(pieces) if c.source in (brancher.had, brancher.has) and not c.member
    ]
    if not read:
        return None
    # The slots whose `has` it reads take their first pass beside it, so that `has` is exact.
    joint = tuple(
        p
        for name in evidence.slots
        if name in turn.old.layout.positions
        for p in evidence.on(name, None)
    )
    pieces = turn.needed_for([slot], pieces + joint)
    linker = Linker(brancher, lambda name: own if name == slot else turn.factor(name))
    groups = linker.groups(pieces, [slot], turn.watch(p, hypothesis, slot))
    parts = (part for group in groups for part in mix(group, brancher.order))
    return next(part.marginals({})[slot] for part in parts if slot in part.slots)
