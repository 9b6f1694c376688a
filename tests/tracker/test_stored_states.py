"""States as JSON: what loads after an edit, and what is refused."""

import json

import pytest

from rulekit import Ontology, RulekitError, Slot, parse_turn
from rulekit.language.program import Source
from rulekit.tracker.tracker import build

FOOD, AREA = Slot("food", ["thai", "greek"]), Slot("area", ["north"])
INFORM = "rule inform: when user says inform($s = $v) then support $s = $v"
TURN = parse_turn("system: hello(x, y = 1) user: inform(food = thai, area = north) at 0.3")


def tracker(track="goal jointly", body=INFORM, slots=(FOOD, AREA)):
    text = f'language 1 tracker t "" track {track} over informable {body} end'
    return build(Source(name="t.rules", text=text), Ontology(slots))


def stored(**options):
    made = tracker(**options)
    return made.step(made.start(), TURN).to_json()


@pytest.mark.parametrize("kind", ["jointly", "separately", "as sets"])
def test_a_state_comes_back_whole(kind):
    made = tracker(f"goal {kind}")
    state = made.step(made.start(), TURN)
    assert made.restore(state.to_json()) == state


@pytest.mark.parametrize(
    "edit",
    [
        {"body": "prune below 0.01"},
        {"slots": (Slot("food", ["thai", "greek", "french"]), AREA)},
        {"slots": (AREA, Slot("day", ["monday"]), FOOD)},
        {"slots": (Slot("food", ["greek"]), AREA)},
    ],
    ids=["rules", "added value", "added slot", "removed value"],
)
def test_a_state_from_before_an_edit_goes_on(edit):
    old, new = tracker(), tracker(**edit)
    for state in new.restore(stored()), old.step(old.start(), TURN):
        after = new.step(state, parse_turn("user: nothing"))
        assert after.probability({"food": "thai", "area": "north"}) == pytest.approx(0.3)


def test_an_added_value_shares_the_mass_of_those_never_heard():
    weights = {"track": "goal separately", "body": f"{INFORM} update by weights: 1 unknown: 1"}
    wider = tracker(**weights, slots=(Slot("food", ["thai", "greek", "french"]), AREA))
    assert wider.restore(stored(**weights)).marginals()["food"] == pytest.approx(
        {"thai": 1 / 4, "greek": 1 / 6, "french": 1 / 6, "dontcare": 1 / 6}
    )


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"track": "wish jointly"}, "lacks the track 'wish'"),
        ({"track": "goal separately"}, "track 'goal' is kept 'jointly' in this state"),
        ({"slots": (FOOD,)}, "one value of 'area' in track 'goal'"),
    ],
)
def test_another_trackers_state_is_refused_by_name(other, message):
    with pytest.raises(RulekitError, match=message):
        tracker(**other).restore(stored())


def goals(state):
    return state["beliefs"]["goal"]["distributions"][0]["goals"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda s: s.update(version=3), "has version 3"),
        (lambda s: s.update(format="rulekit-dialogs"), "its format is 'rulekit-dialogs'"),
        (lambda s: s.pop("system"), "missing required field `system`"),
        (lambda s: s["beliefs"].update(x=s["beliefs"]["goal"]), "has no track 'x'"),
        (lambda s: goals(s).pop(), "sum to 0.3, not 1"),
        (lambda s: goals(s)[0].update(probability=-1), r"goals\[0\].probability"),
        (lambda s: goals(s)[1].update(goal=goals(s)[0]["goal"]), "twice"),
        (lambda s: s["beliefs"]["goal"].update(sets={"food": {"thai": 1}}), "a set of 'food'"),
    ],
)
def test_a_damaged_state_is_refused(damage, message):
    state = json.loads(stored())
    damage(state)
    with pytest.raises(RulekitError, match=message):
        tracker().restore(json.dumps(state))


@pytest.mark.parametrize("text", ["", "[]", "{", '{"x":' + "[" * 100_000, b"\xff", "\ud800"])
def test_other_text_is_no_state(text):
    with pytest.raises(RulekitError, match="this is not a state"):
        tracker().restore(text)
