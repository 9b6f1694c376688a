"""What one turn gives to every part of a track's update by cases."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from rulekit.engine.branches import Brancher, Factor, Watch, by_pass
from rulekit.engine.evidence import Evidence, Finding
from rulekit.engine.goals import Branch, Steps
from rulekit.engine.guards import Choice, Same
from rulekit.engine.pruning import Pruner
from rulekit.engine.rules import WHOLE_GOAL
from rulekit.engine.tracing import Tracer
from rulekit.engine.worlds import Pieces, assume, choices_in
from rulekit.model.belief import Belief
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
    plain_steps: Mapping[tuple[Evidence, tuple[str, ...], str | None], Steps]
    """What evidence with no guard and no second pass does to some slots, or to a member."""

    @property
    def observer(self) -> Observer | None:
        """Who is told of pruning, if anyone."""
        return self.tracer.observer if self.tracer else None

    def watch(self, p: float, hypothesis: int, only: str | None = None) -> Watch:
        """Traces the branches of one finding: all their steps, or `only` those of one slot."""
        if not (tracer := self.tracer):
            return None

        def watch(branch: Branch) -> None:
            weight, goals, steps = branch
            steps = {at: one for at, one in steps.items() if only in (None, one.position[0])}
            tracer.moved(hypothesis, (p * weight, goals, steps))

        return watch

    def branches(self, factor: Factor) -> list[Branch]:
        """The branches of all findings on slots that no other slot, and no ruling out, bears on."""
        slots, goals, member = factor
        branches: list[Branch] = []
        for evidence, p, hypothesis in self.findings:
            if evidence.plain and not self.tracer:
                branches.append((p, goals, self.plain_steps[evidence, slots, member]))
                continue
            whole = member is None and self.old.layout.whole
            pieces = self.joint_pieces(evidence) if whole else evidence.on(slots[0], member)
            found = self.brancher.branches(factor, pieces, self.watch(p, hypothesis))
            branches += [(p * q, some, steps) for (q, some, steps), _ in found]
        return branches

    def factor(self, slot: str) -> Factor:
        """The old factor that holds a slot which is no set."""
        distribution = self.old.distribution(slot)
        return Factor(distribution.slots, distribution.goals)

    def joint_pieces(self, evidence: Evidence) -> Pieces:
        """The pieces on the slots that are no sets, and those that may rule goals out.

        A slot that the first pass leaves alone has what it had. Saying so in the guards of
        afterwards rules settles most of them, and then they link no slots.
        """
        old, brancher = self.old, self.brancher
        single = old.layout.positions
        pieces = tuple([p for slot, own in evidence.slots.items() if slot in single for p in own])
        if evidence.plain:
            return pieces
        pieces += tuple([piece for piece in evidence.on(WHOLE_GOAL, None) if piece.chance])
        first, later = by_pass(pieces)
        if not later or not brancher.quiet:
            return pieces
        moving = {piece.slot for piece in first}
        picks: dict[Choice, str | Same | None] = {}
        for choice in choices_in(later):
            if choice.source == brancher.has and choice.slot not in moving:
                values = old.marginal(choice.slot)
                had = Choice(brancher.had, choice.slot)
                picks[choice] = Same(had, values) if len(values) > 1 else next(iter(values))
                if len(values) == 1:
                    picks[had] = picks[choice]
        return first + assume(later, picks)

    def needed_for(self, slots: Collection[str], pieces: Pieces) -> Pieces:
        """The pieces on these slots, and the first pass of those whose `has` they read."""
        own = [piece for piece in pieces if piece.slot in slots]
        read = {choice.slot for choice in choices_in(own) if choice.source == self.brancher.has}
        return tuple(
            [p for p in pieces if p.slot in slots or (p.slot in read and not p.afterwards)]
        )
