"""Turns the evidence on one slot into outcomes.

Once the choices that link values are made, each value's coins are independent of the others'. Its
share then depends only on how many others are supported, which takes polynomial time to tally.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from rulekit.engine.memo import Memo
from rulekit.engine.sources import Sources
from rulekit.engine.worlds import Pieces, best_chances, rule_odds, shared_choices, split
from rulekit.language.resolved import ContradictionPolicy, RivalPolicy

Outcomes = dict[tuple[str | None, bool], float]
"""By the value that is supported, if any, and by whether the current value is opposed."""

Tally = dict[tuple[int, bool], float]
"""By the number of values that are supported, and by whether any of them is opposed too."""


class Policy(NamedTuple):
    """A track's `on rivals` and `on contradiction`."""

    rivals: RivalPolicy
    contradiction: ContradictionPolicy


class Odds(NamedTuple):
    """The probability that a value is supported, opposed, both or neither."""

    neither: float = 1.0
    supported: float = 0.0
    opposed: float = 0.0
    both: float = 0.0


class Spread(NamedTuple):
    """The probability of each outcome, apart from the values that are only opposed."""

    shares: dict[str, float]
    """Of "this value supported"."""
    unclaimed: float
    """Of "N opposed"."""
    clash: float
    """Of "C opposed"."""
    against: dict[str, float]
    """Of the last two, where they oppose this value although it was supported."""


def _add(tally: Tally, values: Sequence[tuple[str, Odds]]) -> Tally:
    for _, odds in values:
        before, tally = tally, {}
        for (count, clash), p in before.items():
            for key, q in (
                ((count, clash), odds.neither + odds.opposed),
                ((count + 1, clash), odds.supported),
                ((count + 1, True), odds.both),
            ):
                if q:
                    tally[key] = tally.get(key, 0.0) + p * q
    return tally


def _others(tally: Tally, values: Sequence[tuple[str, Odds]]) -> Iterator[tuple[str, Odds, Tally]]:
    """Each value with the tally of all the others, by halving."""
    if len(values) > 1:
        left, right = values[: len(values) // 2], values[len(values) // 2 :]
        yield from _others(_add(tally, right), left)
        yield from _others(_add(tally, left), right)
    elif values:
        yield *values[0], tally


def spread(values: Mapping[str, Odds], rivals: RivalPolicy = "split evenly") -> Spread:
    """Share out one slot's probability among the values that may be supported."""
    claims = [(value, odds) for value, odds in values.items() if odds.supported or odds.both]
    start: Tally = {(0, False): 1.0}
    ignore = rivals == "ignore"
    shares, against = {}, {}
    for value, odds, others in _others(start, claims):
        share = opposed = 0.0
        for (count, clash), p in others.items():
            if ignore and count:
                opposed += p * odds.both
            else:
                share += p * (odds.supported / (count + 1 + clash) + odds.both / (count + 2))
                opposed += p * odds.both / (count + 2)
        shares[value], against[value] = share, opposed
    unclaimed = clashing = 0.0
    for (count, clash), p in _add(start, claims).items():
        if not count or (ignore and count > 1):
            unclaimed += p
        elif clash:
            clashing += p / (count + 1)
    return Spread(shares, unclaimed, clashing, against)


def _odds(pieces: Pieces, sources: Sources, contradiction: ContradictionPolicy) -> Odds:
    neither = supported = opposed = both = 0.0
    for best, p in best_chances(pieces, sources):
        no_support = no_opposition = 1.0
        for piece in best.values():
            if piece.effect == "support":
                no_support *= 1.0 - piece.chance
            else:
                no_opposition *= 1.0 - piece.chance
        neither += p * no_support * no_opposition
        supported += p * (1.0 - no_support) * no_opposition
        opposed += p * no_support * (1.0 - no_opposition)
        both += p * (1.0 - no_support) * (1.0 - no_opposition)
    if contradiction == "support wins":
        return Odds(neither, supported + both, opposed)
    if contradiction == "opposition wins":
        return Odds(neither, supported, opposed + both)
    return Odds(neither, supported, opposed, both)


class _World:
    """One slot's evidence where no choice links two values."""

    def __init__(self, pieces: Pieces, sources: Sources, policy: Policy) -> None:
        groups: dict[str | None, Pieces] = {}
        for piece in pieces:
            groups[piece.value] = (*groups.get(piece.value, ()), piece)
        odds = {v: _odds(group, sources, policy.contradiction) for v, group in groups.items()}
        self.forget = odds.get(None, Odds())
        self.values = {value: o for value, o in odds.items() if value is not None}
        self._rivals = policy.rivals
        self._spread = spread(self.values, policy.rivals)

    def outcomes(self, current: str | None) -> Iterator[tuple[str | None, bool, float]]:
        own = self.values.get(current or "", Odds())
        forget = Odds() if current is None else self.forget
        opposed = own.opposed + own.neither * forget.opposed
        otherwise = own.neither * forget.neither + own.supported + own.both
        if_opposed = if_not = self._spread
        if current and opposed and (own.supported or own.both):
            rest = Odds(own.neither * forget.neither, own.supported, 0.0, own.both)
            if_opposed = spread({**self.values, current: Odds()}, self._rivals)
            scaled = Odds(*(p / otherwise for p in rest))
            if_not = spread({**self.values, current: scaled}, self._rivals)
        if opposed:
            yield from ((value, True, opposed * p) for value, p in if_opposed.shares.items())
            yield None, True, opposed * if_opposed.unclaimed
            yield None, False, opposed * if_opposed.clash
        if otherwise:
            yield from ((value, False, otherwise * p) for value, p in if_not.shares.items())
            against, unsupported = (
                if_not.against.get(current or "", 0.0),
                if_not.unclaimed + if_not.clash,
            )
            yield None, True, otherwise * against
            if against < unsupported * (1 - 1e-14):  # Else the difference is only rounding.
                yield None, False, otherwise * (unsupported - against)


class Fusion:
    """The outcomes of the evidence on one slot, or on one member of a set."""

    def __init__(self, pieces: Pieces, sources: Sources, policy: Policy) -> None:
        self.pieces = pieces
        self._sources, self._policy = sources, policy
        self._fused = tuple([piece for piece in pieces if piece.effect != "note"])
        self._opposable = {piece.value for piece in self._fused if piece.effect != "support"}
        self._outcomes = Memo(self._outcomes_for)

    @cached_property
    def _worlds(self) -> list[tuple[_World, float]]:
        fused, sources = self._fused, self._sources
        worlds = split(fused, shared_choices(fused, lambda piece: piece.value), sources)
        return [(_World(world, sources, self._policy), p) for world, p in worlds.items()]

    def outcomes(self, current: str | None) -> Outcomes:
        """The outcomes as they look to a goal that has this value."""
        opposable = current in self._opposable or None in self._opposable
        return self._outcomes[current if opposable else None]

    def _outcomes_for(self, current: str | None) -> Outcomes:
        if len(self._fused) == 1 and (only := self._fused[0]).guard is True:  # As most are.
            if only.effect != "support" and current is None:
                return {(None, False): 1.0}
            outcome = (only.value, False) if only.effect == "support" else (None, True)
            sides: Outcomes = {outcome: only.chance, (None, False): 1.0 - only.chance}
            return {side: p for side, p in sides.items() if p}
        outcomes: Outcomes = {}
        for world, p in self._worlds:
            for value, opposed, q in world.outcomes(current):
                if p * q:
                    outcomes[value, opposed] = outcomes.get((value, opposed), 0.0) + p * q
        return outcomes

    @cached_property
    def silence(self) -> float:
        """The probability that no rule supports or opposes anything."""
        total = 0.0
        for world, p in self._worlds:
            for odds in (world.forget, *world.values.values()):
                p *= odds.neither
            total += p
        return total

    @cached_property
    def rule_odds(self) -> dict[tuple[str, str | None], float]:
        """The probability that each rule gives evidence on each value, or on the whole slot."""
        return rule_odds(self.pieces, self._sources)
