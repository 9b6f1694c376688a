"""Tells an observer what one track's update does."""

from collections.abc import Iterable, Sequence

import attrs

from rulekit.engine.cases import Path
from rulekit.engine.evidence import Finding
from rulekit.engine.fusion import Fusion, Odds, spread
from rulekit.engine.goals import Branch
from rulekit.engine.rules import WHOLE_GOAL
from rulekit.engine.sources import Sources
from rulekit.engine.worlds import rule_odds
from rulekit.model import trace
from rulekit.model.belief import Layout
from rulekit.model.trace import Effect


class Tracer:
    """Gathers the events of one track in one turn, and sends them in their documented order."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._fired: dict[tuple[str, int, Effect, str, str | None], float] = {}
        self._ruled_out: list[trace.RuledOut] = []
        self._events: list[trace.Event] = []
        self.observer: trace.Observer = self._events.append

    def gathered(self, findings: Sequence[Finding], sources: Sources, by_cases: bool) -> None:
        """Note the evidence, less that which `moved` will see goal by goal."""
        for evidence, p, hypothesis in findings:
            for rule, slot, value in dict.fromkeys(evidence.rejected_values):
                self.observer(
                    trace.ValueRejected(self._layout.track, rule, hypothesis, slot, value)
                )
            for slot, pieces in evidence.slots.items():
                if (slot != WHOLE_GOAL and self._layout.slots[slot].many) or not by_cases:
                    first = tuple(piece for piece in pieces if not piece.afterwards)
                    effects = {piece.rule: piece.effect for piece in first}
                    for (rule, target), q in rule_odds(first, sources).items():
                        self._fire((rule, hypothesis, effects[rule], slot, target), p * q)

    def moved(self, hypothesis: int, branch: Branch) -> None:
        """Note what one branch does to each slot, or to one member of a set."""
        weight, goals, steps = branch
        for index, transition in steps.items():
            slot, member = transition.position
            masses: dict[str | None, float] = {}
            for goal, p in goals.items():
                masses[goal[index]] = masses.get(goal[index], 0.0) + weight * p
            fusion, afterwards = transition.fusion, transition.afterwards
            if afterwards or not member:
                effects = {piece.rule: piece.effect for piece in fusion.pieces}
                for (rule, value), q in fusion.rule_odds.items():
                    key = rule, hypothesis, effects[rule], slot, value or member
                    self._fire(key, q * sum(masses.values()))
            for old, mass in masses.items():
                for path in transition.paths(old):
                    if path.probability and (path.value != old or path.supported):
                        moved = old, path.value, mass * path.probability, hypothesis, path.case
                        rules = _credit(fusion, old, path)
                        self.observer(
                            trace.Moved(self._layout.track, slot, *moved, rules, afterwards)
                        )

    def ruled_out(self, events: Iterable[trace.RuledOut]) -> None:
        """Note all that this turn ruled out. Those of one rule, goal and chance are added up."""
        masses: dict[trace.RuledOut, float] = {}
        for event in events:
            key = attrs.evolve(event, probability=0.0)
            masses[key] = masses.get(key, 0.0) + event.probability
        likeliest = sorted(masses.items(), key=lambda item: -item[1])
        self._ruled_out = [attrs.evolve(key, probability=min(p, 1.0)) for key, p in likeliest]

    def draft(self) -> "Tracer":
        """A tracer for work that may be given up. Its notes count only if they are adopted."""
        return Tracer(self._layout)

    def adopt(self, draft: "Tracer") -> None:
        """Note all that a draft did."""
        for key, p in draft._fired.items():
            self._fire(key, p)
        self._ruled_out = draft._ruled_out
        self._events += draft._events

    def send(self, observer: trace.Observer) -> None:
        """Send all that was noted."""
        for key, p in self._fired.items():
            observer(trace.Fired(self._layout.track, *key, min(p, 1.0)))
        for event in (*self._ruled_out, *self._events):
            observer(event)

    def _fire(self, key: tuple[str, int, Effect, str, str | None], probability: float) -> None:
        if probability:
            self._fired[key] = self._fired.get(key, 0.0) + probability


def _credit(fusion: Fusion, old: str | None, path: Path) -> dict[str, float]:
    """The rules behind a move. Those that give their evidence together share it equally."""
    if path.opposed and (path.supported is None or path.value != path.supported):
        behind = {("oppose", old), ("forget", None)}
    else:
        behind = {("support", path.supported)}
    odds = {
        piece.rule: min(fusion.rule_odds[piece.rule, piece.value], 1.0)
        for piece in fusion.pieces
        if (piece.effect, piece.value) in behind
    }
    shares = spread({rule: Odds(1.0 - p, p) for rule, p in odds.items()}).shares
    total = sum(shares.values())
    return {rule: share / total for rule, share in shares.items() if share}
