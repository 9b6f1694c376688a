"""The third step of a turn: runs one track's rules on each hypothesis."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rulekit import limits
from rulekit.diagnostics import Place
from rulekit.engine.cases import CompiledCases
from rulekit.engine.compiler import CompiledTrack
from rulekit.engine.conditions import ConditionCompiler
from rulekit.engine.evidence import Evidence, Finding, respelled
from rulekit.engine.memo import Memo
from rulekit.engine.reads import TurnFilter
from rulekit.engine.rules import CompiledRule
from rulekit.engine.scene import (
    Acts,
    GuardedRows,
    Heard,
    MayHold,
    Scene,
    ScoreAndRank,
    Search,
    Signs,
    signs_of,
    too_many_matches,
)
from rulekit.engine.sources import Sources, UpdatedGoal
from rulekit.language.resolved import Reads, Text, every, reads_of
from rulekit.model.belief import Belief
from rulekit.model.setting import Setting

_NOTHING = Evidence(())

_Rules = list[tuple[CompiledRule, list[Search]]]
"""Rules, each with those of its `when`s that may hold."""


class _Awake(NamedTuple):
    """The rules that some acts and facts may set off."""

    settled: _Rules
    """Those that read only acts, words and the setting, so that their evidence is remembered."""
    first: _Rules
    """Those that read a score, a track or a scorer too."""
    afterwards: _Rules
    ruling_out: _Rules
    may_hold: MayHold


class Gatherer:
    """Runs one track's enabled rules.

    The names of a hypothesis's acts tell which rules may fire. Few hypotheses are new in the acts
    that those read, so what follows from the acts alone is remembered.
    """

    def __init__(
        self,
        track: CompiledTrack,
        rules: Sequence[CompiledRule],
        compiler: ConditionCompiler,
        parameters: Mapping[str, float],
    ) -> None:
        layout, ontology = track.layout, compiler.spelling.ontology
        self._rules = [rule for rule in rules if compiler.triggers.may_ever_fire(rule.node)]
        self.reads = reads = Reads.union(rule.node.reads for rule in self._rules)
        self._compiler, self._parameters, self._filter = (
            compiler,
            parameters,
            TurnFilter(reads, ontology),
        )
        self._constants = [text.text for text in every(Text, [track.node.update])]
        self._quiet = isinstance(track.update, CompiledCases) and track.update.quiet
        self._free_slots = {n for n, s in layout.slots.items() if s.free_text and not s.is_exact}
        self._all_settled = not self._free_slots and all(map(self._is_settled, self._rules))

        remembered = lru_cache(limits.MEMO_ENTRIES)
        self._awake, self._remembered = remembered(self._wake), remembered(self._settled_evidence)
        self._shared = remembered(Evidence)
        """Equal evidence is one object, so that the update can work it out once."""
        for rule in self._rules:
            if "fits" in rule.node.reads.turn or rule.node.reads.relations & ontology.tables.keys():
                for clause in range(len(rule.node.clauses)):
                    rule.search(clause)  # So that no turn has to wait for a large table's index.

    def may_fire(self, heard: Heard) -> bool:
        """Whether the turn has the acts and facts that some rule needs."""
        return any(self._awake(heard.signs)[:-1])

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
        if merge and not self._all_settled and not self.may_fire(heard):
            return [(_NOTHING, 1.0, 0)]
        setting, narrowed = self._filter.setting(heard.setting), self._filter.user
        settled = self._settled_evidence if setting.facts else self._remembered
        merged: dict[Evidence, float] = {}
        if merge and self._all_settled:
            matches = 0
            for acts, phrases, p, _ in heard.hypotheses:
                evidence, _, work = settled(setting, narrowed[acts], phrases)
                merged[evidence] = merged.get(evidence, 0.0) + p
                if (matches := matches + work) > limits.TURN_MATCHES:
                    raise too_many_matches(limits.TURN_MATCHES, Place())
        else:
            findings = self._run(heard, setting, old, sources, merge, names_values)
            if not merge:
                return findings
            for evidence, p, _ in findings:
                merged[evidence] = merged.get(evidence, 0.0) + p
        return [(evidence, p, 0) for evidence, p in merged.items()]

    def _run(
        self,
        heard: Heard,
        setting: Setting,
        old: Belief,
        sources: Sources,
        merge: bool,
        names_values: bool,
    ) -> list[Finding]:
        """Both passes, on each hypothesis that these rules can tell from the others."""
        narrowed, scores = self._filter.user, self._filter.scores
        distinct: dict[tuple[Acts, frozenset[str], ScoreAndRank | None, int], float] = {}
        for at, (acts, phrases, p, rank) in enumerate(heard.hypotheses):
            key = narrowed[acts], phrases, rank if scores else None, 0 if merge else at
            distinct[key] = distinct.get(key, 0.0) + p

        settled = self._settled_evidence if setting.facts else self._remembered
        findings: list[Finding] = []
        scenes: list[tuple[Scene, _Awake]] = []
        turn_tables: dict[object, GuardedRows] = {}
        matches = 0
        for (user, phrases, rank, _), p in distinct.items():
            evidence, awake, work = settled(setting, user, phrases)
            scene = Scene(self._parameters, setting, user, phrases, rank, sources, awake.may_hold)
            scene.turn_tables = turn_tables
            scene.count(matches + work, Place())
            findings.append((self._with(evidence, awake.first, scene), p, len(findings)))
            scenes.append((scene, awake))
            matches = scene.matches
        if self._free_slots:
            findings = respelled(findings, self._free_slots, old)

        for at, (scene, awake) in enumerate(scenes):
            for rules, shortcut in (awake.afterwards, True), (awake.ruling_out, not names_values):
                if rules:
                    evidence, p, _ = findings[at]
                    scene.sources = self._with_own(old, evidence, sources, shortcut)
                    scene.tables, scene.matches, scene.updated = {}, matches, old.layout.track
                    findings[at] = self._with(evidence, rules, scene), p, at
                    matches = scene.matches
        return findings

    def _settled_evidence(
        self, setting: Setting, user: Acts, phrases: frozenset[str]
    ) -> tuple[Evidence, _Awake, int]:
        """The settled rules' evidence, the rules that are awake, and the work that it took."""
        awake = self._awake(signs_of(setting, [user]))
        scene = Scene(self._parameters, setting, user, phrases, may_hold=awake.may_hold)
        return self._with(_NOTHING, awake.settled, scene), awake, scene.matches

    def _wake(self, signs: Signs) -> _Awake:
        awake = _Awake([], [], [], [], self._compiler.triggers.test(signs))
        for rule in self._rules:
            if clauses := [at for at, c in enumerate(rule.node.clauses) if awake.may_hold(c)]:
                if rule.node.afterwards:
                    group = awake.ruling_out if rule.rules_out else awake.afterwards
                else:
                    group = awake.settled if self._is_settled(rule, clauses) else awake.first
                group.append((rule, [rule.search(at) for at in clauses]))
        return awake

    def _is_settled(self, rule: CompiledRule, clauses: Sequence[int] = ()) -> bool:
        """Whether the rule reads no score, track or scorer: in these `when`s, or else in any."""
        node, reads = rule.node, rule.node.reads
        if 0 < len(clauses) < len(node.clauses):
            reads = reads_of(
                [node.conclusion, *(node.clauses[at] for at in clauses)], self._compiler.defines
            )
        return not (node.afterwards or reads.uncertain or "score" in reads.turn)

    def _with(self, evidence: Evidence, rules: _Rules, scene: Scene) -> Evidence:
        """The evidence, and that of some more rules."""
        if not (found := [one for rule, searches in rules for one in rule.run(searches, scene)]):
            return evidence
        make = Evidence if scene.setting.facts else self._shared  # Guards may hold a turn's tables.
        return make((*evidence.found, *found))

    def _with_own(
        self, old: Belief, evidence: Evidence, sources: Sources, shortcut: bool
    ) -> Sources:
        """The sources, and the track's own `has`."""
        supported = {
            slot: [piece.value for piece in pieces if piece.effect == "support"]
            for slot, pieces in evidence.slots.items()
        }
        own = UpdatedGoal(old, supported, self._constants, self._quiet, shortcut)
        return Memo(lambda name: own if name == own.name else sources[name])
