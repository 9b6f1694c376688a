"""Explanations of typed values, options, expiry and a turn's facts, on the clinic example."""

from pathlib import Path

import pytest

import rulekit
from rulekit import Ontology, Slot
from rulekit.explain import explain, why_not
from tests.explain.small import turns

NOW = 'context: now = "2027-03-04T10:00"\n'
OFFER = 'system: offer(doctor = Okafor, time = "16:00"), offer(doctor = Moreau, time = "09:00")\n'


@pytest.fixture(scope="module")
def clinic():
    return rulekit.load(Path(__file__).parents[2] / "examples" / "clinic" / "bot.rules")


@pytest.mark.parametrize(
    ("given", "slot", "asked", "why"),
    [
        ("2027-02-31", "day", "2027-02-31", "it is not in the calendar"),
        ("2027-03-01", "day", "2027-03-01", "it is before 2027-03-04"),
        ("19:00", "time", "7 pm", "it is after 18:00"),
        ("9", "patients", "9", "it is above 6"),
    ],
)
def test_an_invalid_value_says_why(clinic, given, slot, asked, why):
    dialog = turns(f'{NOW}user: inform({slot} = "{given}")')
    (reason,) = why_not(clinic, dialog, slot, asked).reasons
    assert (reason.kind, reason.turn, reason.message.endswith(why)) == ("unknown-value", 0, True)
    assert given in explain(clinic, dialog).notices[0]


@pytest.mark.parametrize(
    ("dialog", "slot", "value", "kind", "shown"),
    [
        (["user: hello()"], "branch", "by the water", "unknown-value", "Harbour or Old Town"),
        (["user: hello()"], "patients", "1", "default", "the slot's default"),
        (
            ["user: inform(day = 2027-03-09)", "user: postpone(weeks = 2)"],
            *("day", "2027-03-16", "condition", '$weeks was 2, so it came to "2027-03-23"'),
        ),
        (
            ["user: inform(day = 2027-03-09)", "user: postpone(weeks = few)"],
            *("day", "2027-03-16", "condition", "so it had no result"),
        ),
        (
            ["user: inform(patients = 2)", "user: increase(patients = 1)"],
            *("patients", "4", "other-value", "gave 3 instead"),
        ),
        ([f"{OFFER}user: select(nth = 2)"], "doctor", "Okafor", "other-value", "gave Moreau"),
        (
            [
                f"{NOW}user: inform(urgency = urgent)",
                'context: now = "2027-03-04T11:00" user: ack()',
            ],
            *("urgency", "urgent", "displaced", "10:00:00, and expires after PT30M"),
        ),
        (
            [
                "user: inform(task = book), inform(doctor = Moreau), inform(day = 2027-03-09)",
                'facts: taken(Moreau, 2027-03-09, "09:15"), taken(Moreau, 2027-03-09, "11:00")\n'
                'user: inform(time = "09:15") at 0.6 or inform(time = "09:50") at 0.4',
            ],
            *("time", "9:15", "ruled-out", 'facts: taken(Moreau, "2027-03-09", "09:15")\n'),
        ),
        (['user: inform(name = "Ada Byrne")'], "name", "ADA BYRNE", "believed", "in fact"),
        (
            ['user: inform(name = "Ada Byrne")', 'user: inform(name = "Bo Li")'],
            *("name", "ada byrne", "displaced", 'lost to "Bo Li"'),
        ),
    ],
)
def test_the_nearest_reason(clinic, dialog, slot, value, kind, shown):
    reason = why_not(clinic, turns(*dialog), slot, value).reasons[0]
    assert reason.kind == kind
    assert shown in f"{reason}\n"


def test_expiry_by_turns_names_the_turn():
    tracker = rulekit.load("assistant", Ontology([Slot("mood", ["calm"], expires=1)]))
    dialog = turns("user: ack()", "user: inform(mood = calm)", "user: ack()", "user: ack()")
    reason = why_not(tracker, dialog, "mood", "calm").reasons[0]
    assert "it was last supported in turn 1, and expires after 1 turn" in reason.details


def test_options_keep_their_order_and_never_show_as_json(clinic):
    again = OFFER.replace("16:00", "17:00")
    dialog = turns(f"{OFFER}user: ack() at 0.5", f"{again}user: select(nth = 2)")
    text = str(explain(clinic, dialog))
    assert again in text
    (first,) = (one for one in explain(clinic, dialog[:1]).values if one.track == "options")
    lost = str(why_not(clinic, dialog, first.slot, first.value, "options"))
    assert 'lost to 1. doctor = Okafor, time = "17:00"; 2.' in lost
    assert "{" not in text + lost


def test_a_conflict_is_told(clinic):
    dialog = turns("user: inform(branch = Hillside)", "user: inform(doctor = Okafor)")
    assert str(explain(clinic, dialog)).startswith("turn 1: the likeliest goal is one that rule")


def test_a_rule_that_came_to_the_value_is_the_nearest_miss(tmp_path):
    rules = tmp_path / "stay.rules"
    rules.write_text("""
        language 1 tracker stay use "library/goal"
        extend goal
          rule nights:
            when user says stay(for = $span) and goal had from = $start and $span <= P30D
             and let $end = $start + $span
            then support to = $end
        end""")
    tracker = rulekit.load(rules, Ontology([Slot("from", type="date"), Slot("to", type="date")]))
    dialog = turns("user: inform(from = 2027-03-09)", "user: stay(for = P40D)")
    reason = why_not(tracker, dialog, "to", "2027-04-18").reasons[0]
    assert "rule nights" in reason.message and "$span was P40D" in reason.message
