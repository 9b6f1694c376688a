"""What a bot does with a tracker every turn."""

import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest

import rulekit
from rulekit import Act, Hypothesis, Ontology, RulekitError, Slot, Turn, limits, parse_turn

NOISY = parse_turn("user: inform(food = thai, area = north) at 0.5 or inform(food = greek) at 0.3")


@pytest.fixture(scope="module")
def tracker():
    return rulekit.load("yarbus", "restaurants")


def test_a_state_answers_questions(tracker):
    state = tracker.step(tracker.start(), NOISY)
    assert state.best() == {"food": "thai", "area": "north"}
    assert state.top(5) == [
        ({"food": "thai", "area": "north"}, pytest.approx(0.625)),
        ({"food": "greek"}, pytest.approx(0.375)),
    ]
    assert state.marginals() == {
        "food": pytest.approx({"thai": 0.625, "greek": 0.375}),
        "area": pytest.approx({"north": 0.625}),
    }
    assert state.probability({"Food": "GREEK", "area": None}) == pytest.approx(0.375)
    assert state.probability({"food": "greek", "area": "north"}) == 0
    assert state.best("method") == {"method": "byconstraints"}


def test_a_set_counts_in_the_n_best(tracker):
    turn = parse_turn("user: request(phone), request(addr) at 0.6 or request(phone) at 0.4")
    state = tracker.step(tracker.start(), turn)
    assert state.top(3, "requested") == [
        ({"requested": ("addr", "phone")}, pytest.approx(0.6)),
        ({"requested": ("phone",)}, pytest.approx(0.4)),
    ]
    assert state.probability({"requested": ["addr", "phone"]}, "requested") == pytest.approx(0.6)
    assert state.probability({"requested": None}, "requested") == 0


@pytest.mark.parametrize("values", [("thai", "greek"), ("greek", "thai")])
def test_ties_go_by_value_and_not_by_order(tracker, values):
    turn = Turn(user=[Hypothesis([Act("inform", {"food": value})], 0.5) for value in values])
    assert tracker.step(tracker.start(), turn).best() == {"food": "greek"}


def test_a_state_cannot_be_changed(tracker):
    state = tracker.step(tracker.start(), NOISY)
    stored = state.to_json()
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        state.system = frozenset()
    with pytest.raises(TypeError):
        state.beliefs["goal"].distributions[0].goals.clear()
    state.marginals()["food"].clear()
    tracker.step(state, parse_turn("user: deny(food = thai)"))
    assert state.to_json() == stored


def test_any_spelling_means_the_ontologys(tracker):
    turn = parse_turn('user: INFORM("Price Range" = Inexpensive, FOOD = DontCare)')
    assert tracker.step(tracker.start(), turn).best() == {"pricerange": "cheap", "food": "dontcare"}


def test_an_unknown_value_is_reported_and_the_old_one_stands(tracker):
    turns = map(
        parse_turn, ["user: inform(food = thai)", "user: inform(food = x)", "user: nothing"]
    )
    _, refused, later = tracker.track(turns)
    assert refused.best() == {"food": "thai"}
    assert [(n.code, n.message) for n in refused.notices] == [
        ("unknown-value", "food has no value x, so it was ignored")
    ]
    assert later.notices == ()


def guesses(*scores):
    return Turn(user=[Hypothesis([Act("affirm")], score) for score in scores])


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        (guesses(0.5, -0.1), "hypothesis 2 has the score -0.1"),
        (guesses(math.nan), "hypothesis 1 has the score nan"),
        (guesses(math.inf), "has the score inf"),
        (guesses("0.5"), "is not a hypothesis with a number"),
        (guesses(*[0.0] * (limits.HYPOTHESES + 1)), "the limit is 1,000"),
        (Turn(words=[rulekit.Utterance("hi", -3.2)]), "wording 1 has the score -3.2"),
        (Turn(words="a" * (limits.TEXT_CHARACTERS + 1)), "an utterance has 10,001 characters"),
        (Turn(system=[Act(f"a{n}") for n in range(limits.ACTS + 1)]), "more than 200 acts"),
        (Turn(system=["hello()"]), "is not an Act"),
        (Turn(user=[Act("affirm")]), "is not a hypothesis"),
        ("user: affirm()", "a turn is a Turn, not str"),
    ],
)
def test_a_bad_turn_is_refused(tracker, turn, message):
    with pytest.raises(RulekitError, match=message):
        tracker.step(tracker.start(), turn)


def test_an_argument_must_be_text():
    with pytest.raises(RulekitError, match="both text"):
        Act("inform", {"people": 4})


def test_huge_scores_still_scale(tracker):
    turn = Turn(user=[Hypothesis([Act("inform", {"area": a})], 1e308) for a in ("east", "west")])
    assert tracker.step(tracker.start(), turn).marginals() == {"area": {"east": 0.5, "west": 0.5}}


def test_an_error_in_a_dialog_names_the_turn(tracker):
    with pytest.raises(RulekitError, match=r"^turn 1: error: hypothesis 1"):
        list(tracker.track([NOISY, guesses(-1)]))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"disable": ["infrom"]}, "did you mean 'inform'"),
        ({"enable": "denny"}, "did you mean 'deny'"),
        ({"disable": "deny", "enable": "deny"}, "both enabled and disabled"),
        ({"parameters": {"flor": 0}}, "did you mean 'floor'"),
        ({"parameters": {"floor": 2}}, "must be between 0 and 1"),
        ({"parameters": {"floor": math.nan}}, "must be a finite number"),
        ({"scorers": {"words": "model"}}, "declares no scorer 'words'"),
    ],
)
def test_a_bad_setting_is_refused(settings, message):
    with pytest.raises(RulekitError, match=message):
        rulekit.load("yarbus", "restaurants", **settings)


def test_settings_take_effect():
    deaf = rulekit.load("yarbus", "restaurants", disable="inform")
    assert deaf.step(deaf.start(), NOISY).best() == {}
    strict = rulekit.load("yarbus", "restaurants", parameters={"floor": 0.4})
    assert strict.step(strict.start(), NOISY).top(2) == [({"food": "thai", "area": "north"}, 1)]


def test_a_tracker_over_informable_needs_an_ontology():
    with pytest.raises(RulekitError, match="needs an ontology"):
        rulekit.load("yarbus")


def test_a_misspelt_track_or_slot_gets_a_suggestion(tracker):
    with pytest.raises(RulekitError, match="did you mean 'goal'"):
        tracker.start().best("gaol")
    with pytest.raises(RulekitError, match="did you mean 'food'"):
        tracker.start().probability({"fod": "thai"})


def test_a_slot_that_the_ontology_lacks_only_warns(tmp_path):
    path = tmp_path / "mine.rules"
    path.write_text('language 1 tracker mine "" track goal jointly over food, colour end')
    with pytest.warns(rulekit.RulekitWarning, match="colour"):
        tracker = rulekit.load(path, Ontology([Slot("food", ["thai"])]))
    assert list(tracker.layouts["goal"].slots) == ["food"]


def test_a_tracker_and_its_states_pickle(tracker):
    state = tracker.step(tracker.start(), NOISY)
    twin, copy = pickle.loads(pickle.dumps((tracker, state)))
    assert twin.step(copy, NOISY) == tracker.step(state, NOISY)


def test_threads_may_share_a_tracker(monkeypatch):
    monkeypatch.setattr(limits, "MEMO_ENTRIES", 3)
    tracker = rulekit.load("yarbus", "restaurants")
    foods = tracker.ontology.slots["food"].values * 20

    def best(food):
        turn = Turn(user=[Hypothesis([Act("inform", {"food": food})])])
        return tracker.step(tracker.start(), turn).best()["food"]

    with ThreadPoolExecutor(8) as pool:
        assert tuple(pool.map(best, foods)) == foods


def test_plain_tracking_imports_nothing_heavy():
    program = """
import sys, rulekit
tracker = rulekit.load("yarbus", "restaurants")
tracker.step(tracker.start(), rulekit.parse_turn("user: affirm()"))
print(*{"torch", "matplotlib", "dask", "fastapi", "numpy", "hypothesis"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


def test_every_export_is_there():
    assert all(getattr(rulekit, name) for name in rulekit.__all__)


@pytest.mark.parametrize("typed", ["Deep Pan", " deep  pan", "deep\xa0pan", "deep\tpan\n"])
def test_a_value_matches_however_it_is_spaced(typed):
    assert rulekit.Slot("crust", ["deep pan"]).resolve(typed) == "deep pan"


@pytest.mark.parametrize(
    "slip",
    [
        lambda _: rulekit.Slot("size", "small"),
        lambda _: rulekit.Slot("people", [1, 2]),
        lambda _: rulekit.Ontology({"size": ["small"]}),
        lambda _: rulekit.Hypothesis(rulekit.Act("affirm")),
        lambda _: rulekit.Turn(user="affirm()"),
        lambda _: rulekit.Turn(system="request(food)"),
        lambda tracker: list(tracker.track("calls.yaml")),
        lambda tracker: tracker.start().probability({"food": 2}),
        lambda tracker: tracker.start().probability({"requested": 2}, "requested"),
    ],
)
def test_a_value_of_the_wrong_shape_is_refused(slip):
    with pytest.raises(rulekit.RulekitError):
        slip(rulekit.load("yarbus", "restaurants"))


@pytest.mark.parametrize(
    ("turn", "hint"),
    [
        (lambda: "thai food", "Turn(words=text)"),
        (lambda: rulekit.Turn(user="thai food"), "words=…"),
        (lambda: rulekit.Turn(words=["thai food"]), "Utterance(text, score)"),
    ],
)
def test_a_sentence_in_the_wrong_place_is_pointed_to_the_right_one(turn, hint):
    tracker = rulekit.load("assistant-en", "restaurants")
    with pytest.raises(rulekit.RulekitError) as caught:
        tracker.step(tracker.start(), turn())
    assert hint in caught.value.diagnostics[0].hint
