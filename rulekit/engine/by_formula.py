"""Updates a belief by formula or by weights: each value's new probability is worked out alone."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Literal

import attrs

from rulekit.diagnostics import error
from rulekit.engine.evidence import Finding
from rulekit.engine.formulas import CompiledFormula
from rulekit.engine.fusion import Fusion, Policy
from rulekit.engine.memo import Memo
from rulekit.engine.pruning import Pruner
from rulekit.engine.sources import Sources
from rulekit.engine.terms import SlotTerms
from rulekit.engine.tracing import Tracer
from rulekit.engine.worlds import OTHER, Pieces
from rulekit.language.resolved import pick_of
from rulekit.model import trace
from rulekit.model.belief import Belief, Distribution, Layout, Values
from rulekit.model.frozen import EMPTY
from rulekit.model.ontology import Slot
from rulekit.model.state import Notice

_Watch = Callable[[trace.Computed], None] | None


class FormulaUpdate:
    """One track's update by formula or by weights, with its parameters bound."""

    def __init__(
        self,
        layout: Layout,
        formula: CompiledFormula,
        policy: Policy,
        parameters: Mapping[str, float],
        pruner: Pruner,
    ) -> None:
        self._layout, self._formula, self._policy = layout, formula, policy
        self._parameters, self._pruner = parameters, pruner
        self._weights = formula.node.unknown is not None
        self._plain = self._fusions(EMPTY)
        self._views = Memo(formula.view_of)

    def apply(
        self,
        old: Belief,
        findings: Sequence[Finding],
        sources: Sources,
        notices: list[Notice],
        tracer: Tracer | None,
    ) -> Belief:
        """The belief after this turn."""
        observer, guarded = tracer.observer if tracer else None, self._fusions(sources)

        def fuse(pieces: Pieces) -> Fusion:
            return (self._plain if all(p.guard is True for p in pieces) else guarded)[pieces]

        distributions = []
        known: dict[Hashable, tuple[dict[Values, float], int, float, list[trace.Computed]]] = {}
        for name in self._layout.positions:
            slot, distribution = self._layout.slots[name], old.distribution(name)
            likeness = self._likeness(slot, distribution, findings, sources)
            if likeness not in known:
                share = old.share(distribution) if self._weights else 0.0
                held = distribution.goals if self._weights else old.goals(distribution)
                unheard = round(distribution.rest / share) if share else 0
                values = {value: p for (value,), p in held.items()}
                terms = SlotTerms(
                    self._formula, slot, values, (unheard, share), findings, sources, fuse
                )
                rows: list[trace.Computed] = []
                known[likeness] = (
                    *self._distribution(slot, terms, rows.append if observer else None),
                    rows,
                )
            goals, unheard, share, rows = known[likeness]
            if observer:
                for row in rows:
                    observer(attrs.evolve(row, slot=name))
            distributions.append(
                self._pruner.distribution((name,), goals, notices, observer, unheard, share)
            )

        sets = {}
        for slot in self._layout.slots.values():
            if slot.many:
                members = old.marginal(slot.name)
                terms = SlotTerms(self._formula, slot, members, (0, 0.0), findings, sources, fuse)
                new = {
                    member: self._member(slot, member, terms, observer) for member in terms.values
                }
                if kept := self._pruner.members(slot.name, new, observer):
                    sets[slot.name] = kept
        return Belief.of(self._layout, distributions, sets)

    def _likeness(
        self, slot: Slot, old: Distribution, findings: Sequence[Finding], sources: Sources
    ) -> Hashable:
        """Equal for slots that get the same results, as most of a large ontology's do.

        Only slots of which no value was ever named are compared.
        """
        name, formula = slot.name, self._formula
        if len(old.goals) > 1 or (None,) not in old.goals:
            return name
        for source in (sources[pick_of(scorer)] for scorer in formula.scorers):
            if name not in source.slots or any(source.marginals[name]):
                return name
        pieces = [(at, p) for at, (e, _, _) in enumerate(findings) for p in e.slots.get(name, ())]
        if any(piece.value or piece.guard is not True for _, piece in pieces):
            return name
        rules = tuple([(at, piece.rule, piece.chance) for at, piece in pieces])
        return self._views[name], slot.size, old.goals[None,], old.rest, rules

    def _distribution(
        self, slot: Slot, terms: SlotTerms, observer: _Watch
    ) -> tuple[dict[Values, float], int, float]:
        """The new goals, with the number of values never heard and the probability of each."""
        goals: dict[Values, float] = {
            (value,): self._row("value", slot, value, terms.of(value), observer)
            for value in terms.values
        }
        unheard, share = 0, 0.0
        if not self._weights:
            left = 1.0 - sum(goals.values())
            goals[None,] = left if left > 1e-14 else 0.0
        else:
            if unheard := slot.size - sum(map(slot.lists, terms.values)):
                share = self._row("rest", slot, None, terms.of(OTHER), observer, unheard)
            goals[None,] = self._row("unknown", slot, None, terms.of(None), observer)
        # Dividing by the largest first keeps the sum of huge weights finite.
        if not (largest := max(share, *goals.values())):
            return {(None,): 1.0}, 0, 0.0
        total = sum([p / largest for p in goals.values()]) + unheard * (share / largest)
        return {g: p / largest / total for g, p in goals.items()}, unheard, share / largest / total

    def _member(self, slot: Slot, member: str, terms: SlotTerms, observer: _Watch) -> float:
        own = terms.of(member)
        result = self._row("value", slot, member, own, observer)
        if not self._weights:
            return result
        absent = self._row("unknown", slot, member, own, observer)
        return 1.0 / (1.0 + absent / result) if result else 0.0

    def _row(
        self,
        row: Literal["value", "rest", "unknown"],
        slot: Slot,
        value: str | None,
        terms: Mapping[str, float],
        observer: _Watch,
        count: int = 1,
    ) -> float:
        formula, numbers = self._formula, {**self._parameters, **terms}
        evaluate = formula.unknown if row == "unknown" else formula.value
        result: float = evaluate(numbers, slot.name)
        if not math.isfinite(result):
            node = formula.node.unknown if row == "unknown" else formula.node.value
            what = value or ("unknown" if row == "unknown" else "a value never heard")
            message = f"this formula came to {result} for {slot.name} = {what}"
            raise error("not-finite", message, (node or formula.node).place)
        if observer:
            observer(
                trace.Computed(self._layout.track, slot.name, value, row, count, terms, result)
            )
        return max(result, 0.0)

    def _fusions(self, sources: Sources) -> Memo[Pieces, Fusion]:
        return Memo(lambda pieces: Fusion(pieces, sources, self._policy))
