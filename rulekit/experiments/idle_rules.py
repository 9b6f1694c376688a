"""Finds rules that cannot fire in a dialog: variants that differ only in those track it alike."""

from collections.abc import Collection, Iterable

from rulekit.language import resolved
from rulekit.model.turn import Turn
from rulekit.tracker.tracker import Tracker


class IdleRules:
    """For some of a tracker's rules, the acts that each `when` needs to hear."""

    def __init__(self, tracker: Tracker, names: Collection[str]) -> None:
        self._name, self._triggers = tracker.ontology.act_name, tracker.compiled.conditions.triggers
        rewrites, switches = tracker.program.rewrites, tracker.program.switches
        self._made = {(one.speaker, self._name(act.name)) for one in rewrites for act in one.writes}
        phrases = tracker.program.phrases
        self._made |= {("user", self._name(act.name)) for one in phrases for act in one.writes}
        self._rules = [
            s for n, s in switches.items() if n in names and isinstance(s, resolved.Rule)
        ]

    def among(self, turns: Iterable[Turn]) -> set[str]:
        """The rules of which every `when` needs an act or a fact that none of these turns has."""
        if not self._rules:
            return set()
        written: set[tuple[str, str]] = set()
        heard: set[tuple[str, str]] = set(self._made)
        for turn in turns:
            written.update(("system", act.name) for act in turn.system)
            written.update(("user", act.name) for guess in turn.user for act in guess.acts)
            heard.update(("fact", name) for name in turn.facts)
        heard.update((speaker, self._name(name)) for speaker, name in written)
        may_hold = self._triggers.test(frozenset(heard))
        return {rule.name for rule in self._rules if not any(map(may_hold, rule.clauses))}
