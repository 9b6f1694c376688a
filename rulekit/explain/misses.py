"""Finds how near each rule came to supporting a value, and which condition stopped it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

import attrs

from rulekit.engine.conditions import Row, Scene
from rulekit.engine.expressions import Bindings
from rulekit.engine.guards import all_of
from rulekit.engine.hearing import scene_of
from rulekit.engine.memo import Memo
from rulekit.engine.sources import Source, scorer_source
from rulekit.explain.parts import figure
from rulekit.explain.replay import Record
from rulekit.language import syntax
from rulekit.language.binding import pick_of, report_of, variables
from rulekit.language.printer import show
from rulekit.model import trace
from rulekit.model.act import Act, spell
from rulekit.model.ontology import Ontology, Slot
from rulekit.model.turn import Turn
from rulekit.tracker.tracker import Tracker

_TESTS = (syntax.Not, syntax.Compare, syntax.SaysSomething, syntax.InList)
"""These hold in most turns, so that they do is no sign of a near miss."""


class Miss(NamedTuple):
    """One `when` of a rule, on one reading of one turn."""

    rule: syntax.Rule
    record: Record
    reading: trace.UserHeard
    held: list[str]
    """The conditions that held, if they bear on the value: a yes to something else is not near."""
    failed: list[syntax.Condition]
    need: str
    """The first condition that failed, with the values of its variables."""

    @property
    def nearness(self) -> tuple[float, ...]:
        """A sort key. Among misses that have nothing to show, the rule written first is nearest."""
        if not self.held:
            return (0,)
        return 1, -len(self.failed), len(self.held), self.reading.probability, self.record.number


class Misses:
    """Tries the rules of one track for one value."""

    def __init__(
        self, tracker: Tracker, records: Sequence[Record], track: str, slot: Slot, value: str
    ) -> None:
        self._tracker, self._records = tracker, records
        self._track, self._slot, self._value = track, slot, value
        self._compiler = tracker.compiled.conditions

    def candidates(self) -> Iterator[tuple[syntax.Rule, dict[str, str]]]:
        """The rules, on or off, that could speak for the value, with what their variables need."""
        slots = self._tracker.layouts[self._track].slots
        for rule in self._tracker.program.tracks[self._track].rules:
            slot, value = rule.conclusion.slot, rule.conclusion.value
            if rule.conclusion.effect not in ("support", "note") or value is None:
                continue
            bindings: dict[str, str] = {}
            if isinstance(slot, syntax.Variable):
                bindings[slot.name] = self._slot.name
            elif isinstance(slot, syntax.Text):
                named = self._compiler.spelling.slot_among(slots, slot.text)
                if not named or named.name != self._slot.name:
                    continue
            if isinstance(value, syntax.Variable):
                if bindings.setdefault(value.name, self._value) == self._value:
                    yield rule, bindings
            elif isinstance(value, syntax.Text) and self._slot.resolve(value.text) == self._value:
                yield rule, bindings

    def nearest(self, since: int = 0) -> Miss | None:
        """The nearest miss of any rule that is on, from this turn on."""
        scenes = [
            (record, reading, self._scene(record, reading))
            for record in self._records[since:]
            for reading in record.readings
        ]
        misses = (
            miss
            for rule, bindings in self.candidates()
            if rule.name not in self._tracker.disabled
            for clause in rule.clauses
            for miss in self._tried(rule, clause, bindings, scenes)
        )
        return max(misses, key=lambda miss: miss.nearness, default=None)

    def _tried(
        self,
        rule: syntax.Rule,
        clause: syntax.Clause,
        given: Mapping[str, str],
        scenes: Sequence[tuple[Record, trace.UserHeard, Scene]],
    ) -> Iterator[Miss]:
        """Runs the conditions in their planned order, passing over those that fail."""
        bound = frozenset(given)
        plan = self._compiler.planner.plan(clause.conditions, bound, bound)
        later = [*(step.bound for step in plan.steps[1:]), plan.bound]
        steps = [
            (
                step.condition,
                self._compiler.join([step]),
                self._needs(step.condition),
                after - step.bound,
            )
            for step, after in zip(plan.steps, later, strict=True)
        ]
        value = variables(rule.conclusion.value)
        for record, reading, scene in scenes:
            rows: list[Row] = [(given, True)]
            held, failed, missing = [], [], set[str]()
            for condition, search, needs, binds in steps:
                found = []
                if not needs & missing:
                    found = [(b, all_of([g, h])) for row, g in rows for b, h in search(scene, row)]
                    if not found:
                        failed.append(condition)
                    elif not isinstance(condition, _TESTS):
                        held.append(condition)
                if found:
                    rows = found
                else:
                    missing |= binds
            if failed:
                bindings = rows[0][0]
                if value and not value & variables(*held):
                    # The condition that would have named the value is the one to speak of.
                    held = []
                    failed.sort(key=lambda condition: not value & variables(condition))
                shown = [show(_filled(condition, bindings)) for condition in held]
                need = self._need(failed[0], bindings, scene)
                yield Miss(rule, record, reading, shown, failed, need)

    def _needs(self, condition: syntax.Condition) -> set[str]:
        """Its variables, and the picks that it reads reports of."""
        names = (node.text for node in condition.walk() if isinstance(node, syntax.Name))
        reports = (report_of(name, self._tracker.program.scorers) for name in names)
        return {*variables(condition), *(pick_of(report[0]) for report in reports if report)}

    def _need(self, condition: syntax.Condition, bindings: Bindings, scene: Scene) -> str:
        """The condition, with what the names in its comparisons stood for."""
        known = {}
        comparisons = (node for node in condition.walk() if isinstance(node, syntax.Compare))
        for node in (inner for comparison in comparisons for inner in comparison.walk()):
            if isinstance(node, syntax.Variable) and node.name in bindings:
                known[f"${node.name}"] = spell(bindings[node.name])
            elif isinstance(node, syntax.Name) and node.text in scene.numbers:
                known[node.text] = figure(scene.numbers[node.text])
            elif isinstance(node, syntax.Name):
                scorer, _, report = node.text.rpartition(".")
                if (pick := bindings.get(pick_of(scorer))) and report in pick.reports:
                    known[node.text] = figure(pick.reports[report])
        values = ", ".join(f"{name} was {text}" for name, text in known.items())
        return show(_filled(condition, bindings)) + (f" ({values})" if values else "")

    def _scene(self, record: Record, reading: trace.UserHeard) -> Scene:
        context = tuple(sorted(record.turn.context.items()))
        standing = reading.score, reading.rank
        view = record.system.acts, reading.acts, reading.phrases, context, standing
        scene = scene_of(view, self._tracker.parameters)
        scene.sources = Memo(partial(self._source, record))
        return scene

    def _source(self, record: Record, source: str) -> Source:
        tracker = self._tracker
        name, _, verb = source.rpartition(" ")
        if verb != "suggests":
            belief = (record.before if verb == "had" else record.after).beliefs[name]
            return Source(source, belief.layout.slots, belief.marginal)
        if name not in record.suggestions:  # No rule got as far as asking.
            given = record.turn.suggestions.get(name)
            if given is None:
                given = tracker.scorers.ask(name, self._prepared[record.number])
            record.suggestions[name] = given
        slots = {n: slot for layout in tracker.layouts.values() for n, slot in layout.slots.items()}
        slots |= {**tracker.ontology.slots, **tracker.layouts[self._track].slots}
        return scorer_source(name, record.suggestions[name], slots)

    @cached_property
    def _prepared(self) -> list[Turn]:
        return self._tracker.prepare(record.turn for record in self._records)


def names_value(act: Act, slot: Slot, value: str, ontology: Ontology) -> bool:
    """Whether an act has the value: for this slot, or for a stand-in such as `this`."""
    for name, text in act.arguments:
        if text is None:  # As in `request(phone)`, which names a member of a track's own set.
            if not slot.dontcare and slot.resolve(name) == value:
                return True
        elif (name == slot.name or name not in ontology.slots) and slot.resolve(text) == value:
            return True
    return False


def _filled(node: Any, bindings: Bindings) -> Any:
    """The node with each variable's value in its place, except where that would mislead."""
    if isinstance(node, tuple):
        return tuple(_filled(item, bindings) for item in node)
    if isinstance(node, syntax.Variable) and node.name in bindings:
        return syntax.Text(bindings[node.name])
    if isinstance(node, syntax.Compare | syntax.ExactlyOne) or not isinstance(node, syntax.Node):
        return node
    fields = attrs.fields(type(node))
    return attrs.evolve(node, **{f.name: _filled(getattr(node, f.name), bindings) for f in fields})
