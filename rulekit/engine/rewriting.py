"""Compiles rewrites, and runs them on one set of acts."""

from collections.abc import Iterable

from rulekit.engine.conditions import ConditionCompiler
from rulekit.engine.patterns import act_builder, act_matcher
from rulekit.engine.scene import Scene, index_acts
from rulekit.language import resolved
from rulekit.language.resolved import variables
from rulekit.model.act import Act, Argument
from rulekit.model.frozen import EMPTY

Changes = tuple[tuple[str, frozenset[Act], frozenset[Act] | None], ...]
"""Each rewrite that changed the acts, with the acts before and after it."""


class CompiledRewrite:
    """One `rewrite`."""

    def __init__(self, node: resolved.Rewrite, compiler: ConditionCompiler) -> None:
        self.node = node
        spelling = compiler.spelling
        self.act_name = spelling.ontology.act_name(node.act.name)
        self._matches = act_matcher(node.act, spelling)
        self._clauses = [
            compiler.clause(clause.conditions, variables(node.act), variables(node.then))
            for clause in node.clauses or [resolved.Clause(())]
        ]
        self._then, self._otherwise = (
            [act_builder(act, spelling) for act in action.acts] if action else []
            for action in (node.then, node.otherwise)
        )

    def apply(self, acts: frozenset[Act], scene: Scene) -> frozenset[Act] | None:
        """The acts after this rewrite, or `None` to reuse the previous system turn."""
        index = index_acts[acts]
        setattr(scene, self.node.speaker, index)
        scene.tables.clear()
        result = {act for act in acts if act.name != self.act_name}
        for act in index[self.act_name]:
            touched, taken = False, set[Argument]()
            for bindings, arguments in self._matches(EMPTY, act):
                ways = [way for clause in self._clauses for way, _ in clause(scene, bindings)]
                action = self.node.then if ways else self.node.otherwise
                if action is None:
                    continue
                if action.kind == "reuse":
                    return None
                builders = self._then if ways else self._otherwise
                result.update(build(way) for way in ways or [bindings] for build in builders)
                touched = True
                taken.update(arguments)
            if not touched:
                result.add(act)
            elif left := [argument for argument in act.arguments if argument not in taken]:
                result.add(Act(act.name, left))
        return frozenset(result)


def rewrite(
    rewrites: Iterable[CompiledRewrite], acts: frozenset[Act], scene: Scene
) -> tuple[frozenset[Act] | None, Changes]:
    """The acts after each rewrite in turn, or `None` to reuse the previous system turn."""
    changes: Changes = ()
    names = {act.name for act in acts}
    for one in rewrites:
        if one.act_name in names and (after := one.apply(acts, scene)) != acts:
            changes += ((one.node.name, acts, after),)
            if after is None:
                return None, changes
            acts, names = after, {act.name for act in after}
    return acts, changes
