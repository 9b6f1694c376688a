"""Lets a simulated user and system talk through a noisy recogniser."""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import Ontology, Slot
from rulekit.model.turn import Hypothesis, Turn, Utterance
from rulekit.simulate.moves import Move, acts_of
from rulekit.simulate.noise import Recogniser
from rulekit.simulate.system import System
from rulekit.simulate.templates import Templates, english
from rulekit.simulate.user import User
from rulekit.simulate.values import Values
from rulekit.simulate.wording import Wording, sentence

ERROR_RATE = 0.2
CHANGE_RATE = 0.15
_HIGHEST_RATE = 0.9

_SECOND_DOMAIN = 0.5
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
        self.wording = Wording(ontology, templates)
        self.domains: dict[str | None, list[str]] = defaultdict(list)
        for slot in ontology.slots.values():
            self.domains[slot.domain].append(slot.name)

    def task(self, random: Random) -> list[str]:
        """The slots that one dialog is about, a domain at a time."""
        count = min(len(self.domains), 1 + (random.random() < _SECOND_DOMAIN))
        return [
            slot
            for slots in random.sample(list(self.domains.values()), count)
            for slot in random.sample(slots, min(len(slots), random.randint(*_SLOTS)))
        ]

    def turns(self, random: Random) -> Iterator[tuple[Turn, Label]]:
        task = self.task(random)
        user = User(self.ontology, self.values, task, self.change_rate, random)
        system = System(self.ontology, self.values, task, random)
        domains = {self.ontology.slots[slot].domain: None for slot in task}
        in_play = [slot for domain in domains for slot in self.domains[domain]]
        recogniser = Recogniser(self.values, in_play, self.wording, self.error_rate)
        prompt = [Move("welcome")]
        for _ in range(_TURNS):
            moves = user.reply(prompt)
            said = [self.wording.phrase(random, "user", move) for move in moves]
            guesses = recogniser.hear(random, said)
            turn = Turn(
                system=acts_of(prompt),
                system_words=sentence(self.wording.phrase(random, "system", m) for m in prompt),
                user=[Hypothesis(acts_of(guess.moves), guess.score) for guess in guesses],
                words=[Utterance(guess.words, guess.score) for guess in guesses],
            )
            label = Label(
                goal=dict(user.goal),
                requested=frozenset(user.requested) if self.ontology.requestable else None,
                acts=acts_of(moves),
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
