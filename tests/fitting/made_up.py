"""Dialogs whose labels are drawn from a tracker's own beliefs, so that its numbers are the best."""

import random
from bisect import bisect
from itertools import accumulate

import rulekit
from rulekit.formats.corpora.dialog_lines import write_dialogs
from rulekit.model.dialog import Dialog, Label

ONTOLOGY = """\
slots:
  size: [small, medium, large]
  colour: [red, green, blue, black]
"""
VALUES = {"size": ["small", "medium", "large"], "colour": ["red", "green", "blue", "black"]}

WEIGHTS = """\
language 1
tracker weighing "Three numbers in a formula"
ontology "./shop.yaml"

# How much a value that is heard weighs.
parameter gain = 1 above 0
parameter boost = 1 between 0 and 10        # if it was asked for
parameter bias = -1

track goal separately over informable
  rule inform:
    when user says inform($slot = $value)
    then support $slot = $value

  rule asked:
    when system says request($slot)
    then note $slot

  update by weights:
    old + support * gain * boost ^ evidence(asked) + exp(bias)
    unknown: old-unknown
end
"""

CHANCES = """\
language 1
tracker gated "A chance and a threshold"
ontology "./shop.yaml"

parameter trust = 0.95
parameter least = 0.05 between 0 and 1

track goal separately over informable
  rule inform:
    when user says inform($slot = $value) and user.score > least
    then support $slot = $value with chance trust
end
"""


def _turn(rng):
    slot = rng.choice(list(VALUES))
    first, second = rng.sample(VALUES[slot], 2)
    p = rng.randrange(5, 95) / 100
    asking = f"system: request({rng.choice(list(VALUES))})"
    rest = f"inform({slot} = {second}) at {(1 - p) * 0.8:.3f}"
    return rulekit.parse_turn(f"{asking} user: inform({slot} = {first}) at {p} or {rest}")


def _labels(state, copies, rng):
    """Labels that follow a belief as closely as so few can."""
    goals = [{} for _ in range(copies)]
    for slot, values in VALUES.items():
        choices, shift = [*values, "dontcare"], rng.random()
        bounds = list(accumulate(state.probability({slot: value}) for value in choices))
        for number, goal in enumerate(goals):
            if (at := bisect(bounds, (number + shift) / copies)) < len(choices):
                goal[slot] = (choices[at],)
    return [Label(goal=goal) for goal in goals]


def write_drawn(path, rules, parameters, dialogs, copies=1, labelled=True):
    """Dialogs of three turns, as the rule file with these parameters believes them to be."""
    tracker, rng, made = rulekit.load(rules, parameters=parameters), random.Random(0), []
    for _ in range(dialogs):
        turns = tuple(_turn(rng) for _ in range(3))
        by_turn = [_labels(state, copies, rng) for state in tracker.track(turns)]
        for labels in zip(*by_turn, strict=True):
            made.append(Dialog(str(len(made)), turns, labels if labelled else None))
    write_dialogs(path, made)
    return path
