"""A system that asks for what it has not heard, and confirms what it doubts.

It believes the first hypothesis of each turn. So it acts on mishearings, as a real one does, and
its dialogs depend on no tracker.
"""

from collections.abc import Mapping, Sequence
from random import Random

from rulekit.model.ontology import DONTCARE, Ontology
from rulekit.simulate.moves import Move
from rulekit.simulate.values import Values, made_up_word

_TRUST = 0.85
"""A value heard with this score is still confirmed now and then."""


class System:
    """One dialog's."""

    def __init__(
        self, ontology: Ontology, values: Mapping[str, Values], task: Sequence[str], random: Random
    ) -> None:
        self._ontology = ontology
        self._values = values
        self._task = task
        self._random = random
        self._heard: dict[str, list[str]] = {}
        self._doubts: list[Move] = []

    def respond(self, question: Move, heard: Sequence[Move], score: float) -> list[Move]:
        """Its next turn, after hearing this in reply to its question."""
        answers = []
        for move in heard:
            if move.name == "negate" and question.slot and question.value:
                self._drop(question.slot, question.value)
            elif move.slot is None:
                continue
            elif move.value is None:
                answers.append(Move("inform", move.slot, self._look_up(move.slot)))
            elif move.name == "deny":
                self._drop(move.slot, move.value)
            else:
                self._note(move.slot, move.value, move.name == "replace", score)
        return [*answers, self._question()]

    def _drop(self, slot: str, value: str) -> None:
        self._heard[slot] = [other for other in self._heard.get(slot, ()) if other != value]

    def _note(self, slot: str, value: str, replace: bool, score: float) -> None:
        adds = self._ontology.slots[slot].many and not replace
        self._heard[slot] = [*self._heard.get(slot, ()), value] if adds else [value]
        if value != DONTCARE and self._random.random() > score * _TRUST:
            self._doubts.append(Move("confirm", slot, value))

    def _look_up(self, slot: str) -> str:
        known = (value for value in self._heard.get(slot, ()) if value != DONTCARE)
        value = next(known, None) or self._values[slot].draw(self._random)
        return value or made_up_word(self._random)

    def _question(self) -> Move:
        while self._doubts:
            doubt = self._doubts.pop(0)
            if doubt.value in self._heard[doubt.slot or ""]:
                return doubt
        missing = next((slot for slot in self._task if not self._heard.get(slot)), None)
        return Move("request", missing) if missing else Move("reqmore")
