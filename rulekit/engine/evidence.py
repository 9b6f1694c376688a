"""The third step of a turn: what one track's rules make of each reading."""

from collections.abc import Iterable, Mapping, Sequence

from rulekit.engine.hearing import Heard, View, scene_of
from rulekit.engine.memo import Memo
from rulekit.engine.reads import Reads
from rulekit.engine.rules import CompiledRule, Piece, Refusal, RuleIndex
from rulekit.engine.sources import Source, Sources
from rulekit.engine.worlds import Pieces
from rulekit.model.belief import Belief
from rulekit.model.frozen import EMPTY

Position = tuple[str, str | None]
"""A slot and, if it is a set, the member at hand."""

Part = tuple[Position, ...]
"""Positions that are updated together."""


class Evidence:
    """All that a track's rules found in one reading."""

    def __init__(self, found: Sequence[Piece | Refusal]) -> None:
        self.refusals = [one for one in found if isinstance(one, Refusal)]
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

    def over(self, part: Part) -> Pieces:
        """The pieces that bear on any position of a part."""
        return tuple(piece for position in part for piece in self.on(*position))


Finding = tuple[Evidence, float, int]
"""Evidence, its probability, and the number of its reading.

When nobody observes, the readings that have the same evidence are one finding.
"""


class Gatherer:
    """Runs one track's enabled rules."""

    def __init__(
        self,
        rules: Sequence[CompiledRule],
        reads: Reads,
        parameters: Mapping[str, float],
        constants: Iterable[str],
    ) -> None:
        self._first = RuleIndex([rule for rule in rules if not rule.node.afterwards])
        self._afterwards = RuleIndex([rule for rule in rules if rule.node.afterwards])
        self._reads, self._parameters, self._constants = reads, parameters, list(constants)
        self.uncertain = reads.tracks or bool(reads.scorers)
        self._system_part = Memo(reads.system_part)
        self._interned = Memo[tuple[Piece | Refusal, ...], Evidence](Evidence)
        # Few hypotheses are new, and fewer are new in the acts that these rules read.
        self._known = Memo[View, Evidence](self._narrowed)
        self._known_narrowly = Memo[View, Evidence](lambda view: self._gather(view, None, EMPTY))

    def gather(self, heard: Heard, old: Belief, sources: Sources, merge: bool) -> list[Finding]:
        """The evidence of each reading."""
        system, scores = self._system_part[heard.system], self._reads.scores
        context = heard.context if self._reads.context else ()
        findings: list[Finding] = []
        merged: dict[Evidence, float] = {}
        for user, phrases, p, standing in heard.readings:
            view = system, user, phrases, context, standing if scores else None
            evidence = self._gather(view, old, sources) if self.uncertain else self._known[view]
            if merge:
                merged[evidence] = merged.get(evidence, 0.0) + p
            else:
                findings.append((evidence, p, len(findings)))
        return findings or [(evidence, p, 0) for evidence, p in merged.items()]

    def _narrowed(self, view: View) -> Evidence:
        return self._known_narrowly[view[0], self._reads.user_part(view[1]), *view[2:]]

    def _gather(self, view: View, old: Belief | None, sources: Sources) -> Evidence:
        scene = scene_of(view, self._parameters)
        scene.sources = sources
        found = list(self._first.run(scene))
        if self._afterwards:
            if old:
                own = self._possible(old, found)
                scene.sources = Memo(lambda name: own if name == own.name else sources[name])
            found += self._afterwards.run(scene)
        if all(isinstance(one, Refusal) or one.guard is True for one in found):
            return self._interned[tuple(found)]
        return Evidence(found)

    def _possible(self, old: Belief, found: Sequence[Piece | Refusal]) -> Source:
        """The track's own `has`: the values that a slot may have after the first pass.

        Each updated goal settles these choices, so their odds are never read.
        """
        layout = old.layout

        def values(slot: str) -> dict[str | None, float]:
            named = (one.value for one in found if isinstance(one, Piece) and one.slot == slot)
            constants = map(layout.slots[slot].resolve, self._constants)
            return dict.fromkeys((None, *old.marginal(slot), *named, *constants), 0.5)

        slots = {name: layout.slots[name] for name in layout.positions}
        return Source(f"{layout.track} has", slots, values)
