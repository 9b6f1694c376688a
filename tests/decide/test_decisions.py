"""From a state to an action for each slot."""

import pytest

import rulekit
from rulekit import Ontology, RulekitError, Slot
from rulekit.decide import Thresholds, decide
from rulekit.model.act import spell_acts


@pytest.fixture(scope="module")
def after():
    slots = [Slot("size", [*"abc"]), Slot("street", open=True), Slot("extras", [*"xyz"], many=True)]
    tracker = rulekit.load("assistant", Ontology(slots, requestable=["price"]))

    def play(*turns):
        return list(tracker.track([rulekit.parse_turn(turn) for turn in turns]))[-1]

    return play


def sizes(*scores):
    pairs = zip("abc", scores, strict=False)
    return "user: " + " or ".join(f"inform(size = {value}) at {p}" for value, p in pairs)


@pytest.mark.parametrize(
    ("scores", "action", "values", "probability", "acts"),
    [
        ([0.9], "accept", "a", 0.9, "nothing"),
        ([0.89], "confirm", "a", 0.89, "expl-conf(size = a)"),
        ([0.3], "confirm", "a", 0.3, "expl-conf(size = a)"),
        ([0.29], "ask", "", 0.29, "request(size)"),
        ([0.2, 0.4], "choose", "ba", 0.6, "select(size = a), select(size = b)"),
        ([0.6, 0.29], "confirm", "a", 0.6, "expl-conf(size = a)"),
        ([0.3, 0.29], "confirm", "a", 0.3, "expl-conf(size = a)"),
        ([0.25, 0.25, 0.25], "ask", "", 0.25, "request(size)"),
        ([0], "ask", "", 0, "request(size)"),
    ],
)
def test_one_value(after, scores, action, values, probability, acts):
    decision = decide(after(sizes(*scores)))["size"]
    assert (decision.action, decision.values) == (action, tuple(values))
    assert decision.probability == pytest.approx(probability)
    assert spell_acts(decision.acts) == acts


def test_answers_to_its_questions_settle_a_slot(after):
    turns = [sizes(0.5, 0.4)]
    for action, answer in ("choose", "inform(this = b) at 0.7"), ("confirm", "affirm() at 0.9"):
        decision = decide(after(*turns))["size"]
        assert decision.action == action
        turns.append(f"system: {spell_acts(decision.acts)} user: {answer}")
    assert decide(after(*turns))["size"].as_data() == {
        "slot": "size",
        "action": "accept",
        "values": ["b"],
        "probability": pytest.approx(0.982),
        "acts": [],
    }


def test_a_set_is_accepted_once_no_member_is_in_doubt(after):
    turns = ["user: add(extras = x)", "user: add(extras = y) at 0.5 or add(extras = z) at 0.1"]
    doubt = decide(after(*turns))["extras"]
    assert (doubt.action, doubt.values) == ("confirm", ("y",))
    for answer, values in ("affirm()", ("x", "y")), ("negate()", ("x",)):
        done = decide(after(*turns, f"system: {spell_acts(doubt.acts)} user: {answer}"))["extras"]
        assert (done.action, done.values) == ("accept", values)
    assert decide(after("user: add(extras = z) at 0.1"))["extras"].action == "ask"


def test_slots_tracks_and_thresholds_of_ones_own(after):
    state = after("user: inform(size = a), inform(street = Elm), request(price) at 0.95")
    strict = Thresholds(slots={"street": {"accept": 0.99}})
    actions = [(s, d.action) for s, d in decide(state, strict, slots=["street", "size"]).items()]
    assert actions == [("street", "confirm"), ("size", "accept")]
    assert list(decide(state, slots="size")) == ["size"]
    assert decide(state, track="requested")["requested"].values == ("price",)


@pytest.mark.parametrize(
    "arguments",
    [{"slots": ["sise"]}, {"track": "gaol"}, {"thresholds": Thresholds(slots={"sise": {}})}],
)
def test_a_misspelt_name(after, arguments):
    with pytest.raises(RulekitError, match="did you mean"):
        decide(after(sizes(1)), **arguments)


@pytest.mark.parametrize("thresholds", ["levels.yaml", 0.8])
def test_thresholds_of_another_type(thresholds):
    with pytest.raises(RulekitError, match=r"Thresholds\.load"):
        decide(rulekit.load("assistant").start(), thresholds)
