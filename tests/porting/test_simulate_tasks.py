"""Simulated dialogs for an ontology with types, tables and tasks."""

from datetime import date
from pathlib import Path

import pytest

from rulekit import Ontology, RulekitError, Slot, Table, Task, load
from rulekit.simulate import read_templates, simulate
from rulekit.tracker.sources import find_ontology

ROOT = Path(__file__).parents[2]
STAFF = ("Ana", "north"), ("Bo", "north"), ("Bo", "south"), ("Cy", "south")
SURGERY = Ontology(
    [
        Slot("vet"),
        Slot("branch"),
        Slot("day", type="date", min="today"),
        Slot("start", type="time", min="08:00", max="18:00", intervals=True),
        Slot("end", type="time"),
        Slot("length", type="duration", max="PT2H"),
        Slot("pets", numbers=range(1, 10**9), default=1),
        Slot("weight", type="number", min=0.1, max=0.9),
        Slot("owner", type="name"),
        Slot("phone", type="phone", region="GB"),
        Slot("email", type="email"),
        Slot("chip", type="code", shape="A9X"),
        Slot("urgency", ["low", "high"], expires=1),
    ],
    tables={"staff": Table(["vet", "branch"], STAFF)},
    tasks=[Task("book", ["vet", "branch", "start", "end", "day", "pets"]), Task("ask", ["chip"])],
    facts={"before": (("start", "end"),)},
)


def turns_of(ontology, count=60, **options):
    dialogs = simulate(ontology, count, **options)
    return [pair for dialog in dialogs for pair in zip(dialog.turns, dialog.labels, strict=True)]


@pytest.fixture(scope="module")
def turns():
    return turns_of(SURGERY)


def test_every_slot_gets_values_that_are_valid_on_the_day(turns):
    seen = set()
    for turn, label in turns:
        today = date.fromisoformat(turn.context["now"][:10])
        for name, (value,) in label.goal.items():
            assert SURGERY.slots[name].resolve(value, today) == value
            seen.add("interval" if "/" in value else name if value != "dontcare" else "vet")
    assert seen == {*SURGERY.slots, "interval"}


def test_goals_keep_to_the_table_and_to_the_order_of_slots():
    goals = [label.goal for _, label in turns_of(SURGERY, error_rate=0)]

    def pairs(a, b):
        found = {(*goal[a], *goal[b]) for goal in goals if a in goal and b in goal}
        return {pair for pair in found if "dontcare" not in pair}

    assert pairs("vet", "branch") == set(STAFF)
    assert {start.split("/")[-1] < end for start, end in pairs("start", "end")} == {True}


def test_without_noise_the_labels_follow_from_the_acts():
    tracker = load("assistant", SURGERY, enable="rejected-summary")
    for dialog in simulate(SURGERY, 20, error_rate=0, change_rate=0.3):
        believed = [dict(state.best()) for state in tracker.track(dialog.turns)]
        assert believed == [{s: v for s, (v,) in label.goal.items()} for label in dialog.labels]


def test_edits_and_rejections_are_acted_out_and_followed():
    rental = Ontology(
        [Slot("day", type="date"), Slot("at", type="time"), Slot("seats", numbers=range(1, 9))],
        tasks=[Task("rent", ["day", "at", "seats"])],
    )
    tracker, said = load("assistant", rental, enable="rejected-summary"), set()
    for dialog in simulate(rental, 30, error_rate=0, change_rate=0.5):
        said |= {act.name for label in dialog.labels for act in label.acts}
        believed = [dict(state.best()) for state in tracker.track(dialog.turns)]
        assert believed == [{s: v for s, (v,) in label.goal.items()} for label in dialog.labels]
    assert said >= {"increase", "decrease", "reject"}


def test_there_are_offers_choices_summaries_and_tasks(turns):
    system = {act.name for turn, _ in turns for act in turn.system}
    assert system >= {"offer", "confirm", "done"}
    said = {(a.name, a.arguments[0][0]) for _, label in turns for a in label.acts if a.arguments}
    assert said >= {("select", way) for way in ("nth", "lowest", "highest", "day")}
    assert ("inform", "task") in said


@pytest.mark.parametrize(
    "slot",
    [
        Slot("a", type="date", max="today"),
        Slot("a", type="date", min="9999-12-30"),
        Slot("a", type="date", min="today", max="2020-05-01"),
        Slot("a", type="time", min="23:58"),
        Slot("a", type="time", max="00:10"),
        Slot("a", type="duration", min="P1M", max="P1M"),
        Slot("a", type="duration", max="PT30S"),
        Slot("a", type="number", max=-1e20),
        Slot("a", type="phone"),
    ],
)
def test_narrow_bounds_still_give_values(slot):
    values = {label.goal.get("a") for _, label in turns_of(Ontology([slot]), 5)}
    assert values - {None, ("dontcare",)}


def test_templates_without_phrases_for_tasks_give_dialogs_without_them(tmp_path):
    german = (ROOT / "examples/praxis/templates.yaml").read_text(encoding="utf-8")
    path = tmp_path / "t.yaml"
    path.write_text(german.partition("\nslots:")[0], encoding="utf-8")
    turns = turns_of(SURGERY, 20, templates=read_templates(path, SURGERY))
    assert not {act.name for turn, _ in turns for act in turn.system} & {"offer", "done"}
    words = " ".join(label.transcript for _, label in turns)
    assert "PT" in words and "minutes" not in words
    path.write_text(german.replace("\nuser:", "\nuser:\n  nth: ['{value}']"), encoding="utf-8")
    with pytest.raises(RulekitError, match="no phrases for task"):
        read_templates(path, SURGERY)


def test_forms_and_defaults_leave_the_dialogs_as_they_were(tmp_path):
    text = "slots: {a: {type: text, initial_value: x}}\nforms: {f: {required_slots: [a]}}"
    (tmp_path / "domain.yml").write_text(text)
    ontology = find_ontology(tmp_path / "domain.yml")
    assert ontology.tasks
    bare = Ontology([Slot("a", open=True)], requestable=["a"])
    assert list(simulate(ontology, 5)) == list(simulate(bare, 5))
