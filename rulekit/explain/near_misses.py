"""Finds how near each rule came to supporting a value, and which condition stopped it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from rulekit.engine.expressions import Bindings
from rulekit.engine.guards import all_of
from rulekit.engine.memo import Memo
from rulekit.engine.scene import Match, Scene, ScoreAndRank
from rulekit.explain.citation import figure
from rulekit.explain.replay import TurnRecord
from rulekit.language import resolved
from rulekit.language.binding import inputs_of
from rulekit.language.printer import show_with
from rulekit.language.resolved import pick_of, variables
from rulekit.model import trace
from rulekit.model.ontology import Slot
from rulekit.model.options import cells_of, readable
from rulekit.model.turn import Suggestion, Turn
from rulekit.tracker.tracker import Tracker

_TESTS = (resolved.Not, resolved.Compare, resolved.Let, resolved.SaysSomething, resolved.InList)
"""These hold in most turns, so that they do is no sign of a near miss."""


class NearMiss(NamedTuple):
    """One `when` of a rule, on one hypothesis of one turn."""

    rule: resolved.Rule
    record: TurnRecord
    hypothesis: trace.UserHeard
    held: list[str]
    """The conditions that held, if they bear on the value: a yes to something else is not near."""
    failed: list[resolved.Condition]
    need: str
    """The first condition that failed, with the values of its variables."""

    @property
    def nearness(self) -> tuple[float, ...]:
        """A sort key. Among misses that have nothing to show, the rule written first is nearest."""
        if not self.held:
            return (0,)
        return 1, -len(self.failed), len(self.held), self.hypothesis.probability, self.record.number


class NearMissFinder:
    """Tries the rules of one track for one value."""

    def __init__(
        self, tracker: Tracker, records: Sequence[TurnRecord], track: str, slot: Slot, value: str
    ) -> None:
        self._tracker, self._records = tracker, records
        self._track, self._slot, self._value = track, slot, value
        self._compiler = tracker.compiled.conditions

    def candidates(self) -> Iterator[tuple[resolved.Rule, dict[str, str]]]:
        """The rules, on or off, that could speak for the value, with what their variables need."""
        slots = self._tracker.layouts[self._track].slots
        for rule in self._tracker.program.tracks[self._track].rules:
            slot, value = rule.conclusion.slot, rule.conclusion.value
            if rule.conclusion.effect not in ("support", "note") or value is None:
                continue
            bindings: dict[str, str] = {}
            if isinstance(slot, resolved.Variable):
                bindings[slot.name] = self._slot.name
            elif isinstance(slot, resolved.Text):
                named = self._compiler.spelling.slot_among(slots, slot.text)
                if not named or named.name != self._slot.name:
                    continue
            if isinstance(value, resolved.Variable):
                if bindings.setdefault(value.name, self._value) == self._value:
                    yield rule, bindings
            elif isinstance(value, resolved.Text) and self._slot.resolve(value.text) == self._value:
                yield rule, bindings

    def nearest(self, since: int = 0) -> NearMiss | None:
        """The nearest miss of any rule that is on, from this turn on."""
        scenes = [scene for record in self._records[since:] for scene in self._scenes(record)]
        misses = (
            miss
            for rule, bindings in self.candidates()
            if rule.name not in self._tracker.disabled
            and self._compiler.triggers.may_ever_fire(rule)
            for clause in rule.clauses
            for miss in self._tried(rule, clause, bindings, scenes)
        )
        return max(misses, key=lambda miss: miss.nearness, default=None)

    def _tried(
        self,
        rule: resolved.Rule,
        clause: resolved.Clause,
        given: Mapping[str, str],
        scenes: Sequence[tuple[TurnRecord, trace.UserHeard, Scene]],
    ) -> Iterator[NearMiss]:
        """Runs the conditions in their planned order, passing over those that fail."""
        plan = self._compiler.planner.plan(clause.conditions, frozenset(given), inputs_of(clause))
        steps = [
            (step.condition, self._compiler.join([step]), inputs_of(step.condition), step.binds)
            for step in plan.steps
        ]
        value = variables(rule.conclusion.value)
        for record, hypothesis, scene in scenes:
            rows: list[Match] = [(given, True)]
            scene.matches = 0
            held, failed, missing = [], [], set[str]()
            came_to_it = False
            for condition, search, needs, binds in steps:
                found = []
                if not needs & missing:
                    found = [(b, all_of([g, h])) for row, g in rows for b, h in search(scene, row)]
                    if not found:
                        failed.append(condition)
                    elif isinstance(condition, resolved.Let):
                        came_to_it |= condition.variable.name in value
                    elif not isinstance(
                        condition, _TESTS if binds else (*_TESTS, resolved.BuiltinCall)
                    ):
                        held.append(condition)
                if found:
                    rows = found
                else:
                    missing |= binds
            if failed:
                bindings = rows[0][0]
                first = failed[0]
                computes_it = came_to_it or (
                    isinstance(first, resolved.Let) and first.variable.name in value
                )
                if value and not value & variables(*held) and not computes_it:
                    # The condition that would have named the value is the one to speak of.
                    held = []
                    failed.sort(key=lambda condition: not value & variables(condition))
                shown = [_shown(condition, bindings) for condition in held]
                need = self._need(failed[0], bindings, scene)
                yield NearMiss(rule, record, hypothesis, shown, failed, need)

    def _need(self, condition: resolved.Condition, bindings: Bindings, scene: Scene) -> str:
        """The condition, with what the names in its comparisons stood for."""
        known = {}
        sums = (n for n in condition.walk() if isinstance(n, resolved.Compare | resolved.Let))
        for node in resolved.inside(sums):
            if isinstance(node, resolved.Variable) and node.name in bindings:
                known[f"${node.name}"] = readable(bindings[node.name])
            elif isinstance(node, resolved.NamedNumber):
                known[node.key] = figure(scene.numbers[node.key])
            elif isinstance(node, resolved.Report):
                pick = bindings.get(pick_of(node.scorer))
                if pick and node.name in pick.reports:
                    known[f"{node.scorer}.{node.name}"] = figure(pick.reports[node.name])
        facts = [f"{name} was {text}" for name, text in known.items()]
        if isinstance(condition, resolved.Let):
            facts = self._let_facts(condition, bindings, scene, known)
        values = ", ".join(facts)
        return _shown(condition, bindings) + (f" ({values})" if values else "")

    def _let_facts(
        self, let: resolved.Let, bindings: Bindings, scene: Scene, known: Mapping[str, str]
    ) -> list[str]:
        """What the names in a `let` that failed stood for, and what it came to."""
        name = let.variable.name
        facts = [f"{other} was {text}" for other, text in known.items() if other != f"${name}"]
        inputs = {key: text for key, text in bindings.items() if key != name}
        if not variables(let.expression) <= inputs.keys():
            return facts
        rows = self._compiler.clause([let], frozenset(inputs), frozenset())(scene, inputs)
        result = f"came to {readable(rows[0][0][name])}" if rows else "had no result"
        return [*facts, f"so it {result}" if facts else f"it {result}"]

    def _scenes(self, record: TurnRecord) -> Iterator[tuple[TurnRecord, trace.UserHeard, Scene]]:
        engine, parameters = self._tracker.engine, self._tracker.parameters
        setting = engine.hearing.hear(record.before, record.turn).setting
        suggestions = Memo(partial(self._suggestions, record))
        sources = engine.sources(
            self._track, record.before.beliefs, record.after.beliefs, suggestions
        )
        for heard in record.hypotheses:
            rank = ScoreAndRank(heard.score, heard.rank)
            yield (
                record,
                heard,
                Scene(parameters, setting, heard.acts, heard.phrases, rank, sources),
            )

    def _suggestions(self, record: TurnRecord, scorer: str) -> tuple[Suggestion, ...]:
        if scorer not in record.suggestions:  # No rule got as far as asking.
            given = record.turn.suggestions.get(scorer)
            if given is None:
                given = self._tracker.scorers.ask(scorer, self._prepared[record.number])
            record.suggestions[scorer] = given
        return record.suggestions[scorer]

    @cached_property
    def _prepared(self) -> list[Turn]:
        return self._tracker.prepare(record.turn for record in self._records)


def _shown(condition: resolved.Condition, bindings: Bindings) -> str:
    """A condition with its variables filled in, but for those that hold a whole list of options."""
    lists = {name for name, text in bindings.items() if isinstance(text, str) and cells_of(text)}
    return show_with(condition, {name: bindings[name] for name in bindings.keys() - lists})
