"""A user who also names tasks, chooses among offers, checks summaries and lets values expire."""

from collections.abc import Collection, Mapping, Sequence
from random import Random

from rulekit.model.ontology import TASK, Ontology
from rulekit.simulate.constraints import Constraints
from rulekit.simulate.moves import EXTREMES, LAST, NTH, Move, Plan, chosen_offer, edit_between
from rulekit.simulate.user import User
from rulekit.simulate.values import Values

_INTERRUPT = 0.15
"""The chance that a question gets the next task for an answer."""
_OWN_WISH = 0.15
"""The chance that offers do."""
_REJECT = 0.2
"""The chance that one of several offers is rejected first."""
_EDIT = 0.6
"""The chance that a change to an ordered value in a summary is said as so much more or less."""


class TaskUser(User):
    """One dialog's."""

    def __init__(
        self,
        ontology: Ontology,
        values: Mapping[str, Values],
        plan: Plan,
        constraints: Constraints,
        change_rate: float,
        random: Random,
    ) -> None:
        super().__init__(ontology, values, next(iter(plan.slots.values())), change_rate, random)
        self._plan = plan
        self._constraints = constraints
        self._pending = [task for task in plan.slots if task]
        self._named: set[str] = set()
        self._idle: dict[str, int] = {}
        """For each slot that expires after some turns, how many have passed."""

    def reply(self, system: Sequence[Move]) -> list[Move]:
        """The answer to a system turn, whose last moves are its question or its offers."""
        done = {move.value for move in system if move.phrase == "done"}
        self._pending = [task for task in self._pending if task not in done]
        moves = super().reply(system)
        self._expire(system, moves)
        return moves

    def _moves(self, system: Sequence[Move]) -> list[Move]:
        question = system[-1]
        if question.phrase == "offer":
            return self._choose([move for move in system if move.phrase == "offer"])
        if question.phrase == "summary":
            return self._check(question)
        if self._pending and question.phrase in ("welcome", "reqmore"):
            return self._name(self._pending[0])
        unnamed = [task for task in self._pending if task not in self._named]
        if unnamed and question.phrase == "request" and self._chance(_INTERRUPT):
            return self._name(unnamed[0])
        return super()._moves(system)

    def _draw(self, slot: str, but: Collection[str]) -> str | None:
        return self._constraints.draw(self._random, slot, self._values[slot], self.goal, but)

    def _name(self, task: str) -> list[Move]:
        self._named.add(task)
        self._task = self._plan.slots[task]
        return [Move("task", TASK, task), *self._volunteer()]

    def _choose(self, offers: list[Move]) -> list[Move]:
        columns = [slot for slot, _ in offers[0].pairs]
        if decided := [slot for slot in columns if slot in self.goal]:  # The system missed them.
            return [move for slot in decided for move in self._state(slot, "inform")]
        if self._chance(_OWN_WISH):
            return self._state(columns[0], "inform")
        offer = self._random.choice(offers)
        if len(offers) > 1 and self._chance(_REJECT):
            return [Move("reject", NTH, str(offers.index(offer) + 1))]
        ways = [
            Move("nth", NTH, str(offers.index(offer) + 1)),
            Move("nth", NTH, LAST),
            Move("select", *self._random.choice(offer.pairs)),
            *(
                Move(extreme, extreme, slot)
                for slot in columns
                for extreme in EXTREMES
                if self._ontology.slots[slot].ordered
            ),
        ]
        self.goal.update((slot, (value,)) for slot, value in offer.pairs)
        return [self._random.choice([way for way in ways if chosen_offer(offers, way) == offer])]

    def _check(self, summary: Move) -> list[Move]:
        if wrong := [slot for slot, value in summary.pairs if self.goal.get(slot) != (value,)]:
            return [Move("negate"), *(m for slot in wrong for m in self._state(slot, "inform"))]
        if self._chance(self._change_rate):
            slot, old = self._random.choice(summary.pairs)
            if change := self._change(slot):
                edits = self._ontology.slots[slot].ordered and self._chance(_EDIT)
                edit = edit_between(slot, old, str(change[-1].value)) if edits else None
                return [Move("negate"), edit if edit and slot in self.goal else change[-1]]
        return [Move("affirm")]

    def _expire(self, system: Sequence[Move], moves: list[Move]) -> None:
        supported = {move.slot for move in moves if move.name in ("inform", "replace")}
        if Move("affirm") in moves:
            supported.add(system[-1].slot)
        for slot in list(self.goal):
            turns = self._ontology.slots[slot].expires
            self._idle[slot] = 0 if slot in supported else self._idle.get(slot, -1) + 1
            if isinstance(turns, int) and self._idle[slot] > turns:
                del self.goal[slot]
