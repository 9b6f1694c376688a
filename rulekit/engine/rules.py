"""Compiles a track's rules, and runs them on one hypothesis."""

import math
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from rulekit.diagnostics import error
from rulekit.engine.conditions import ConditionCompiler
from rulekit.engine.expressions import Bindings, Compiled, Numbers, compile_expression
from rulekit.engine.guards import Guard, any_of
from rulekit.engine.patterns import text_getter
from rulekit.engine.scene import Scene, Search
from rulekit.language import resolved
from rulekit.language.binding import inputs_of
from rulekit.model.belief import Layout
from rulekit.model.frozen import EMPTY
from rulekit.model.trace import Effect

WHOLE_GOAL = ""
"""The slot of the pieces that rule a goal out. No slot has this name."""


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


class RejectedValue(NamedTuple):
    """A rule concluded on a value that the slot does not have."""

    rule: str
    slot: str
    value: str


def chance_of(chance: Compiled, node: resolved.Node, numbers: Numbers, bindings: Bindings) -> float:
    """The value of a `with chance`, clipped."""
    value: float = chance(numbers, bindings)
    if not math.isfinite(value):
        raise error("not-finite", f"this chance came to {value}", node.place)
    return min(max(value, 0.0), 1.0)


class CompiledRule:
    """One `rule` of one track."""

    def __init__(self, node: resolved.Rule, layout: Layout, compiler: ConditionCompiler) -> None:
        self.node = node
        self._layout, self._spelling = layout, compiler.spelling
        conclusion = node.conclusion
        self._slot, self._value = text_getter(conclusion.slot), text_getter(conclusion.value)
        self._chance = compile_expression(conclusion.chance) if conclusion.chance else None
        self._compiler, self.rules_out = compiler, conclusion.effect.startswith("rule out")
        self.search = cache(self._compile)

    def _compile(self, clause: int) -> Search:
        """One `when`. Many never get a turn that could meet them, and so are never compiled."""
        conditions = self.node.clauses[clause].conditions
        return self._compiler.clause(conditions, frozenset(), inputs_of(self.node.conclusion))

    def run(self, searches: Iterable[Search], scene: Scene) -> list[Piece | RejectedValue]:
        """The rule's evidence on one hypothesis, by these of its `when`s."""
        node, slots = self.node, self._layout.slots
        found: list[Piece | RejectedValue] = []
        guards: dict[tuple[str, str | None, float], list[Guard]] = {}
        for search in searches:
            for bindings, guard in search(scene, EMPTY):
                if self.rules_out:  # Even at a chance of 0, which has a conflict reported.
                    key = WHOLE_GOAL, None, self._chance_for(scene, bindings)
                    guards.setdefault(key, []).append(guard)
                    continue
                name, text = self._slot(bindings), self._value(bindings)
                named = slots.values() if name is None else [self._spelling.slot_among(slots, name)]
                for slot in filter(None, named):
                    value = None if text is None else slot.resolve(str(text), scene.setting.today)
                    if text is not None and value is None:
                        found.append(RejectedValue(node.name, slot.name, str(text)))
                        continue
                    if chance := self._chance_for(scene, bindings):
                        guards.setdefault((slot.name, value, chance), []).append(guard)
        effect = node.conclusion.effect
        for (slot_name, value, chance), ways in guards.items():
            guard = ways[0] if len(ways) == 1 else any_of(ways)
            found.append(Piece(slot_name, value, effect, node.name, node.afterwards, chance, guard))
        return found

    def _chance_for(self, scene: Scene, bindings: Bindings) -> float:
        if self._chance is None:
            return 1.0
        return chance_of(self._chance, self.node.conclusion, scene.numbers, bindings)
