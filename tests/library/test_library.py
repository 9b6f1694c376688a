"""The library's files are tested one by one, and can be picked freely."""

import json
from pathlib import Path

import pytest

import rulekit
from rulekit.tracker.sources import load_program

RULES = Path(__file__).parents[2] / "rules"
PARTS = sorted(f"library/{path.stem}" for path in (RULES / "library").glob("*.rules"))
PARTS.remove("library/acts")  # It has no track, and comes with library/goal.


def tracker_of(folder, parts):
    uses = "".join(f'use "{part}"\n' for part in parts)
    (path := folder / "mine.rules").write_text(f"language 1\ntracker mine\n{uses}")
    return rulekit.load(path, "outings")


@pytest.mark.parametrize("name", [*PARTS, "assistant", "sgd", "multiwoz"])
def test_it_has_tests_and_properties_and_its_tests_fire_all_its_rules(cli, name):
    program = load_program(name)
    assert program.tests
    assert program.properties
    assert json.loads(cli("test", name, "--json").stdout)["files"][0]["never_fired"] == []


def test_assistant_and_the_cookbook_have_every_part():
    assistant = (RULES / "assistant.rules").read_text()
    cookbook = (RULES.parent / "docs" / "cookbook.md").read_text(encoding="utf-8")
    assert [part for part in PARTS if f'use "{part}"' not in assistant] == []
    assert [part for part in PARTS if part not in cookbook] == []


def test_the_order_of_use_lines_makes_no_difference(tmp_path):
    forwards, backwards = tracker_of(tmp_path, PARTS), tracker_of(tmp_path, PARTS[::-1])
    turns = [
        rulekit.parse_turn(text)
        for text in (
            "system: request(table.food) user: inform(this = thai) at 0.6 or deny() at 0.3",
            "system: confirm(table.food = thai) user: deny(), inform(this = greek) at 0.8",
            "system: offer(table.place = station) user: select(), add(pizza.toppings = ham)",
            "system: request(taxi.from) user: inform(place = station) at 0.9",
        )
    ]
    *_, one = forwards.track(turns)
    *_, other = backwards.track(turns)
    assert one.best()["taxi.from"] == "station"
    assert one.marginals().keys() == other.marginals().keys()
    for slot, values in one.marginals().items():
        assert other.marginals()[slot] == pytest.approx(values)
