"""Picks out of a turn what some rules read: the system's acts, hypotheses and suggestions."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from rulekit.engine.memo import Memo
from rulekit.engine.reads import TurnFilter
from rulekit.explain.parts import Citation, CitedActs, Pick
from rulekit.explain.replay import TurnRecord
from rulekit.model import trace
from rulekit.model.act import spell_acts
from rulekit.model.ontology import fold
from rulekit.tracker.tracker import Tracker


class Causes:
    """What each rule of one tracker reads."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker, self._switches = tracker, tracker.program.switches
        self._filters = Memo[str, TurnFilter](
            lambda name: TurnFilter(self._switches[name].reads, tracker.ontology)
        )

    def cited(self, names: Iterable[str]) -> tuple[Citation, ...]:
        """Rules or rewrites with their lines, each once."""
        return tuple(Citation.of(name, self._switches[name].place) for name in dict.fromkeys(names))

    def reads_user(self, rules: Iterable[str]) -> bool:
        """Whether the hypothesis can make a difference to any of these rules."""
        return any(
            reads.phrases or "score" in reads.turn or any(who == "user" for who, _ in reads.acts)
            for reads in (self._switches[rule].reads for rule in rules)
        )

    def scorers(self, rules: Iterable[str]) -> set[str]:
        """The scorers that these rules read."""
        return {scorer for rule in rules for scorer in self._switches[rule].reads.scorers}

    def system(self, record: TurnRecord, rules: Sequence[str]) -> CitedActs | None:
        """The system's acts that these rules read, if there are any."""
        heard = record.system
        acts = {act for rule in rules for act in self._filters[rule].system[heard.acts]}
        if not acts:
            return None
        rewrites = [done for done in heard.rewrites if acts & (done.after - done.before)]
        return CitedActs(
            acts=spell_acts(acts),
            rewrites=self.cited(done.rewrite for done in rewrites),
            before=tuple(spell_acts(done.before) for done in rewrites[:1]),
        )

    def hypotheses(
        self, record: TurnRecord, rules: Sequence[str], amounts: Mapping[int, float | None]
    ) -> tuple[CitedActs, ...]:
        """The hypotheses of these numbers, weightiest first."""
        if not self.reads_user(rules):
            return ()
        heard = [
            self._heard(record.hypotheses[number], amount) for number, amount in amounts.items()
        ]
        return tuple(sorted(heard, key=lambda h: (-abs(h.amount or 0), -h.probability, h.acts)))

    def _heard(self, hypothesis: trace.UserHeard, amount: float | None) -> CitedActs:
        rewritten = any(origin.rewrites for origin in hypothesis.origins)
        origins = sorted(hypothesis.origins, key=lambda origin: -origin.score) if rewritten else []
        return CitedActs(
            acts=spell_acts(hypothesis.acts),
            probability=hypothesis.probability,
            amount=amount,
            phrases=tuple(sorted(hypothesis.phrases)),
            rewrites=self.cited(done.rewrite for origin in origins for done in origin.rewrites),
            before=tuple(spell_acts(origin.acts) for origin in origins),
        )

    def picks(
        self, record: TurnRecord, scorers: Collection[str], slot: str, value: str
    ) -> tuple[Pick, ...]:
        """What these scorers said for one value, however they spelled it."""
        known = self._tracker.ontology.slots.get(slot)
        return tuple(
            Pick(scorer, pick)
            for scorer in sorted(scorers)
            for pick in record.suggestions.get(scorer, ())
            if pick.slot == slot
            and fold((known and known.resolve(pick.value)) or pick.value) == fold(value)
        )
