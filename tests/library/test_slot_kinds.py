"""The word list tells the kinds of slots that no corpus has, and a rule file can correct it."""

import json

import pytest

import rulekit
from rulekit.formats.ontologies.slot_kinds import proposed_kind


@pytest.mark.parametrize(
    ("name", "description", "kind"),
    [
        ("home_port", "Town from which the ferry sails", "origin"),
        ("goal", "Arrival city of the coach that leaves today", "city"),
        ("clinicTown", "", "city"),
        ("pier", "Terminal at which the ferry calls", None),
        ("location", "Where the gym is", "location"),
        ("drop_at", "Destination address for the courier", "location"),
        ("street", "Where the gym is", "address"),
        ("hall", "Venue of the lecture", "place"),
        ("lessonDate", "", "date"),
        ("sailing", "Date of departure", "trip-date"),
        ("born", "Date of birth", None),
        ("start", "Time of the lesson in that city", None),
        ("heads", "How many people are coming", "party-size"),
        ("free", "Number of seats left", None),
        ("rooms", "Number of rooms", None),
        ("local", "Whether it is in the city", None),
        ("feature", "Title of the film", "film"),
        ("lead", "Name of an actor in the film", None),
        ("Größe", "", None),
    ],
)
def test_proposed_kind(name, description, kind):
    assert proposed_kind(name, description) == kind


def service(name, slot, description, transactional=False):
    intent = {"name": "Go", "is_transactional": transactional, "required_slots": [slot]}
    slots = [{"name": slot, "description": description}]
    return {"service_name": name, "slots": slots, "intents": [intent]}


@pytest.mark.parametrize(
    ("second", "facts", "carried"),
    [
        (service("Next", "spot", "Town of the gym"), "", True),
        (service("Next", "spot", "Town of the gym"), "fact kind(Next.spot, other)", False),
        (service("Next", "spot", "Harbour"), "", False),
        (service("Next", "spot", "Harbour"), "fact kind(Next.spot, city)", True),
        (service("Next", "spot", "Location of the gym"), "", True),
        (service("Next", "spot", "Location to deliver to", transactional=True), "", False),
    ],
)
def test_a_city_is_carried_to_a_service_never_seen(tmp_path, second, facts, carried):
    (schema := tmp_path / "schema.json").write_text(
        json.dumps([service("Tides", "town", "Town on the coast"), second])
    )
    (rules := tmp_path / "mine.rules").write_text(f'language 1\ntracker mine\nuse "sgd"\n{facts}')
    said = "user: inform(Tides.town = Brest)", "user: inform_intent(intent = Next.Go)"
    *_, state = rulekit.load(rules, schema).track([rulekit.parse_turn(text) for text in said])
    assert state.best().get("Next.spot") == ("Brest" if carried else None)
