"""A system that also follows tasks, offers options, and sums up before it acts."""

from collections.abc import Mapping, Sequence
from random import Random

from rulekit.model.ontology import DONTCARE, TASK, Ontology
from rulekit.simulate.constraints import Constraints
from rulekit.simulate.moves import EDITS, Move, Plan, chosen_offer, edited
from rulekit.simulate.system import System
from rulekit.simulate.values import Values

_OFFER = 0.35
"""The chance that it offers options for a slot, instead of asking."""
_SECOND_COLUMN = 0.5
_OPTIONS = 2, 3


class TaskSystem(System):
    """One dialog's."""

    def __init__(
        self,
        ontology: Ontology,
        values: Mapping[str, Values],
        plan: Plan,
        constraints: Constraints,
        random: Random,
    ) -> None:
        super().__init__(ontology, values, (), random)
        self._plan = plan
        self._constraints = constraints
        self._active: list[str | None] = [None] if None in plan.slots else []
        """The tasks that it has heard of and not done. The last is the one at hand."""

    def respond(self, prompt: Sequence[Move], heard: Sequence[Move], score: float) -> list[Move]:
        """Its next turn, after hearing this in reply to its last."""
        offers = [move for move in prompt if move.phrase == "offer"]
        if not heard:
            return offers or [prompt[-1]]
        opening, plain, left = [], [], []
        for move in heard:
            if move.phrase == "task":
                self._active = [*(task for task in self._active if task != move.value), move.value]
            elif move.name == "select":
                offer = chosen_offer(offers, move)
                for slot, value in offer.pairs if offer else move.pairs * (move.phrase == "select"):
                    self._note(slot, value, replace=True)
            elif move.name == "reject":
                left = [other for other in offers if other != chosen_offer(offers, move)]
            elif move.name in EDITS:
                plain += self._edits(move)
            elif move.name == "affirm" and prompt[-1].phrase == "summary":
                opening = self._finish()
            else:
                plain.append(move)
        opening += self._take_in(prompt, plain, score)
        question = left or self._next()
        if question[-1].phrase not in ("request", "reqmore"):  # A no must have one meaning.
            opening = [move for move in opening if move.phrase != "echo"]
        return [*opening, *question]

    def _edits(self, edit: Move) -> list[Move]:
        """The edit as an `inform`, if it has heard a value to start from."""
        results = (edited(old, edit) for old in self._heard.get(str(edit.slot), ()))
        return [Move("inform", edit.slot, new) for new in results if new]

    def _finish(self) -> list[Move]:
        task = self._active.pop()
        return [Move("done", TASK, task)] if task else []

    def _lasts(self, slot: str) -> bool:
        """Whether it has one value that cannot expire."""
        return not self._ontology.slots[slot].many and self._ontology.slots[slot].expires is None

    def _next(self) -> list[Move]:
        self._task = self._plan.slots[self._active[-1]] if self._active else ()
        question = self._question()
        if question.phrase == "request":
            return self._offers(str(question.slot)) or [question]
        if question.phrase == "confirm" or not self._active:
            return [question]
        pairs = [(slot, self._heard[slot][0]) for slot in self._task if self._lasts(slot)]
        pairs = [pair for pair in pairs if pair[1] != DONTCARE]
        if len(pairs) > 1:
            return [Move("summary", *pairs[0], others=tuple(pairs[1:]))]
        return [*self._finish(), *self._next()]

    def _offers(self, slot: str) -> list[Move]:
        if not (self._plan.offers and self._may_offer(slot) and self._random.random() < _OFFER):
            return []
        missing = (s for s in self._task if s != slot and not self._heard.get(s))
        second = next(filter(self._may_offer, missing), None)
        columns = [slot, second] if second and self._random.random() < _SECOND_COLUMN else [slot]
        offers: list[Move] = []
        for _ in range(self._random.randint(*_OPTIONS)):
            goal = dict(self._heard)
            for name in columns:
                taken = [dict(offer.pairs)[name] for offer in offers]
                value = self._constraints.draw(self._random, name, self._values[name], goal, taken)
                goal[name] = [value] if value and "/" not in value else []
            if all(goal[name] for name in columns):
                first, *others = ((name, goal[name][0]) for name in columns)
                offers.append(Move("offer", *first, others=tuple(others)))
        return offers if len(offers) > 1 else []

    def _may_offer(self, name: str) -> bool:
        """A user's name, phone or reason is not for the system to propose."""
        slot = self._ontology.slots[name]
        return self._lasts(name) and (slot.ordered or not (slot.type or slot.open))
