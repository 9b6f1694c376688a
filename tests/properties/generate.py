"""Hypothesis strategies for rule files, and for ontologies and dialogs in the same few words."""

from typing import NamedTuple

from hypothesis import strategies as st

from rulekit.model.act import Act
from rulekit.model.ontology import Ontology, Slot
from rulekit.model.turn import Hypothesis, Suggestion, Turn, Utterance
from tests.properties import linked, typed
from tests.properties.rule_files import Dice, Writer

SCORES = (1.0, 0.5, 0.25, 0.125, 0.75, 0.3, 0.0)


class Scenario(NamedTuple):
    rules: str
    ontology: Ontology
    turns: list[Turn]


def make_ontology(dice):
    cities, synonyms = ["rome", "new york"], {"roma": "rome"}
    others = [
        Slot("hotel.city", cities[:1], domain="hotel", open=dice.one_in(2)),
        Slot("extras", ["rome", "wifi"], many=True),
        Slot("people", numbers=range(1, 3)),
    ]
    chosen = dice.pick([], [0], [1], [0], [0, 1], [2], [1, 2])
    return Ontology(
        [Slot("city", cities, synonyms=synonyms), *(others[at] for at in chosen)],
        requestable=["city", "rome"],
        facts={"kind": (("city", "new york"), ("extras", "wifi"))},
        slot_aliases={"town": "city"},
        act_aliases={"tell": "inform"},
    )


def make_turn(dice, ontology):
    pick, some = dice.pick, dice.some

    def pair():
        slot = ontology.slots[pick("city", *ontology.slots)]
        value = pick(*slot.listed(), "rome", "new york")
        if dice.one_in(8):
            return pick(("this", value), ("Town", "ROMA"), (slot.name.upper(), "atlantis"))
        return slot.name, value

    def user_act():
        name = pick(
            "inform", "deny", "inform", "deny", "inform", "affirm", "negate", "request", "TELL"
        )
        if name == "request":
            return Act(name, [(pair()[0], None)])
        return Act(name, () if name in ("affirm", "negate") else some(pair, 1, 1, 2))

    def system_act():
        name = pick("offer", "request", "offer", "repeat")
        if name == "request":
            return Act(name, [(pair()[0], None)])
        return Act(name, () if name == "repeat" else some(pair, 1, 1, 2))

    def suggestions():
        picks = {}
        for _ in range(pick(0, 1, 2, 2, 3)):
            slot = ontology.slots[pick("city", *ontology.slots)]
            picks[slot.name, pick(*slot.listed())] = pick(0.25, 0.125, 0.3)
        if len(picks) == 1 and dice.one_in(2):
            picks = dict.fromkeys(picks, 1.0)
        return tuple(Suggestion(*at, p, {"entropy": pick(0.25, 1.5)}) for at, p in picks.items())

    def wording():
        return Utterance(pick("No, thanks!", "no", "nothing", "thanks no"), pick(*SCORES))

    return Turn(
        system=some(system_act, 0, 1, 1, 2),
        user=some(lambda: Hypothesis(some(user_act, 1, 2, 2, 3, 0), pick(*SCORES)), 1, 2, 2, 3, 0),
        words=some(wording, 0, 1, 2),
        context=pick({}, {"mood": "calm"}, {"mood": "calm", "city": pick("rome", "new york")}),
        suggestions={"words": suggestions(), "sounds": suggestions()},
    )


def make_scenario(dice):
    rules, ontology = Writer(dice).file(), make_ontology(dice)
    return Scenario(rules, ontology, dice.some(lambda: make_turn(dice, ontology), 1, 2, 3, 3, 4))


def make_linked_scenario(dice):
    return Scenario(linked.make_rules(dice), linked.ONTOLOGY, linked.make_turns(dice))


def make_typed_scenario(dice):
    return Scenario(typed.make_rules(dice), typed.ONTOLOGY, typed.make_turns(dice))


@st.composite
def _made(draw, make):
    return make(Dice(lambda count: draw(st.integers(0, count - 1))))


def rule_files():
    """The text of a valid rule file."""
    return _made(lambda dice: Writer(dice).file_with_reader())


def scenarios():
    makers = make_scenario, make_scenario, make_linked_scenario, make_typed_scenario
    return _made(lambda dice: dice.pick(*makers)(dice))
