"""A user who answers truthfully, volunteers values, and has changes of mind."""

from collections.abc import Collection, Mapping, Sequence
from random import Random

from rulekit.model.ontology import DONTCARE, Ontology
from rulekit.simulate.constraints import slot_pairs
from rulekit.simulate.moves import Move
from rulekit.simulate.values import Values

# The chance of each habit, where there is occasion for it.
_DONTCARE = 0.1
_VOLUNTEER = 0.3
_CORRECT = 0.4
_OBJECT = 0.9
_WITHDRAW = 0.2
_DENY_OLD = 0.3
_ASK = 0.5
_MEMBERS = 3
"""The most that a list starts with."""


class User:
    """`goal` and `requested` are the truth after each reply: all that has been said or implied."""

    def __init__(
        self,
        ontology: Ontology,
        values: Mapping[str, Values],
        task: Sequence[str],
        change_rate: float,
        random: Random,
    ) -> None:
        self.goal: dict[str, tuple[str, ...]] = {}
        self.requested: set[str] = set()
        self._ontology = ontology
        self._values = values
        self._task = task
        self._change_rate = change_rate
        self._random = random

    def reply(self, system: Sequence[Move]) -> list[Move]:
        """The answer to a system turn, whose last move is its question."""
        self.requested -= {move.slot for move in system if move.phrase == "inform"}
        if objection := self._objection(system):
            return objection
        before = dict(self.goal)
        moves = self._moves(system)
        spoken = {move.slot for move in moves if move.name in ("inform", "replace")}
        self._imply(before, {slot for slot in self.goal if slot in spoken or slot not in before})
        return moves

    def _moves(self, system: Sequence[Move]) -> list[Move]:
        question = system[-1]
        settled = [slot for slot in self.goal if all(slot != move.slot for move in system)]
        moves = self._answer(question)
        # A reply to a confirmation stays on that slot, or its yes or no would be ambiguous.
        if question.phrase != "confirm" and settled and self._chance(self._change_rate):
            moves += self._change(self._random.choice(settled))
        elif not moves or (question.phrase != "confirm" and self._chance(_VOLUNTEER)):
            moves += self._volunteer()
        return moves or self._wind_up()

    def _draw(self, slot: str, but: Collection[str]) -> str | None:
        return self._values[slot].draw(self._random, but)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _objection(self, system: Sequence[Move]) -> list[Move]:
        """A value that was echoed wrongly is put right first, unless it slips by."""
        for phrase, slot, value, _ in system:
            wrong = phrase == "echo" and value not in self.goal.get(slot or "", ())
            if slot and wrong and self._chance(_OBJECT):
                if slot in self.goal and not self._ontology.slots[slot].many:
                    return [Move("negate"), *self._state(slot, "inform")]
                return [Move("negate"), Move("deny", slot, value)]
        return []

    def _answer(self, question: Move) -> list[Move]:
        if question.slot is None:
            return self._volunteer() if question.phrase == "welcome" else []
        if question.phrase == "request":
            return self._state(question.slot, "answer")
        if question.value in self.goal.get(question.slot, ()):
            doubts = not self._ontology.slots[question.slot].many and self._chance(
                self._change_rate
            )
            if not (doubts and (change := self._change(question.slot))):
                return [Move("affirm")]
            return [Move("negate"), *(move for move in change if move.phrase != "deny")]
        correct = question.slot in self.goal and self._chance(_CORRECT)
        return [Move("negate"), *(self._state(question.slot, "inform") if correct else ())]

    def _volunteer(self) -> list[Move]:
        unsaid = next((slot for slot in self._task if slot not in self.goal), None)
        return self._state(unsaid, "inform") if unsaid else []

    def _wind_up(self) -> list[Move]:
        if not self._ontology.requestable or not self._chance(_ASK):
            return [Move("bye")]
        slot = min(self.requested, default=None) or self._random.choice(self._ontology.requestable)
        self.requested.add(slot)
        return [Move("request", slot)]

    def _state(self, slot: str, phrase: str) -> list[Move]:
        """Says what is wanted of a slot, and first decides that if need be."""
        many = self._ontology.slots[slot].many
        if slot not in self.goal:
            wanted: list[str] = []
            size = self._random.randint(1, _MEMBERS) if many else not self._chance(_DONTCARE)
            for _ in range(size):
                if value := self._draw(slot, wanted):
                    wanted.append(value)
            self.goal[slot] = tuple(wanted) or (DONTCARE,)
        return [
            Move("dontcare" if value == DONTCARE else "add" if many and i else phrase, slot, value)
            for i, value in enumerate(self.goal[slot])
        ]

    def _change(self, slot: str) -> list[Move]:
        held = self.goal[slot]
        new, old = self._draw(slot, held), self._random.choice(held)
        if not self._ontology.slots[slot].many:
            if old != DONTCARE and self._chance(_WITHDRAW):
                del self.goal[slot]
                return [Move("deny", slot, old)]
            if new is None:
                return []
            self.goal[slot] = (new,)
            deny = old != DONTCARE and self._chance(_DENY_OLD)
            return [*[Move("deny", slot, old)] * deny, Move("inform", slot, new)]
        edits = [(Move("remove", slot, old), tuple(v for v in held if v != old))] * (len(held) > 1)
        if new is not None:
            edits += [(Move("add", slot, new), (*held, new)), (Move("replace", slot, new), (new,))]
        if not edits:
            return []
        move, self.goal[slot] = self._random.choice(edits)
        return [move]

    def _imply(self, before: Mapping[str, tuple[str, ...]], spoken: set[str]) -> None:
        """What goes without saying, by the ontology's facts `carries` and `depends-on`."""
        slots = self._ontology.slots
        entered = {slots[s].domain for s in spoken} - {slots[s].domain for s in before}
        for source, slot in slot_pairs(self._ontology, "carries"):
            if slots[slot].domain in entered - {None} and slot not in self.goal:
                taken = (slots[slot].resolve(v) for v in before.get(source, ()) if v != DONTCARE)
                if carried := tuple(filter(None, taken)):
                    self.goal[slot] = carried if slots[slot].many else carried[:1]
        stale = [
            slot
            for slot, old in before.items()
            if not slots[slot].many and self.goal.get(slot) not in (old, (DONTCARE,))
        ]
        for changed in stale:  # It grows, and so follows chains.
            for slot, cause in slot_pairs(self._ontology, "depends-on"):
                if cause == changed and slot not in stale:
                    stale.append(slot)
                    if slot in before and slot not in spoken:
                        self.goal.pop(slot, None)
