"""The third step of a turn: what one track's rules make of each hypothesis."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rulekit import limits
from rulekit.diagnostics import Place
from rulekit.engine.cases import CompiledCases
from rulekit.engine.compiler import CompiledTrack
from rulekit.engine.conditions import ConditionCompiler
from rulekit.engine.memo import Memo
from rulekit.engine.reads import TurnFilter
from rulekit.engine.rules import CompiledRule, Piece, RejectedValue
from rulekit.engine.scene import Acts, Heard, Scene, ScoreAndRank, Search, too_many_matches
from rulekit.engine.sources import Source, Sources
from rulekit.engine.worlds import Pieces
from rulekit.language.resolved import Reads, Text, every, reads_of
from rulekit.model.belief import Belief
from rulekit.model.sameness import respellings
from rulekit.model.setting import Setting


class Evidence:
    """All that a track's rules found in one hypothesis."""

    def __init__(self, found: Sequence[Piece | RejectedValue]) -> None:
        self.found = found
        self.refusals = [one for one in found if isinstance(one, RejectedValue)]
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
"""Evidence, its probability, and the number of its reading.

When nobody observes, the readings that have the same evidence are one finding.
"""


_Awake = tuple[tuple[CompiledRule, list[Search]], ...]
"""Rules, each with those of its `when`s that may hold."""


class _FromTurn(NamedTuple):
    """What the rules make of a hypothesis before they read any track or scorer."""

    evidence: Evidence
    """That of the rules which need neither."""
    first: _Awake
    afterwards: _Awake
    """The other rules that may fire, in each pass."""
    matches: int
    """The work that it took, which counts against a turn's limit even when it is remembered."""


class Gatherer:
    """Runs one track's enabled rules.

    Few hypotheses are new in the parts that these rules read. So what follows from the turn alone
    is remembered, and only the rules that go on to read a track or a scorer run in every turn.
    """

    def __init__(
        self,
        track: CompiledTrack,
        rules: Sequence[CompiledRule],
        compiler: ConditionCompiler,
        parameters: Mapping[str, float],
    ) -> None:
        layout = track.layout
        self.reads = Reads.union(rule.node.reads for rule in rules)
        self._layout, self._rules, self._compiler = layout, rules, compiler
        self._filter = TurnFilter(self.reads, compiler.spelling.ontology)
        self._parameters = parameters
        self._constants = [text.text for text in every(Text, [track.node.update])]
        self._quiet = isinstance(track.update, CompiledCases) and track.update.quiet
        self._single_slots = {name: layout.slots[name] for name in layout.positions}
        self._free_slots = {n for n, s in layout.slots.items() if s.free_text and not s.is_exact}
        remembered = lru_cache(limits.MEMO_ENTRIES)
        self._remembered, self._awake = remembered(self._from_turn), remembered(self._wake)
        self._shared = remembered(Evidence)
        """Equal evidence is one object, so that the update can work it out once."""
        for rule in rules:
            reads, given = rule.node.reads, compiler.spelling.ontology.relations
            if "fits" in reads.turn or not reads.relations.isdisjoint(given):
                for clause in range(len(rule.node.clauses)):
                    rule.search(clause)  # So that no turn has to wait for a large table's index.

    def gather(
        self, heard: Heard, old: Belief, sources: Sources, merge: bool, names_values: bool
    ) -> list[Finding]:
        """The evidence of each hypothesis.

        Args:
            heard: The turn.
            old: The track's belief before it.
            sources: The tracks and scorers that the rules read.
            merge: Hypotheses with the same evidence become one finding.
            names_values: The guards of rules that rule out test even the values that are sure.
        """
        setting, narrowed, scores = (
            self._filter.setting(heard.setting),
            self._filter.user,
            self._filter.scores,
        )
        from_turn = self._from_turn if setting.facts else self._remembered
        findings: list[Finding] = []
        unfinished: list[tuple[int, _Awake, Scene]] = []
        matches = 0
        distinct: dict[tuple[Acts, frozenset[str], ScoreAndRank | None, int], float] = {}
        for at, (acts, phrases, p, rank) in enumerate(heard.hypotheses):
            key = narrowed[acts], phrases, rank if scores else None, 0 if merge else at
            distinct[key] = distinct.get(key, 0.0) + p
        for (user, phrases, rank, _), p in distinct.items():
            evidence, first, afterwards, work = from_turn(setting, user, phrases, rank)
            matches += work
            if first or afterwards:
                scene = Scene(self._parameters, setting, user, phrases, rank, sources)
                scene.matches = matches
                evidence, matches = self._with(evidence, first, scene), scene.matches
                unfinished.append((len(findings), afterwards, scene))
            elif matches > limits.TURN_MATCHES:
                raise too_many_matches(limits.TURN_MATCHES, Place())
            findings.append((evidence, p, len(findings)))
        if self._free_slots:
            findings = self._respelled(findings, old)

        for at, afterwards, scene in unfinished:
            for rules_out in (False, True) if afterwards else ():
                if rules := tuple(one for one in afterwards if one[0].rules_out == rules_out):
                    evidence, p, _ = findings[at]
                    scene.sources = self._with_own(
                        old, evidence, sources, rules_out and names_values
                    )
                    scene.tables, scene.matches = {}, matches
                    findings[at], matches = (
                        (self._with(evidence, rules, scene), p, at),
                        scene.matches,
                    )
        if not merge or len(findings) == 1:
            return findings
        merged: dict[Evidence, float] = {}
        for evidence, p, _ in findings:
            merged[evidence] = merged.get(evidence, 0.0) + p
        return [(evidence, p, 0) for evidence, p in merged.items()]

    def may_fire(self, heard: Heard) -> bool:
        """Whether the turn has the acts and facts that some rule needs."""
        setting = heard.setting
        names = {
            ("user", act.name) for acts, *_ in heard.hypotheses for act in self._filter.user[acts]
        }
        names.update(("system", act.name) for act in self._filter.system[setting.system])
        return any(self._awake(frozenset([*names, *(("fact", name) for name in setting.facts)])))

    def _from_turn(
        self, setting: Setting, user: Acts, phrases: frozenset[str], rank: ScoreAndRank | None
    ) -> _FromTurn:
        scene = Scene(self._parameters, setting, user, phrases, rank)
        heard = [("user", name) for name in scene.user] + [
            ("system", name) for name in scene.system
        ]
        certain, first, afterwards = self._awake(
            frozenset(heard + [("fact", n) for n in setting.facts])
        )
        return _FromTurn(
            self._with(self._shared(()), certain, scene), first, afterwards, scene.matches
        )

    def _wake(self, heard: frozenset[tuple[str, str]]) -> tuple[_Awake, _Awake, _Awake]:
        """The rules that these acts and facts may set off: certain, uncertain and afterwards."""
        may_hold, defines = self._compiler.triggers.test(heard), self._compiler.defines
        groups: tuple[list[tuple[CompiledRule, list[Search]]], ...] = [], [], []
        for rule in self._rules:
            if awake := {at: c for at, c in enumerate(rule.node.clauses) if may_hold(c)}:
                uncertain = (
                    rule.node.reads.uncertain and reads_of(awake.values(), defines).uncertain
                )
                group = groups[2 if rule.node.afterwards else 1 if uncertain else 0]
                group.append((rule, [rule.search(at) for at in awake]))
        return tuple(groups[0]), tuple(groups[1]), tuple(groups[2])

    def _with(self, evidence: Evidence, rules: _Awake, scene: Scene) -> Evidence:
        """The evidence, and that of some more rules."""
        found = [one for rule, searches in rules for one in rule.run(searches, scene)]
        make = Evidence if scene.setting.facts else self._shared  # Guards may hold a turn's tables.
        return make((*evidence.found, *found)) if found else evidence

    def _respelled(self, findings: list[Finding], old: Belief) -> list[Finding]:
        """The findings, with one spelling for each value of a slot that takes any text."""
        heard: dict[str, dict[str, float]] = {}
        for evidence, p, _ in findings:
            for slot in self._free_slots.intersection(evidence.slots):
                values = heard.setdefault(slot, {})
                for value in {piece.value for piece in evidence.slots[slot] if piece.value}:
                    values[value] = values.get(value, 0.0) + p
        changes: dict[tuple[str, str | None], str] = {
            (slot, text): chosen
            for slot, values in heard.items()
            for text, chosen in respellings(values, old.heard(slot)).items()
        }
        if not changes:
            return findings

        def respelled(one: Piece | RejectedValue) -> Piece | RejectedValue:
            return (
                one._replace(value=changes[key])
                if (key := (one.slot, one.value)) in changes
                else one
            )

        return [(self._shared(tuple(map(respelled, e.found))), p, at) for e, p, at in findings]

    def _with_own(
        self, old: Belief, evidence: Evidence, sources: Sources, names_values: bool
    ) -> Sources:
        """The sources, and the track's own `has`: what a slot may have after the first pass.

        Each updated goal settles those choices, so their odds are never read. A slot that keeps a
        sure value needs no choice, unless a conflict's notice is to name the values in the guard.
        """
        layout = self._layout

        def values(slot: str) -> Mapping[str | None, float]:
            if not (pieces := evidence.slots.get(slot, ())) and self._quiet and not names_values:
                return old.marginal(slot)
            named = [piece.value for piece in pieces if piece.effect == "support"]
            constants = map(layout.slots[slot].resolve, (*self._constants, slot))
            return dict.fromkeys((None, *old.marginal(slot), *named, *constants), 0.5)

        held = [slot for d in old.distributions for slot in d.slots] + list(evidence.slots)
        slots = self._single_slots
        maybe = [slot for slot in dict.fromkeys(held) if slot in slots] if self._quiet else slots
        own = Source(f"{layout.track} has", slots, values, maybe)
        return Memo(lambda name: own if name == own.name else sources[name])
