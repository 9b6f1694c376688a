"""A system that asks for what it has not heard, and confirms what it doubts.

It believes the first hypothesis of each turn. So it acts on mishearings, as a real one does, and
its dialogs depend on no tracker.
"""

from collections.abc import Mapping, Sequence
from random import Random

from rulekit.model.ontology import DONTCARE, Ontology
from rulekit.simulate.moves import Move
from rulekit.simulate.typed_draws import made_up_word
from rulekit.simulate.values import Values

_DOUBT = 1.5
"""The chance that it asks about a value, over the chance that it misheard."""
_ECHO = 0.4
"""The chance that it repeats a value which it does not ask about, and carries on."""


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

    def respond(self, prompt: Sequence[Move], heard: Sequence[Move], score: float) -> list[Move]:
        """Its next turn, after hearing this in reply to its last."""
        if not heard:
            return [prompt[-1]]
        remarks, question = self._take_in(prompt, heard, score), self._question()
        # A turn puts at most one value to the user, so that a no has one meaning.
        return [
            *(m for m in remarks if (m.phrase, question.phrase) != ("echo", "confirm")),
            question,
        ]

    def _take_in(self, prompt: Sequence[Move], heard: Sequence[Move], score: float) -> list[Move]:
        """Notes what it heard, and gives its answers and perhaps an echo."""
        answers, echoes = [], []
        for move in heard:
            if move.name == "negate":
                for put in prompt:
                    if put.phrase in ("confirm", "echo") and put.slot and put.value:
                        self._drop(put.slot, put.value)
            elif move.slot is None:
                continue
            elif move.value is None:
                answers.append(Move("inform", move.slot, self._look_up(move.slot)))
            elif move.name == "deny":
                self._drop(move.slot, move.value)
            else:
                self._note(move.slot, move.value, move.name == "replace")
                if move.value == DONTCARE:
                    continue
                if self._random.random() < _DOUBT * (1 - score):
                    self._doubts.append(Move("confirm", move.slot, move.value))
                elif (
                    self._random.random() < _ECHO
                    and self._ontology.slots[move.slot].expires is None
                ):
                    echoes.append(Move("echo", move.slot, move.value))
        return [*answers, *echoes[-1:]]

    def _drop(self, slot: str, value: str) -> None:
        self._heard[slot] = [other for other in self._heard.get(slot, ()) if other != value]

    def _note(self, slot: str, value: str, replace: bool) -> None:
        adds = self._ontology.slots[slot].many and not replace
        self._heard[slot] = [*self._heard.get(slot, ()), value] if adds else [value]

    def _look_up(self, slot: str) -> str:
        known = (value for value in self._heard.get(slot, ()) if value != DONTCARE)
        value = next(known, None) or self._values[slot].draw(self._random)
        return value or made_up_word(self._random)

    def _question(self) -> Move:
        while self._doubts:
            doubt = self._doubts.pop()
            if doubt.value in self._heard[doubt.slot or ""]:
                return doubt
        missing = next((slot for slot in self._task if not self._heard.get(slot)), None)
        return Move("request", missing) if missing else Move("reqmore")
