"""A Rasa custom action that tracks every guess of the NLU, and asks what is still in doubt."""

from pathlib import Path

from rasa_sdk import Action
from rasa_sdk.events import SlotSet

import rulekit
from rulekit.adapters import Adapter
from rulekit.decide import decide

TRACKER = rulekit.load("assistant", ontology="restaurants")
ADAPTER = Adapter(Path(__file__).with_name("mapping.yaml"), TRACKER)
NEEDED = {"food": "kind of food", "area": "part of town", "pricerange": "price range"}


def wording(question):
    topic = NEEDED[question.slot]
    values = " or ".join("any" if value == "dontcare" else value for value in question.values)
    return f"Which {topic}?" if question.action == "ask" else f"For the {topic}, was that {values}?"


class ActionTrack(Action):
    def name(self):
        return "action_track"

    def run(self, dispatcher, tracker, domain):
        # Rasa keeps the state and the last question in two slots, so this server keeps nothing.
        stored, asked = tracker.get_slot("rulekit_state"), tracker.get_slot("rulekit_asked")
        state = TRACKER.restore(stored) if stored else TRACKER.start()
        state = TRACKER.step(state, ADAPTER.from_rasa(tracker.latest_message, system=asked or ""))

        decisions = decide(state, slots=NEEDED).values()
        accepted = {d.slot: d.values[0] for d in decisions if d.action == "accept"}
        question = next((d for d in decisions if d.action != "accept"), None)
        dispatcher.utter_message(text=wording(question) if question else "I'll look for a table.")
        return [
            SlotSet("rulekit_state", state.to_json()),
            SlotSet("rulekit_asked", ", ".join(map(str, question.acts)) if question else None),
            *(SlotSet(slot, accepted.get(slot)) for slot in NEEDED),
        ]
