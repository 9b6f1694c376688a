"""Turns one turn's events into the parts by which a value's probability changed."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rulekit.engine.formulas import CompiledFormula
from rulekit.engine.memo import Memo
from rulekit.explain.causes import Causes
from rulekit.explain.citation import Citation
from rulekit.explain.parts import Part, RuledOutGoals
from rulekit.explain.replay import TurnRecord
from rulekit.language import resolved
from rulekit.language.printer import show
from rulekit.model import trace
from rulekit.model.frozen import FrozenMap
from rulekit.tracker.tracker import Tracker

ROUNDING = 1e-13
"""A change this small is left over from arithmetic, and has no cause."""

_Cause = tuple[str | None, int, bool, str | None]
"""The rule, the case, whether it is a gain and, for a loss, where the probability went."""


class PartFinder:
    """Finds the parts of the values of one track."""

    def __init__(self, tracker: Tracker, track: str) -> None:
        self._track = tracker.program.tracks[track]
        self._causes = Causes(tracker)
        self._slots = tracker.layouts[track].slots
        self._cases = Memo(self._case)
        update, prune = self._track.update, self._track.prune
        self._formula = _Formula(update, tracker) if isinstance(update, resolved.Formula) else None
        self._prune = Citation("pruning", None, None)
        if prune:
            each = "each factor " * tracker.layouts[track].factored
            self._prune = Citation.of(f"prune {each}below {show(prune)}", prune.place)

    def parts(self, record: TurnRecord, slot: str, value: str) -> list[Part]:
        """What this turn gave to the value and took from it, weightiest first."""
        name, turn = self._track.name, record.number
        if not (events := record.events(name, slot)):
            return []
        old = record.before.probability({slot: value}, name)
        if self._formula:
            parts = list(self._computed(self._formula, record, slot, value, old))
        else:
            parts = list(self._moved(record, slot, value))
        for event in events:
            if isinstance(event, trace.Reweighed):
                parts.append(self._ruled_out(record, slot, value, event.changes.get(value, 0.0)))
            elif isinstance(event, trace.Pruned):
                new = record.after.probability({slot: value}, name)
                kept = new * event.kept
                dropped = min(kept - math.fsum([old, *(part.amount for part in parts)]), 0.0)
                parts.append(Part(turn=turn, kind="pruning", amount=dropped, update=self._prune))
                parts.append(
                    Part(turn=turn, kind="rescaling", amount=new - kept, update=self._prune)
                )
        return by_weight(part for part in parts if abs(part.amount) > ROUNDING)

    def history(self, records: Sequence[TurnRecord], slot: str, value: str) -> list[Part]:
        """The parts of every turn since the value last stood at 0, weightiest first."""
        parts: list[Part] = []
        for record in reversed(records):
            if not record.after.probability({slot: value}, self._track.name):
                break
            parts += self.parts(record, slot, value)
        return by_weight(parts)

    def _ruled_out(self, record: TurnRecord, slot: str, value: str, amount: float) -> Part:
        events = [e for e in record.ruled_out if e.track == self._track.name and e.chance]
        events.sort(key=lambda event: event.values.get(slot) != value)
        names = [event.rule for event in events]
        rules = self._causes.cited(names)
        goals = tuple(RuledOutGoals(e.rule, e.values, e.probability, e.chance) for e in events)
        return Part(
            turn=record.number,
            kind="ruling out",
            amount=amount,
            update=rules[0],
            rules=rules,
            ruled_out=goals,
            facts=self._causes.facts(record, names, self._slots[slot], value),
        )

    def _case(self, index: int) -> Citation:
        assert isinstance(self._track.update, resolved.Cases)
        case = self._track.update.cases[index]
        return Citation.of(show(case), case.place)

    def _moved(self, record: TurnRecord, slot: str, value: str) -> Iterator[Part]:
        amounts: dict[_Cause, dict[int, float]] = {}
        for event in record.events(self._track.name, slot):
            if isinstance(event, trace.Moved) and (event.old == value) != (event.new == value):
                gain = event.new == value
                shares: Iterable[tuple[str | None, float]] = event.rules.items() or [(None, 1.0)]
                for rule, share in shares:
                    cause = rule, event.case, gain, None if gain else event.new
                    hypotheses = amounts.setdefault(cause, {})
                    amount = event.mass * share * (1 if gain else -1)
                    hypotheses[event.hypothesis] = hypotheses.get(event.hypothesis, 0.0) + amount
        causes, kind = self._causes, self._slots[slot]
        for (rule, case, _, to), hypotheses in amounts.items():
            rules = [rule] if rule else []
            yield Part(
                turn=record.number,
                kind="case",
                amount=math.fsum(hypotheses.values()),
                update=self._cases[case],
                rules=causes.cited(rules),
                to=to,
                system=causes.system(record, rules),
                hypotheses=causes.hypotheses(record, rules, hypotheses),
                picks=causes.picks(record, causes.scorers(rules), slot, to or value),
                words=causes.words(record, rules, hypotheses, kind, to or value),
                facts=causes.facts(record, rules, kind, to or value),
                expiry=causes.expiry(record, rules, self._track.name, kind, value),
            )

    def _computed(
        self, formula: "_Formula", record: TurnRecord, slot: str, value: str, old: float
    ) -> Iterator[Part]:
        events, causes = record.events(self._track.name, slot), self._causes
        rows = [event for event in events if isinstance(event, trace.Computed)]
        kind = self._slots[slot]
        own = [row for row in rows if row.row == "value" and row.value == value]
        own += [row for row in rows if row.row == "rest" and kind.lists(value)]
        if not own:
            return
        row = own[0]
        peers = [other for other in rows if other.value == value] if kind.many else rows
        scaled = _scaled(row, peers, formula.weights)
        fired = [e for e in events if isinstance(e, trace.Fired) and e.value in (value, None)]
        rules = list(dict.fromkeys(event.rule for event in fired))
        hypotheses = dict.fromkeys(e.hypothesis for e in fired if causes.reads_user([e.rule]))
        yield Part(
            turn=record.number,
            kind="weights" if formula.weights else "formula",
            amount=scaled - old,
            update=formula.citation,
            rules=causes.cited(rules),
            system=causes.system(record, rules),
            hypotheses=causes.hypotheses(record, rules, hypotheses),
            picks=causes.picks(record, {*causes.scorers(rules), *formula.scorers}, slot, value),
            terms=formula.terms(row),
            result=row.result,
            scaled=scaled,
            words=causes.words(record, rules, hypotheses, kind, value),
            facts=causes.facts(record, rules, kind, value),
        )


def by_weight(parts: Iterable[Part]) -> list[Part]:
    """The parts, largest first, and earlier before later."""
    return sorted(parts, key=lambda part: (-round(abs(part.amount), 12), part.turn, -part.amount))


def _scaled(row: trace.Computed, peers: Sequence[trace.Computed], weights: bool) -> float:
    """A result as a probability, given all the results that share a total with it."""
    if row.result <= 0:
        return 0.0
    # Relative to the largest, so that huge weights have a finite sum.
    largest = max(peer.result for peer in peers)
    total = math.fsum(max(peer.result, 0.0) / largest * peer.count for peer in peers)
    share = row.result / largest / total
    return share if weights else min(share, row.result)


class _Formula:
    """The names that a formula reads to work out a value."""

    def __init__(self, node: resolved.Formula, tracker: Tracker) -> None:
        self.weights = node.unknown is not None
        title = "the weights" if self.weights else "the formula"
        self.citation = Citation.of(title, node.place)
        compiled, parts = CompiledFormula(node), node.behind(node.value)
        self.scorers, self._parameters = compiled.scorers, tracker.parameters
        self._names = dict.fromkeys(n.key for n in resolved.every(resolved.NamedNumber, parts))
        wheres = resolved.every(resolved.Where, parts)
        self._wheres = {where.name: compiled.compile(where.expression) for where in wheres}

    def terms(self, row: trace.Computed) -> Mapping[str, float]:
        """Those that were not 0, with the `where` names last."""
        numbers = {**self._parameters, **row.terms}
        terms = {name: row.terms[name] for name in self._names if name in row.terms}
        terms |= {name: where(numbers, row.slot) for name, where in self._wheres.items()}
        return FrozenMap((name, n) for name, n in terms.items() if ROUNDING < abs(n) < math.inf)
