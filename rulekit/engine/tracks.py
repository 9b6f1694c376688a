"""Takes one track through a turn: rules, fusion, update and pruning."""

import math
from collections.abc import Mapping

from rulekit.diagnostics import error
from rulekit.engine.by_cases import CaseUpdate
from rulekit.engine.by_formula import FormulaUpdate
from rulekit.engine.cases import CompiledCases
from rulekit.engine.compiler import CompiledProgram, CompiledTrack
from rulekit.engine.evidence import Gatherer
from rulekit.engine.fusion import Policy
from rulekit.engine.hearing import Heard
from rulekit.engine.pruning import Pruner
from rulekit.engine.reads import reads_of
from rulekit.engine.sources import Sources
from rulekit.engine.tracing import Tracer
from rulekit.language import syntax
from rulekit.model.act import spell
from rulekit.model.belief import Belief
from rulekit.model.frozen import EMPTY
from rulekit.model.state import Notice
from rulekit.model.trace import Observer


class TrackRunner:
    """One track with its switches and parameters bound."""

    def __init__(
        self,
        compiled: CompiledProgram,
        track: CompiledTrack,
        disabled: frozenset[str],
        parameters: Mapping[str, float],
        max_goals: int,
    ) -> None:
        self.layout = layout = track.layout
        rules = [rule for rule in track.rules if rule.node.name not in disabled]
        ontology = compiled.conditions.spelling.ontology
        reads = reads_of([rule.node for rule in rules], compiled.program, ontology)
        texts = (n.text for n in track.node.update.walk() if isinstance(n, syntax.Text))
        self._gatherer = Gatherer(rules, reads, parameters, [*texts, *layout.slots])

        policy = Policy(track.node.rivals, track.node.contradiction)
        pruner = Pruner(layout.track, _threshold(track, parameters))
        self._update: CaseUpdate | FormulaUpdate
        self.scorers = reads.scorers
        if isinstance(track.update, CompiledCases):
            self._update = CaseUpdate(layout, track.update, policy, parameters, pruner, max_goals)
        else:
            self._update = FormulaUpdate(layout, track.update, policy, parameters, pruner)
            self.scorers |= frozenset(track.update.scorers)
        self.reads_sources = reads.tracks or bool(self.scorers)

    def advance(
        self,
        old: Belief,
        heard: Heard,
        sources: Sources,
        notices: list[Notice],
        observer: Observer | None,
    ) -> Belief:
        """The belief after this turn."""
        findings = self._gatherer.gather(heard, old, sources, merge=observer is None)
        for evidence, _, _ in findings:
            for _, slot, value in evidence.refusals:
                message = f"{spell(slot)} has no value {spell(value)}, so it was ignored"
                notices.append(Notice("unknown-value", message))
        if observer is None:
            return self._update.apply(old, findings, sources, notices, None)
        tracer = Tracer(self.layout)
        tracer.gathered(findings, sources, by_cases=isinstance(self._update, CaseUpdate))
        belief = self._update.apply(old, findings, sources, notices, tracer)
        tracer.send(observer)
        return belief


def _threshold(track: CompiledTrack, parameters: Mapping[str, float]) -> float:
    threshold: float = track.threshold(parameters, EMPTY) if track.threshold else 0.0
    if track.node.prune and not math.isfinite(threshold):
        raise error("not-finite", f"this threshold came to {threshold}", track.node.prune.place)
    return threshold
