"""Finds rules that cannot fire in a dialog: variants that differ only in those track it alike."""

from collections.abc import Collection, Iterable

from rulekit.language import syntax
from rulekit.model.turn import Turn
from rulekit.tracker.tracker import Tracker


class IdleRules:
    """For some of a tracker's rules, the acts that each `when` needs to hear."""

    def __init__(self, tracker: Tracker, names: Collection[str]) -> None:
        self._name = tracker.ontology.act_name
        made = {
            (rewrite.speaker, self._name(act.name))
            for rewrite in tracker.program.rewrites
            for action in filter(None, (rewrite.then, rewrite.otherwise))
            for act in action.acts
        }
        self._needs = {
            name: [self._said(clause) - made for clause in rule.clauses]
            for name, rule in tracker.program.switches.items()
            if name in names and isinstance(rule, syntax.Rule)
        }

    def _said(self, clause: syntax.Clause) -> set[tuple[str, str]]:
        says = (c for c in clause.conditions if isinstance(c, syntax.Says))
        return {(condition.speaker, self._name(condition.act.name)) for condition in says}

    def among(self, turns: Iterable[Turn]) -> set[str]:
        """The rules of which every `when` needs an act that none of these turns has."""
        if not self._needs:
            return set()
        written: set[tuple[str, str]] = set()
        for turn in turns:
            written.update(("system", act.name) for act in turn.system)
            written.update(("user", act.name) for guess in turn.user for act in guess.acts)
        heard = {(speaker, self._name(name)) for speaker, name in written}
        return {name for name, whens in self._needs.items() if not any(w <= heard for w in whens)}
