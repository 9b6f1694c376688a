"""The last step of a turn: drops unlikely goals and members."""

import math
from collections.abc import Mapping

from rulekit import limits
from rulekit.model import trace
from rulekit.model.belief import Distribution, ranked
from rulekit.model.factors import Goals, factor_columns, summed_to
from rulekit.model.frozen import FrozenMap
from rulekit.model.state import Notice

_MOST_DROPPED = 0.1 + 1e-12
"""A factor that would lose more of its mass than this loses the links between its slots instead."""


class Pruner:
    """One track's `prune`."""

    def __init__(self, track: str, threshold: float) -> None:
        self._track, self._threshold = track, threshold
        self.active = threshold > 1e-12
        self.floor = threshold - 1e-12 if self.active else math.ulp(0.0)
        """The least probability that stays."""

    def distribution(
        self,
        slots: tuple[str, ...],
        goals: Goals,
        notices: list[Notice],
        observer: trace.Observer | None,
        unheard: int = 0,
        share: float = 0.0,
    ) -> Distribution:
        """The goals that stay, scaled to 1. Beside them, `unheard` values may each have `share`."""
        floor = self.floor
        kept = goals
        if min(goals.values()) < floor:
            kept = {goal: p for goal, p in goals.items() if p >= floor}
        rest = unheard * share if share >= floor else 0.0
        if not kept and not rest:
            most = limits.GOALS_WHEN_ALL_PRUNED
            likeliest = ranked(goals)[:most] if len(goals) > most else goals.items()
            kept = {goal: p for goal, p in likeliest if p}
            rest = unheard * share
        total = sum(kept.values()) + rest
        if total < 0.5:
            over = f" over {slots[0]}" if len(slots) == 1 else ""
            message = f"pruning dropped over half of the belief of track '{self._track}'{over}"
            notices.append(Notice("heavy-pruning", message))
        if observer and (len(kept) < len(goals) or total < 1 - 1e-12):
            observer(trace.Pruned(self._track, slots, total, self._threshold))
        if rest:  # A value that was dropped is listed, lest it take a share of the rest.
            kept = {**dict.fromkeys(goals, 0.0), **kept}
        if total != 1:
            kept = {goal: p / total for goal, p in kept.items()}
        return Distribution(slots, FrozenMap(kept), rest / total)

    def factors(
        self,
        slots: tuple[str, ...],
        goals: Goals,
        notices: list[Notice],
        observer: trace.Observer | None,
    ) -> list[Distribution]:
        """What stays of each factor of a joint distribution, split as far as it then can be."""
        kept: list[Distribution] = []
        for columns in factor_columns(goals) if len(slots) > 1 else [[0]]:
            own = tuple([slots[at] for at in columns])
            factor = goals if len(own) == len(slots) else summed_to(goals, columns)
            dropped = sum([p for p in factor.values() if p < self.floor])
            if len(own) > 1 and dropped > _MOST_DROPPED:
                alone = [((slot,), summed_to(factor, [at])) for at, slot in enumerate(own)]
                kept += [self.distribution(*one, notices, observer) for one in alone]
            else:
                pruned = self.distribution(own, factor, notices, observer)
                kept += pruned.factors() if dropped else [pruned]
        return kept

    def members(
        self, slot: str, members: Mapping[str, float], observer: trace.Observer | None
    ) -> Mapping[str, float]:
        """The members of a set that stay."""
        floor = self.floor
        kept = FrozenMap([(m, p if p < 1 else 1.0) for m, p in members.items() if p >= floor])
        if observer and any(0 < p < floor for p in members.values()):
            observer(trace.Pruned(self._track, (slot,), 1.0, self._threshold))
        return kept
