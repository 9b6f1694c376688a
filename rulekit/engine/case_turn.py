"""What one turn gives to every part of a track's update by cases."""

from collections.abc import Sequence
from typing import NamedTuple

from rulekit.engine.branches import Brancher, Factor, Watch
from rulekit.engine.evidence import Evidence, Finding
from rulekit.engine.goals import Branch
from rulekit.engine.guards import Choice, Guard, Is, simplified
from rulekit.engine.memo import Memo
from rulekit.engine.pruning import Pruner
from rulekit.engine.tracing import Tracer
from rulekit.engine.worlds import Pieces
from rulekit.model.belief import Belief, Layout
from rulekit.model.state import Notice
from rulekit.model.trace import Observer


class CaseTurn(NamedTuple):
    """One track's old belief and evidence, and where to report what becomes of them."""

    old: Belief
    findings: Sequence[Finding]
    brancher: Brancher
    pruner: Pruner
    notices: list[Notice]
    tracer: Tracer | None

    @property
    def observer(self) -> Observer | None:
        """Who is told of pruning, if anyone."""
        return self.tracer.observer if self.tracer else None

    def watch(self, p: float, reading: int, only: str | None = None) -> Watch:
        """Traces the branches of one finding: all their steps, or `only` those of one slot."""
        if not (tracer := self.tracer):
            return None

        def watch(branch: Branch) -> None:
            weight, goals, steps = branch
            steps = {at: one for at, one in steps.items() if only in (None, one.position[0])}
            tracer.moved(reading, (p * weight, goals, steps))

        return watch

    def factor(self, slot: str) -> Factor:
        """The old factor that holds a slot which is no set."""
        distribution = self.old.distribution(slot)
        return Factor(distribution.slots, distribution.goals)

    def joint_pieces(self, evidence: Evidence) -> Pieces:
        """The pieces on the slots that are no sets.

        A slot that the first pass leaves alone has what it had. Saying so in the guards of
        afterwards rules settles most of them, and then they link no slots.
        """
        old, brancher = self.old, self.brancher
        pieces = on_single_slots(evidence, old.layout)
        if evidence.plain or not brancher.quiet or not any(one.afterwards for one in pieces):
            return pieces
        moving = {piece.slot for piece in pieces if not piece.afterwards}
        marginals = Memo(old.marginal)

        def as_before(test: Is) -> Guard:
            source, slot, _ = test.choice
            if source != brancher.has or slot in moving:
                return test
            if test.value not in marginals[slot]:
                return False
            return len(marginals[slot]) == 1 or Is(Choice(brancher.had, slot), test.value)

        return tuple(
            piece._replace(guard=guard) if piece.afterwards else piece
            for piece in pieces
            if not piece.afterwards or (guard := simplified(piece.guard, as_before))
        )


def on_single_slots(evidence: Evidence, layout: Layout) -> Pieces:
    """The pieces on the slots that are no sets, as the rules gave them."""
    single = layout.positions
    return tuple([p for slot, own in evidence.slots.items() if slot in single for p in own])
