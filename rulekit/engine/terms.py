"""Works out the terms that a formula reads, for each value of one slot."""

from collections.abc import Callable, Mapping, Sequence

from rulekit.engine.evidence import Finding
from rulekit.engine.formulas import CompiledFormula
from rulekit.engine.fusion import Fusion
from rulekit.engine.sources import Marginal, Sources
from rulekit.engine.worlds import OTHER, Pieces
from rulekit.language.resolved import evidence_term, none_term, pick_of
from rulekit.model.frozen import EMPTY
from rulekit.model.ontology import Slot


class SlotTerms:
    """The terms of one slot in one turn."""

    def __init__(
        self,
        formula: CompiledFormula,
        slot: Slot,
        old: Mapping[str | None, float],
        unheard: tuple[int, float],
        findings: Sequence[Finding],
        sources: Sources,
        fuse: Callable[[Pieces], Fusion],
    ) -> None:
        """`unheard` is how many listed values `old` leaves out, and the probability of each."""
        self._slot, self._old, self._share = slot, old, unheard[1]
        self._findings = [finding for finding in findings if slot.name in finding[0].slots]
        self._fuse = fuse
        self._rules = [(rule, evidence_term(rule)) for rule in formula.rules]
        self._scorers: list[tuple[str, Marginal]] = []
        for name in formula.scorers:
            source = sources[pick_of(name)]
            self._scorers.append(
                (name, source.marginals[slot.name] if slot.name in source.slots else EMPTY)
            )

        self._evidence: dict[tuple[str, str | None], float] = {}
        for evidence, p, _ in self._findings:
            for key, q in fuse(evidence.slots[slot.name]).rule_odds.items():
                self._evidence[key] = self._evidence.get(key, 0.0) + p * q
        named = [value for (_, value), p in self._evidence.items() if p]
        suggested = [value for _, marginal in self._scorers for value in marginal]
        self.values = [value for value in dict.fromkeys((*old, *named, *suggested)) if value]
        """Those with old mass or evidence."""

        self._support: dict[str | None, float] = {}
        for member in self.values if slot.many else [None]:
            for fusion, p in self._fusions(member):
                for (value, _), q in fusion.outcomes(None).items():
                    if value:
                        self._support[value] = self._support.get(value, 0.0) + p * q
        olds = [p for value, p in old.items() if value]
        self._all_old = sum(olds) + unheard[0] * self._share
        self._all_support = sum(self._support.values())
        self._best = {
            "best-old": max([*olds, self._share]),
            "best-support": max(self._support.values(), default=0.0),
        }

    def _fusions(self, member: str | None) -> list[tuple[Fusion, float]]:
        return [(self._fuse(e.on(self._slot.name, member)), p) for e, p, _ in self._findings]

    def of(self, value: str | None) -> dict[str, float]:
        """The terms of a value, of `OTHER` for those never heard, or of `None` for unknown."""
        many = self._slot.many
        old = 0.0 if value is None else self._old.get(value, 0.0)
        if value is not None and value not in self._old and (not value or self._slot.lists(value)):
            old = self._share
        support = self._support.get(value, 0.0)
        opposition = 0.0
        for fusion, p in self._fusions(value if many else None):
            for (_, opposed), q in fusion.outcomes(value or OTHER).items():
                opposition += p * q * opposed
        terms = {
            "old": old,
            "old-unknown": 1.0 - old if many else self._old.get(None, 0.0),
            "support": support,
            "opposition": opposition,
            "rival-old": max(self._all_old - old, 0.0),
            "rival-support": max(self._all_support - support, 0.0),
            **self._best,
        }
        evidence = self._evidence
        for rule, term in self._rules:
            terms[term] = evidence.get((rule, value)) or evidence.get((rule, None), 0.0)
        for name, marginal in self._scorers:
            terms[name] = marginal.get(value or OTHER, 0.0)
            none = marginal.get(None, 0.0) if marginal else 1.0
            terms[none_term(name)] = 1.0 - terms[name] if many else none
        return terms
