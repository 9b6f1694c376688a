"""Compiles an update by cases, and moves one slot's values through the outcomes."""

from collections.abc import Iterator
from typing import NamedTuple

from rulekit.engine.conditions import (
    CURRENT,
    OPPOSED,
    SLOT_AT_HAND,
    SUPPORTED,
    ConditionCompiler,
)
from rulekit.engine.expressions import Numbers, compile_expression
from rulekit.engine.fusion import Fusion
from rulekit.engine.memo import Memo
from rulekit.engine.patterns import text_getter
from rulekit.engine.rules import chance_of
from rulekit.engine.scene import Scene
from rulekit.language import resolved
from rulekit.language.resolved import variables
from rulekit.model.ontology import Slot
from rulekit.model.sameness import Verbatim

Moves = tuple[tuple[str | None, float], ...]
"""Where one value goes, with what probability."""

Decision = tuple[tuple[str | None, int, float], ...]
"""The values that the cases give, each with the case that gave it and its probability."""

CaseInputs = tuple[str, str | None, str | None, str | None, bool]
"""The slot, the member if it is a set, its current value, the supported one, and whether the
current one is opposed."""


class CompiledCases:
    """One `update:`."""

    def __init__(self, node: resolved.Cases, compiler: ConditionCompiler) -> None:
        self._cases = [
            (
                case,
                compiler.clause(
                    case.tests, frozenset({"slot"}), variables(case.value, case.chance)
                ),
                text_getter(case.value),
                compile_expression(case.chance) if case.chance else None,
            )
            for case in node.cases
        ]
        self.quiet = all(case.action == "keep" or _needs_evidence(case) for case in node.cases)
        """Whether a slot without evidence stays as it is, so that a turn can pass it by."""

    def decide(self, slot: Slot, inputs: CaseInputs, parameters: Numbers) -> Decision:
        """What becomes of the current value under one outcome."""
        _, member, current, supported, opposed = inputs
        last = len(self._cases) - 1
        if member and current is None and supported is None:
            return ((None, last, 1.0),)
        held, new = (v and Verbatim(v) if slot.is_exact else v for v in (current, supported))
        given = {SLOT_AT_HAND: slot, CURRENT: held, SUPPORTED: new, OPPOSED: opposed}
        decision: Decision = ()
        left = 1.0
        for number, (case, test, value_of, chance) in enumerate(self._cases):
            for bindings, _ in test(Scene(parameters), {"slot": slot.name, **given}):
                value = None if case.action == "forget" else current
                if case.action == "become":
                    value = member or slot.resolve(str(value_of(bindings))) or current
                p = chance_of(chance, case, parameters, bindings) if chance else 1.0
                decision += ((value, number, left * p),)
                left *= 1.0 - p
            if not left:
                return decision
        return (*decision, (current, last, left))


def _needs_evidence(case: resolved.Case) -> bool:
    return any(
        isinstance(test, resolved.CurrentOpposed)
        or (isinstance(test, resolved.Supported) and not isinstance(test.value, resolved.Unknown))
        for test in case.tests
    )


class Path(NamedTuple):
    """One way for a value to move."""

    supported: str | None
    opposed: bool
    value: str | None
    case: int
    probability: float


class Transition:
    """The stochastic matrix of one slot, or one member of a set, under some evidence."""

    def __init__(
        self,
        position: tuple[str, str | None],
        fusion: Fusion,
        decisions: Memo[CaseInputs, Decision],
        afterwards: bool,
    ) -> None:
        self.position, self.fusion, self.afterwards = position, fusion, afterwards
        self._decisions = decisions
        self.moves = Memo(self._moves)

    def paths(self, current: str | None) -> Iterator[Path]:
        """Each outcome and case that this value may go through."""
        for (supported, opposed), p in self.fusion.outcomes(current).items():
            if self.afterwards and supported is None and not opposed:
                # The second pass leaves alone a slot on which it gave no evidence.
                silence = min(p, self.fusion.silence)
                yield Path(None, False, current, -1, silence)
                p = p - silence if silence < p * (1 - 1e-14) else 0.0
            for value, case, q in self._decisions[*self.position, current, supported, opposed]:
                yield Path(supported, opposed, value, case, p * q)

    def _moves(self, current: str | None) -> Moves:
        moves: dict[str | None, float] = {}
        for path in self.paths(current):
            if path.probability:
                moves[path.value] = moves.get(path.value, 0.0) + path.probability
        return tuple(moves.items())
