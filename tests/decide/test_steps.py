"""The one next step, in dialogs in which the bot takes each step that it is given."""

import json

import attrs
import pytest

import rulekit
from rulekit import Ontology, RulekitError, Slot, Task
from rulekit.decide import Thresholds, next_step
from rulekit.language.program import Source

BOOKING = 'inform(task = book, doctor = Patel, day = 2027-03-09, time = "10:00", name = Ada)'
CLASH = "inform(doctor = Patel, branch = Downtown)"
PIZZA = Ontology(
    [Slot("size", ["small", "large"]), Slot("extras", ["ham", "egg"], many=True)],
    tasks=[Task("order", ["size", "extras"])],
)


@pytest.fixture(scope="module")
def clinic():
    return rulekit.load("assistant", "clinic")


def own(body, ontology):
    return rulekit.load(Source(name="own.rules", text=f"language 1 tracker own {body}"), ontology)


def steps(tracker, *lines, **options):
    """The step after each line. A stored state must give the same."""
    state, taken = tracker.start(), []
    for line in lines:
        turn = rulekit.parse_turn(f'context: now = "2027-03-04T10:00" user: {line}')
        state = tracker.step(state, attrs.evolve(turn, system=taken[-1].acts if taken else ()))
        taken.append(next_step(tracker, state, **options))
        assert next_step(tracker, tracker.restore(state.to_json()), **options) == taken[-1]
    return taken


def brief(*arguments, **options):
    return [
        " ".join(filter(None, [step.action, step.slot, *step.values]))
        for step in steps(*arguments, **options)
    ]


def test_from_the_task_to_ready(clinic):
    lines = {
        "hello()": "ask task",
        "inform(task = book) at 0.6": "confirm task book",
        "affirm()": "ask doctor",
        "inform(this = Patel) at 0.5 or inform(this = Nguyen) at 0.4": "choose doctor Patel Nguyen",
        "select(nth = 2), inform(name = Ada)": "ask day",
        'inform(time = "10:00") at 0.5': "confirm time 10:00",
        "affirm(), inform(day = 2027-03-09)": "ready",
    }
    assert brief(clinic, *lines) == list(lines.values())
    assert json.loads(json.dumps(steps(clinic, *lines)[-1].as_data())) == {
        "action": "ready",
        "slot": None,
        "values": [],
        "task": "book",
        "goal": {
            "doctor": "Nguyen",
            "day": "2027-03-09",
            "time": "10:00",
            "patients": "1",
            "name": "Ada",
        },
        "reason": None,
        "acts": [{"act": "done", "slots": [["task", "book"]]}],
    }


@pytest.mark.parametrize(
    ("slot", "value", "reason"),
    [
        ("time", "07:30", "is before 08:00"),
        ("day", "2027-03-03", "is before 2027-03-04"),
        ("patients", "40", "is above 6"),
        ("doctor", 'Dr. "Who", so it was ignored\t', "is not one of its values"),
    ],
)
def test_an_invalid_value_is_named_once(clinic, slot, value, reason):
    said = f"inform({slot} = {json.dumps(value)})"
    first, second = steps(clinic, said, "nothing")
    assert (first.action, first.slot, first.reason) == ("invalid", slot, reason)
    assert (first.values, second.slot) == ((value,), "task")


def test_an_invalid_guess_gives_way_to_a_likelier_one(clinic):
    guesses = "inform(patients = 4) at 0.6 or inform(patients = 40) at 0.4"
    assert brief(clinic, BOOKING, guesses, slots="patients")[-1] == "confirm patients 4"
    assert brief(clinic, "inform(patients = 40) at 0.2") == ["ask task"]


@pytest.mark.parametrize(
    ("answer", "goal"),
    [
        ("inform(this = Northside)", {"doctor": "Patel", "branch": "Northside"}),
        ("inform(doctor = Nguyen)", {"doctor": "Nguyen", "branch": "Downtown"}),
    ],
)
def test_a_conflict_is_settled_by_either_slot(clinic, answer, goal):
    named, settled = steps(clinic, CLASH, answer, slots=["doctor", "branch"])
    assert (named.action, named.reason) == ("conflict", "fits-no-row")
    assert named.goal == {"doctor": "Patel", "branch": "Downtown"}
    assert (settled.action, settled.goal) == ("ready", goal)


@pytest.mark.parametrize(
    ("answer", "step"),
    [
        ("nothing", "ask branch"),
        ("affirm()", "ask branch"),
        (CLASH, "ask branch"),
        ("inform(doctor = Patel)", "ask branch"),
        ("inform(this = Downtown)", "ask doctor"),
    ],
)
def test_a_conflict_that_is_not_settled_costs_a_value(clinic, answer, step):
    assert brief(clinic, CLASH, answer, slots=["doctor", "branch"]) == ["conflict branch", step]


def test_a_conflict_that_stays_lets_other_questions_by_but_is_never_ready():
    tracker = rulekit.load("assistant", "clinic", disable="unsettled-conflict")
    lines = CLASH, "nothing", "inform(name = Ada)", "nothing"
    expected = ["conflict branch", "ask name", "conflict branch", "conflict branch"]
    assert brief(tracker, *lines, slots=["doctor", "name"]) == expected
    assert brief(tracker, *lines, slots="name")[-1] == "ready"


def test_the_rest_of_a_code_is_asked_for(clinic):
    lines = "inform(reference = kr)", "inform(this = 20)", "inform(this = 86, task = cancel)"
    assert brief(clinic, *lines) == ["ask reference KR", "ask reference KR20", "ready"]


@pytest.mark.parametrize(
    ("answer", "step"), [("inform(task = book)", "ask doctor"), ("negate()", "ask task")]
)
def test_pieces_can_be_left(clinic, answer, step):
    assert brief(clinic, "inform(reference = kr)", answer)[-1] == step


def test_after_done_the_interrupted_task_goes_on(clinic):
    taken = steps(clinic, "inform(task = book)", "inform(task = cancel, reference = KR2086)", "a()")
    assert [(step.task, step.action) for step in taken] == [
        ("book", "ask"),
        ("cancel", "ready"),
        ("book", "ask"),
    ]
    assert taken[1].goal == {"reference": "KR2086"}


@pytest.mark.parametrize("between", [[], ["thankyou()", "inform(patients = 9)", "nothing"]])
def test_a_task_is_not_done_twice_with_the_same_values(clinic, between):
    found = brief(clinic, BOOKING, *between, "inform(task = book, doctor = Nguyen)")
    assert (found.count("ready"), found[0], found[-1]) == (1, "ready", "ask day")


def test_an_only_task_is_active_until_it_is_done():
    lines = "a()", "inform(size = small, extras = ham, extras = egg)", "a()", "a()"
    tracker = rulekit.load("assistant", PIZZA)
    expected = ["ask size", "ready", "ask task", "ask task", "ask size"]
    assert brief(tracker, *lines, "inform(task = order)") == expected
    assert steps(tracker, *lines)[1].goal == {"size": "small", "extras": ("egg", "ham")}


def test_a_default_is_no_belief_and_gives_way(clinic):
    assert brief(clinic, f"{BOOKING}, deny(patients = 1)") == ["ask patients"]
    assert steps(clinic, f"{BOOKING}, inform(patients = 3)")[0].goal["patients"] == "3"
    assert brief(clinic, "inform(patients = 3) at 0.5", slots="patients") == ["confirm patients 3"]


def test_thresholds_count(clinic):
    strict = Thresholds(accept=0.5, slots={"Doctor": {"accept": 0.99}})
    said = "inform(task = book, doctor = Patel) at 0.6"
    assert brief(clinic, said, thresholds=strict) == ["confirm doctor Patel"]


@pytest.mark.parametrize("rules", ["yarbus", "focus", "assistant"])
def test_with_no_tasks_all_slots_or_those_named_are_needed(rules):
    tracker = rulekit.load(rules, "restaurants")
    assert brief(tracker, "inform(food = thai)") == ["ask area"]
    (step,) = steps(tracker, "inform(food = thai)", slots="food")
    assert (step.action, step.task, step.goal, step.acts) == ("ready", None, {"food": "thai"}, ())


def test_a_tracker_with_no_track_of_tasks_is_not_asked_for_one():
    assert brief(rulekit.load("yarbus", "clinic"), "inform(task = cancel)") == ["ask doctor"]
    lines = "inform(size = small, extras = ham)", "nothing"
    assert [step.task for step in steps(rulekit.load("yarbus", PIZZA), *lines)] == ["order"] * 2


def test_own_tracks_may_have_the_names_of_the_librarys():
    tracks = "track task as one of a, b end track pieces as any of c end"
    tracker = own(f'use "assistant" {tracks}', "clinic")
    assert brief(tracker, "inform(task = cancel, reference = kr)") == ["ask reference KR"]
    assert brief(tracker, "inform(task = cancel)") == ["ask reference"]
    assert brief(own(f'use "yarbus" {tracks}', "clinic"), "nothing") == ["ask doctor"]


@pytest.mark.parametrize(
    ("options", "code"), [({"slots": "docter"}, "unknown-slot"), ({"thresholds": 1}, "bad-option")]
)
def test_bad_arguments(clinic, options, code):
    with pytest.raises(RulekitError, match=code):
        next_step(clinic, clinic.start(), **options)
