"""Lets a simulated user and system talk through a noisy recogniser."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from random import Random

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.model import typed_values
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import Ontology, Slot
from rulekit.model.slot import TODAY
from rulekit.model.turn import Hypothesis, Turn, Utterance
from rulekit.simulate.constraints import Constraints
from rulekit.simulate.moves import EXTREMES, NTH, Move, Plan, acts_of
from rulekit.simulate.noise import Recogniser
from rulekit.simulate.system import System
from rulekit.simulate.task_system import TaskSystem
from rulekit.simulate.task_user import TaskUser
from rulekit.simulate.templates import Templates, english
from rulekit.simulate.user import User
from rulekit.simulate.values import FIRST_DAY, Values
from rulekit.simulate.verbalizer import Verbalizer, sentence

ERROR_RATE = 0.2
CHANGE_RATE = 0.15
_HIGHEST_RATE = 0.9

_SECOND_DOMAIN = 0.5
_SECOND_TASK = 0.4
_LEFT = 0.5
"""The chance that a slot with a default is left to that."""
_HOUR = "07:00"
_SLOTS = 1, 5
"""The fewest and the most that a user cares about in one domain."""
_TURNS = 30
"""After these the user hangs up."""


class _Simulation:
    def __init__(
        self, ontology: Ontology, templates: Templates, error_rate: float, change_rate: float
    ) -> None:
        self.ontology = ontology
        self.error_rate = error_rate
        self.change_rate = change_rate
        slots = {name: Slot(name, open=True) for name in ontology.requestable} | {**ontology.slots}
        self.values = {name: Values(s, templates.of(name).examples) for name, s in slots.items()}
        self.verbalizer = Verbalizer(ontology, templates)
        self.domains: dict[str | None, list[str]] = defaultdict(list)
        for slot in ontology.slots.values():
            self.domains[slot.domain].append(slot.name)
        # Forms and intents, which come with the fact `requires`, make plain dialogs.
        self.tasks = [] if "requires" in ontology.facts else list(ontology.tasks.values())
        self.tasks = [task for task in self.tasks if task.needs]
        typed = any(s.type or s.intervals or s.expires is not None for s in slots.values())
        self.has_tasks = bool(typed or ontology.tables or self.tasks) and templates.has_tasks
        self.constraints = Constraints(ontology)

    def wishes(self, random: Random) -> list[str]:
        """The slots that a dialog without tasks is about, a domain at a time."""
        count = min(len(self.domains), 1 + (random.random() < _SECOND_DOMAIN))
        return [
            slot
            for slots in random.sample(list(self.domains.values()), count)
            for slot in random.sample(slots, min(len(slots), random.randint(*_SLOTS)))
        ]

    def plan(self, random: Random) -> Plan:
        """One or two tasks, each with the slots that it needs and a few that none needs."""
        offers = not any(map(self.ontology.slot_name, (NTH, *EXTREMES)))
        if not (self.has_tasks and self.tasks):
            return Plan({None: self.wishes(random)}, offers)
        slots: dict[str | None, list[str]] = {}
        spare = [s for s in self.ontology.slots if all(s not in t.needs for t in self.tasks)]
        count = min(len(self.tasks), 1 + (random.random() < _SECOND_TASK))
        for task in random.sample(self.tasks, count):
            left = [
                s for s in task.needs if self.ontology.slots[s].default and random.random() < _LEFT
            ]
            extra = random.sample(spare, min(len(spare), random.randint(0, 2)))
            slots[task.name] = [slot for slot in task.needs if slot not in left] + extra
        return Plan(slots, offers)

    def today(self, random: Random) -> date:
        """Any day of a year or, if dates are given in a table or by a `max`, one before those."""
        dated = [slot for slot in self.ontology.slots.values() if slot.type == "date"]
        given = [slot.bounds()[1] for slot in dated if slot.min == TODAY] + [
            typed_values.parse(table.rows[0][table.columns.index(slot.name)])
            for table in self.ontology.tables.values()
            for slot in dated
            if slot.name in table.columns and slot.min == TODAY and table.rows
        ]
        if days := [day.toordinal() for day in given if isinstance(day, date)]:
            return date.fromordinal(max(1, min(days) - random.randrange(30)))
        return FIRST_DAY + timedelta(random.randrange(365))

    def turns(self, random: Random) -> Iterator[tuple[Turn, Label]]:
        ontology, values, context = self.ontology, self.values, {}
        if ontology.needs_now:
            today = self.today(random)
            values = {name: undated.on(today) for name, undated in values.items()}
            context["now"] = f"{today}T{_HOUR}"
        plan = self.plan(random)
        wishes = [slot for slots in plan.slots.values() for slot in slots]
        user: User
        system: System
        if self.has_tasks:
            user = TaskUser(ontology, values, plan, self.constraints, self.change_rate, random)
            system = TaskSystem(ontology, values, plan, self.constraints, random)
        else:
            user = User(ontology, values, wishes, self.change_rate, random)
            system = System(ontology, values, wishes, random)
        domains = {ontology.slots[slot].domain: None for slot in wishes} or self.domains
        in_play = [slot for domain in domains for slot in self.domains[domain]]
        recogniser = Recogniser(values, in_play, self.verbalizer, self.error_rate)
        prompt = [Move("welcome")]
        for _ in range(_TURNS):
            moves = user.reply(prompt)
            said = [self.verbalizer.phrase(random, "user", move) for move in moves]
            guesses = recogniser.hear(random, said)
            turn = Turn(
                system=acts_of(prompt),
                system_words=sentence(self.verbalizer.phrase(random, "system", m) for m in prompt),
                user=[Hypothesis(acts_of(guess.moves), guess.score) for guess in guesses],
                words=[Utterance(guess.words, guess.score) for guess in guesses],
                context=context,
            )
            label = Label(
                goal=dict(user.goal),
                requested=frozenset(user.requested) if self.ontology.requestable else None,
                acts=frozenset(acts_of(moves)),
                transcript=sentence(said),
            )
            yield turn, label
            if moves == [Move("bye")]:
                return
            prompt = system.respond(prompt, guesses[0].moves, guesses[0].score)


def simulate(
    ontology: Ontology,
    dialogs: int,
    *,
    error_rate: float = ERROR_RATE,
    change_rate: float = CHANGE_RATE,
    seed: int = 0,
    templates: Templates | None = None,
) -> Iterator[Dialog]:
    """Labelled dialogs, made as they are asked for. Asking for more keeps the first ones."""
    if not 1 <= dialogs <= limits.SIMULATED_DIALOGS:
        message = f"a simulation makes 1 to {limits.SIMULATED_DIALOGS:,} dialogs, not {dialogs:,}"
        raise error("limit", message)
    for what, rate in (("error", error_rate), ("change", change_rate)):
        if not 0 <= rate <= _HIGHEST_RATE:
            message = f"the {what} rate must be from 0 to {_HIGHEST_RATE}, not {rate:g}"
            raise error("bad-option", message, hint="for 20%, write 0.2")
    simulation = _Simulation(ontology, templates or english(), error_rate, change_rate)
    about = {"simulated": f"error rate {error_rate:g}, change rate {change_rate:g}, seed {seed}"}

    def dialog(name: str) -> Dialog:
        turns, labels = zip(*simulation.turns(Random(name)), strict=True)
        return Dialog(name, turns, labels, about)

    return (dialog(f"simulated-{seed}-{number}") for number in range(1, dialogs + 1))
