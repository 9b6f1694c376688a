"""Judges one `expect` line."""

from collections.abc import Mapping
from decimal import Decimal
from itertools import islice

import attrs

from rulekit.diagnostics import did_you_mean, error
from rulekit.language import resolved
from rulekit.model.act import spell
from rulekit.model.belief import Belief
from rulekit.model.state import State
from rulekit.testing.invariants import TOLERANCE, largest_change


@attrs.frozen
class UnmetExpectation:
    """An expectation that was not met."""

    expected: str
    actual: str
    belief: str
    """What the track holds instead, for the slots named."""


@attrs.frozen
class Expectation:
    """An `expect` line with a value for each variable. `None` is unknown."""

    line: resolved.Expect
    goal: tuple[tuple[str, str | None], ...]
    number: str
    """As spelled, since its decimals say how close the belief must be."""

    @classmethod
    def of(cls, line: resolved.Expect, variables: Mapping[str, str]) -> "Expectation":
        """The line, with these texts for its variables."""

        def text(node: resolved.Node | None) -> str:
            if isinstance(node, resolved.Variable):
                return variables[node.name]
            return node.text if isinstance(node, resolved.Text | resolved.Number) else ""

        goal = tuple((text(a.slot), text(a.value) or None) for a in line.goal)
        return cls(line, goal, text(line.probability))

    @property
    def subject(self) -> str:
        """`goal(food = thai)`."""
        pairs = (f"{spell(s)} = {'unknown' if v is None else spell(v)}" for s, v in self.goal)
        return self.line.track + (f"({', '.join(pairs)})" if self.goal else "")

    def __str__(self) -> str:
        return f"expect {self.subject} {self.line.relation} {self.number}".rstrip()

    def judge(self, before: State, after: State) -> UnmetExpectation | None:
        """How the state after the last turn falls short, if it does."""
        old, new = before.belief(self.line.track), after.belief(self.line.track)
        self._check_values(new)
        relation, actual = self.line.relation, self._probability(new)
        if relation == "unchanged" and not self.goal:
            change = largest_change(old, new)
            met, expected, found = change <= TOLERANCE, "unchanged", f"a change of {change:.6g}"
        elif relation == "unchanged":
            was = self._probability(old)
            met, expected = abs(actual - was) <= TOLERANCE, f"unchanged at {was:.10g}"
            found = f"{actual:.10g}"
        else:
            gap = actual - float(self.number)
            decimals = max(2, -int(Decimal(self.number).as_tuple().exponent))
            excess = {"at": abs(gap) - 0.5 * 10**-decimals, "at least": -gap, "at most": gap}
            met, expected = excess[relation] <= TOLERANCE / 1000, f"{relation} {self.number}"
            found = f"{actual:.{decimals + 2 if relation == 'at' else 12}g}"
        return None if met else UnmetExpectation(expected, found, self._summary(new))

    def _check_values(self, belief: Belief) -> None:
        """A misspelt value is always at 0, so that a test of it might never fail."""
        for (name, value), written in zip(self.goal, self.line.goal, strict=True):
            slot = belief.layout.slot(name)
            if value and isinstance(written.value, resolved.Text) and not slot.resolve(value):
                message = f"slot '{slot.name}' has no value '{value}'"
                hint = did_you_mean(value, slot.values)
                raise error("unknown-value", message, written.value.place, hint)

    def _probability(self, belief: Belief) -> float:
        wanted: dict[str, list[str | None]] = {}
        for name, value in self.goal:
            wanted.setdefault(belief.layout.slot(name).name, []).append(value)
        query: dict[str, str | list[str] | None] = {}
        for name, values in wanted.items():
            if len(values) > 1 and (None in values or not belief.layout.slots[name].many):
                message = f"slot '{name}' cannot have all of these values at once"
                raise error("bad-query", message, self.line.place)
            query[name] = values[0] if len(values) == 1 else [v for v in values if v]
        return belief.probability(query)

    def _summary(self, belief: Belief) -> str:
        marginals = belief.marginals()
        slots = dict.fromkeys(belief.layout.slot(name).name for name, _ in self.goal) or marginals
        parts = []
        for slot in islice(slots, 8):
            values = islice(marginals.get(slot, {}).items(), 4)
            held = ", ".join(f"{spell(value)} at {p:.4g}" for value, p in values)
            parts.append(f"{spell(slot)} = {held}" if held else f"no {spell(slot)}")
        return "; ".join(parts) or "nothing"
