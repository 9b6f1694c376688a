"""Compiles a track's rules, and runs them on one reading of a turn."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rulekit.diagnostics import error
from rulekit.engine.conditions import ConditionCompiler, Scene
from rulekit.engine.expressions import Bindings, Compiled, Numbers
from rulekit.engine.guards import Guard, any_of
from rulekit.engine.patterns import reader
from rulekit.language import syntax
from rulekit.language.binding import variables
from rulekit.model.belief import Layout
from rulekit.model.frozen import EMPTY
from rulekit.model.trace import Effect


class Piece(NamedTuple):
    """Evidence that a rule gives under a guard. Only its best piece on a value counts."""

    slot: str
    value: str | None
    """`None` for the whole slot."""
    effect: Effect
    rule: str
    afterwards: bool
    chance: float
    guard: Guard


class Refusal(NamedTuple):
    """A rule concluded on a value that the slot does not have."""

    rule: str
    slot: str
    value: str


def chance_of(chance: Compiled, node: syntax.Node, numbers: Numbers, bindings: Bindings) -> float:
    """The value of a `with chance`, clipped."""
    value: float = chance(numbers, bindings)
    if not math.isfinite(value):
        raise error("not-finite", f"this chance came to {value}", node.place)
    return min(max(value, 0.0), 1.0)


class CompiledRule:
    """One `rule` of one track."""

    def __init__(self, node: syntax.Rule, layout: Layout, compiler: ConditionCompiler) -> None:
        self.node = node
        self._layout, self._spelling = layout, compiler.spelling
        conclusion = node.conclusion
        self._slot, self._value = reader(conclusion.slot), reader(conclusion.value)
        self._chance = compiler.expressions.number(conclusion.chance) if conclusion.chance else None
        self._clauses = [
            compiler.clause(clause.conditions, frozenset(), variables(conclusion))
            for clause in node.clauses
        ]
        self.triggers = [self._trigger(clause) for clause in node.clauses]

    def _trigger(self, clause: syntax.Clause) -> tuple[str, str] | None:
        """A speaker and an act without which the clause cannot hold."""
        says = [c for c in clause.conditions if isinstance(c, syntax.Says)]
        return (
            (says[0].speaker, self._spelling.ontology.act_name(says[0].act.name)) if says else None
        )

    def run(self, scene: Scene) -> Iterator[Piece | Refusal]:
        """The rule's evidence on one reading."""
        node, slots = self.node, self._layout.slots
        guards: dict[tuple[str, str | None, float], list[Guard]] = {}
        for clause in self._clauses:
            for bindings, guard in clause(scene, EMPTY):
                name, text = self._slot(bindings), self._value(bindings)
                named = slots.values() if name is None else [self._spelling.slot_among(slots, name)]
                for slot in filter(None, named):
                    value = None if text is None else slot.resolve(text)
                    if text is not None and value is None:
                        yield Refusal(node.name, slot.name, text)
                        continue
                    chance = 1.0
                    if self._chance:
                        chance = chance_of(self._chance, node.conclusion, scene.numbers, bindings)
                    if chance:
                        guards.setdefault((slot.name, value, chance), []).append(guard)
        effect = node.conclusion.effect
        for (slot_name, value, chance), ways in guards.items():
            guard = ways[0] if len(ways) == 1 else any_of(ways)
            yield Piece(slot_name, value, effect, node.name, node.afterwards, chance, guard)


class RuleIndex:
    """Rules by the acts that set them off, so that those for other acts cost nothing."""

    def __init__(self, rules: Sequence[CompiledRule]) -> None:
        self._rules = rules
        self._numbers: dict[tuple[str, str] | None, list[int]] = {}
        for number, rule in enumerate(rules):
            for trigger in rule.triggers:
                self._numbers.setdefault(trigger, []).append(number)

    def __bool__(self) -> bool:
        return bool(self._rules)

    def run(self, scene: Scene) -> Iterable[Piece | Refusal]:
        """The evidence of all the rules on one reading."""
        numbers = set(self._numbers.get(None, ()))
        for speaker, acts in ("user", scene.user), ("system", scene.system):
            for name in acts:
                numbers.update(self._numbers.get((speaker, name), ()))
        return [found for number in sorted(numbers) for found in self._rules[number].run(scene)]
