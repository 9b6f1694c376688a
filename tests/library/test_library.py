"""The library's files are tested one by one, and can be picked freely."""

import json
from datetime import datetime
from pathlib import Path

import pytest

import rulekit
from rulekit.evaluation.notices import notices_in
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
    assert [part for part in PARTS if f'use "{part}"' not in assistant] == ["library/which-slot"]
    assert 'use "library/which-slot"' in (RULES / "assistant-en.rules").read_text()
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


def test_the_clinic_is_tracked_from_acts(cli):
    result = cli("test", Path(__file__).with_name("cases") / "clinic-acts.rules")
    assert "18 passed" in result.stdout and result.status == 0, result


def bot(folder, text, ontology="clinic"):
    (path := folder / "bot.rules").write_text(f'language 1 tracker bot use "assistant"\n{text}')
    return rulekit.load(path, ontology)


def after(tracker, *turns):
    """The last state, each taken through its stored form."""
    state = tracker.start()
    for turn in turns:
        turn = rulekit.parse_turn(turn) if isinstance(turn, str) else turn
        stepped = tracker.step(state, turn)
        state = tracker.restore(stepped.to_json())
        assert state == stepped
    return state


DOUBLE = """extend goal rule double: when user says increase(patients = _) and goal had patients = 1
    then support patients = 6 end"""


@pytest.mark.parametrize(
    ("line", "held"), [("", {"6": 1}), ("act increase()", {"2": 0.5, "6": 0.5})]
)
def test_an_act_that_the_users_file_reads_is_left_to_it(tmp_path, line, held):
    turns = "user: inform(patients = 1)", "user: increase(patients = 1)"
    assert after(bot(tmp_path, f"{line} {DOUBLE}"), *turns).marginals() == {"patients": held}


def test_new_behaviour_hangs_on_new_keys(tmp_path):
    slots = [rulekit.Slot(name, numbers=range(9)) for name in ("task", "a", "b")]
    tracker = bot(tmp_path, "fact before(a, b)", rulekit.Ontology(slots))
    turn = "context: now = later user: inform(task = 1, a = 5, b = 2) at 0.6"
    state = after(tracker, turn)
    assert state.probability({"task": "1", "a": "5", "b": "2"}) == pytest.approx(0.6)
    assert (state.best("task"), state.notices, state.now) == ({}, (), None)


def test_a_clash_is_reported_for_as_long_as_the_best_goal_has_it(tmp_path):
    tracker, turns = bot(tmp_path, ""), ["user: inform(branch = Downtown, doctor = Patel)"]
    for more in [], ["user: inform(patients = 2)"]:
        (notice,) = after(tracker, *turns, *more).notices
        assert notice.code == "conflict" and "Patel" in notice.message
    assert after(tracker, *turns, "user: inform(doctor = Nguyen)").notices == ()


def test_the_clock_the_order_and_the_ages_are_stored(tmp_path):
    state = after(
        bot(tmp_path, ""),
        'context: now = "2027-03-04T10:00" user: inform(urgency = urgent)',
        'system: offer(time = "16:00"), offer(time = "09:00") user: nothing',
        'system: repeat() user: select(nth = 2), inform(day = "2027-03-03")',
        "user: nothing",
    )
    assert state.best() == {"time": "09:00"}


def test_options_that_came_with_no_order_have_no_positions(tmp_path):
    offers = [
        rulekit.Act("offer", {"time": t, "doctor": d})
        for t, d in [("16:00", "Patel"), ("09:00", "Nguyen")]
    ]
    tracker = bot(tmp_path, "")
    for pick in "user: select(nth = 1)", "user: select(nth = last)":
        assert after(tracker, rulekit.Turn(system=set(offers)), pick).best() == {}
    by_value = after(tracker, rulekit.Turn(system=set(offers)), 'user: select(time = "09:00")')
    assert by_value.best() == {"doctor": "Nguyen", "time": "09:00"}
    assert rulekit.Turn(system=offers) == rulekit.Turn(system=offers[::-1])


def test_a_bad_now_is_an_error(tmp_path):
    with pytest.raises(rulekit.RulekitError, match=r"'now' is 'later'.*bad-now"):
        after(bot(tmp_path, ""), "context: now = later user: nothing")
    tracker = bot(tmp_path, "")
    with pytest.raises(rulekit.RulekitError, match="isoformat"):
        tracker.step(tracker.start(), rulekit.Turn(context={"now": datetime(2027, 3, 4)}))


def test_a_shared_synonym_selects_the_option_that_it_can_mean(tmp_path):
    offers = "offer(doctor = Patel, branch = Northside), offer(doctor = Nguyen, branch = Downtown)"
    state = after(bot(tmp_path, ""), f"system: {offers} user: select(branch = uptown)")
    assert state.marginals() == {"doctor": {"Patel": 1}, "branch": {"Northside": 1}}


def test_a_doubtful_no_to_a_summary_is_not_counted_as_a_clash(tmp_path):
    tracker = bot(tmp_path, "enable rejected-summary")
    turns = [
        rulekit.parse_turn(text)
        for text in (
            "user: inform(doctor = Patel), inform(patients = 2)",
            "system: confirm(doctor = Patel, patients = 2)\n"
            "user: negate() at 0.55 or affirm() at 0.45",
            "user: inform(doctor = Patel), inform(branch = Downtown)",
        )
    ]
    states = list(tracker.track(turns))
    assert [notice.rule for notice in states[1].notices] == ["rejected-summary"]
    counted = notices_in("call", turns, states, tracker)
    assert [(turn, notice.rule) for _, turn, notice in counted] == [(2, "fits-no-row")]
