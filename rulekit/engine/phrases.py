"""Compiles the `when` and `then` of a phrase. Its patterns are the reader's to match."""

from typing import NamedTuple

from rulekit.engine.conditions import ConditionCompiler
from rulekit.engine.expressions import Bindings, compile_expression
from rulekit.engine.patterns import act_builder
from rulekit.engine.rules import chance_of
from rulekit.engine.scene import Scene
from rulekit.language import resolved
from rulekit.language.resolved import variables
from rulekit.model.act import Act
from rulekit.model.frozen import EMPTY


class Meaning(NamedTuple):
    """What a phrase concludes for one way in which its conditions hold."""

    acts: tuple[Act, ...]
    chance: float
    slot: str | None
    """Its `$slot`."""
    gathered: tuple[Act, ...]
    """The acts after `on several slots`."""


def _testable(clause: resolved.Clause, unseen: set[str]) -> list[resolved.Condition]:
    """The conditions that are cheap to search without a value for these variables."""
    return [
        c for c in clause.conditions if isinstance(c, resolved.Says) or not variables(c) & unseen
    ]


class CompiledPhrase:
    """One `phrase`."""

    def __init__(self, node: resolved.Phrase, compiler: ConditionCompiler) -> None:
        self.node = node
        wanted = variables(*node.acts, node.chance, *node.gathered) | {"slot"}
        self._clauses = [
            compiler.clause(clause.conditions, node.bound, wanted)
            for clause in node.clauses or [resolved.Clause(())]
        ]
        # What can be tested before the words are seen. A slot can be tried, as there are few.
        unseen = {name for name in node.bound if not name.startswith("slot")}
        self._openings = [
            compiler.clause(_testable(clause, unseen), frozenset(), frozenset())
            for clause in node.clauses
        ]
        self._acts, self._gathered = (
            [act_builder(act, compiler.spelling) for act in acts]
            for acts in (node.acts, node.gathered)
        )
        self._chance = compile_expression(node.chance or resolved.Number("1"))

    def may_hold(self, scene: Scene) -> bool:
        """False if no `when` can hold in this turn, whatever the patterns bind."""
        return not self._openings or any(opening(scene, EMPTY) for opening in self._openings)

    def meanings(self, bindings: Bindings, scene: Scene) -> list[Meaning]:
        """What it means where a pattern has bound these variables. Nothing, if no `when` holds."""
        return [
            Meaning(
                tuple([build(way) for build in self._acts]),
                chance_of(self._chance, self.node, scene.numbers, way),
                way.get("slot"),
                tuple([build(way) for build in self._gathered]),
            )
            for clause in self._clauses
            for way, _ in clause(scene, bindings)
        ]
