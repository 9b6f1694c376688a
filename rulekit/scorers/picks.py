"""Sorts a scorer's likeliest picks by whether the labels bear them out."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from rulekit.model.scorer import ScorerSetup
from rulekit.model.turn import Suggestion
from rulekit.scorers.targets import Example
from rulekit.tracker.scorers import Scorers

OUTCOMES: Final = ("right", "wrong", "absent")
"""The turn gives the slot this value, another, or none."""

Picks = dict[str, dict[str, list[Suggestion]]]
"""By slot and outcome."""


def sorted_picks(examples: Iterable[Example], scorers: Scorers, setup: ScorerSetup) -> Picks:
    """The likeliest pick for each slot in each turn, unless it only repeats an earlier value."""
    found: Picks = defaultdict(lambda: {outcome: [] for outcome in OUTCOMES})
    for example in examples:
        rising = sorted(scorers.ask(setup.name, example.turn), key=lambda pick: pick.probability)
        for slot, pick in {pick.slot: pick for pick in rising}.items():
            target = example.targets.get(slot)
            if target and (value := setup.slots[slot].resolve(pick.value)) not in target.held:
                missed = "wrong" if target.said else "absent"
                found[slot]["right" if value in target.said else missed].append(pick)
    return {slot: found[slot] for slot in setup.slots if slot in found}
