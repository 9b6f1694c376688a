"""Takes one track through a turn: rules, fusion, update and pruning."""

import math
from collections.abc import Mapping
from datetime import date

from rulekit.diagnostics import error
from rulekit.engine.ages import last_supports
from rulekit.engine.by_cases import CaseUpdate
from rulekit.engine.by_formula import FormulaUpdate
from rulekit.engine.cases import CompiledCases
from rulekit.engine.compiler import CompiledProgram, CompiledTrack
from rulekit.engine.conflicts import conflicts
from rulekit.engine.fusion import Policy
from rulekit.engine.gathering import Gatherer
from rulekit.engine.pruning import Pruner
from rulekit.engine.scene import Heard
from rulekit.engine.sources import Sources
from rulekit.engine.tracing import Tracer
from rulekit.model.act import spell
from rulekit.model.belief import Belief
from rulekit.model.frozen import EMPTY
from rulekit.model.ontology import Slot
from rulekit.model.state import LastSupport, Notice, State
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
        keeps_ages: bool,
    ) -> None:
        self.layout = layout = track.layout
        rules = [rule for rule in track.rules if rule.node.name not in disabled]
        self._gatherer = Gatherer(track, rules, compiled.conditions, parameters)
        ruling = [rule for rule in rules if rule.rules_out]
        self._ruling = Gatherer(track, ruling, compiled.conditions, parameters) if ruling else None
        reads = self._gatherer.reads
        self._expiring = [
            n for n, s in layout.slots.items() if keeps_ages and s.expires is not None
        ]

        policy = Policy(track.node.rivals, track.node.contradiction)
        pruner = Pruner(layout.track, _threshold(track, parameters))
        self._update: CaseUpdate | FormulaUpdate
        self.scorers = reads.scorers
        if isinstance(track.update, CompiledCases):
            self._update = CaseUpdate(layout, track.update, policy, parameters, pruner, max_goals)
        else:
            self._update = FormulaUpdate(layout, track.update, policy, parameters, pruner)
            self.scorers |= frozenset(track.update.scorers)
        self.reads_sources = bool(reads.tracks or self.scorers)

    def advance(
        self,
        state: State,
        heard: Heard,
        sources: Sources,
        notices: list[Notice],
        supported: list[LastSupport],
        observer: Observer | None,
    ) -> Belief:
        """The belief after this turn. It adds to `notices` and `supported`."""
        old = state.beliefs[self.layout.track]
        findings = self._gatherer.gather(
            heard, old, sources, observer is None, observer is not None
        )
        for evidence, _, _ in findings:
            for _, slot, value in evidence.rejected_values:
                notices.append(_rejection(self.layout.slots[slot], value, heard.setting.today))
        if observer is None:
            belief = self._update.apply(old, findings, sources, notices, None)
        else:
            tracer = Tracer(self.layout)
            tracer.gathered(findings, sources, by_cases=isinstance(self._update, CaseUpdate))
            belief = self._update.apply(old, findings, sources, notices, tracer)
            tracer.send(observer)
        if self._ruling:
            notices += conflicts(belief, self._ruling, heard, sources)
        if self._expiring:
            now = heard.setting.now
            supported += last_supports(belief, self._expiring, findings, state.supported, now)
        return belief


def _rejection(slot: Slot, value: str, today: date | None) -> Notice:
    message = f"{spell(slot.name)} has no value {spell(value)}, so it was ignored"
    if slot.type:
        message += f": it {slot.why_invalid(value, today)}"
    return Notice("unknown-value", message)


def _threshold(track: CompiledTrack, parameters: Mapping[str, float]) -> float:
    threshold: float = track.threshold(parameters, EMPTY) if track.threshold else 0.0
    if track.node.prune and not math.isfinite(threshold):
        raise error("not-finite", f"this threshold came to {threshold}", track.node.prune.place)
    return threshold
