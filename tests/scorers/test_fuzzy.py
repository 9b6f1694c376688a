"""The scorer that needs no training, and the trackers `fuzzy` and `dstc5`."""

import json
import subprocess
import sys

import pytest

import rulekit
from rulekit import Act, Ontology, RulekitError, Slot, Turn, Utterance


def after(tracker, words, **more):
    return tracker.step(tracker.start(), Turn(words=words, **more))


@pytest.fixture(scope="module")
def tracker():
    slots = [
        Slot("food", ["thai", "indian", "north indian", "seafood", "crêpes", "寿司", "пицца"]),
        Slot("area", ["north", "centre"], synonyms={"downtown": "centre"}),
        Slot("people", numbers=range(1, 13)),
        Slot("nights", numbers=range(1, 13)),
    ]
    return rulekit.load("fuzzy", Ontology(slots, requestable=["phone", "food"]))


@pytest.mark.parametrize(
    ("words", "goal"),
    [
        ("THAI, downtown!", {"food": "thai", "area": "centre"}),
        ("some indain or indiann food", {"food": "indian"}),
        ("north indian", {"food": "north indian"}),
        ("northindian", {"food": "north indian"}),
        ("Indian in the north", {"food": "indian", "area": "north"}),
        ("north side, for indian", {"food": "indian", "area": "north"}),
        ("sea food", {"food": "seafood"}),
        ("crepes", {"food": "crêpes"}),
        ("ｔｈａｉ", {"food": "thai"}),
        ("我想吃寿司吧", {"food": "寿司"}),
        ("Пицца 🍕", {"food": "пицца"}),
        ("not thai, indian", {"food": "indian"}),
        ("that northerner", {}),
        ("thais", {}),
        ("amerindian or sindian", {}),
        ("", {}),
        ("🙂", {}),
        ("well " * 1990 + "thai", {"food": "thai"}),
    ],
    ids=lambda given: str(given)[:20],
)
def test_it_finds_the_values(tracker, words, goal):
    assert after(tracker, words).best() == goal


def test_text_past_the_limit_is_refused(tracker):
    with pytest.raises(RulekitError, match="10,000"):
        after(tracker, "a" * 10_001)


def test_a_value_has_the_share_of_the_guesses_that_hold_it(tracker):
    guesses = [Utterance("thai food", 0.5), Utterance("thai", 0.25), Utterance("tie", 0.25)]
    assert after(tracker, guesses).marginals()["food"] == {"thai": 0.75}


def test_a_shared_spelling_goes_to_the_slot_that_was_asked_for(tracker):
    asked = [Act("request", {"nights": None})]
    assert after(tracker, "12", system=asked).best() == {"nights": "12"}


@pytest.fixture(scope="module")
def odd_tracker():
    slots = [
        Slot("course", ["C", "C#", "C++"]),
        Slot("blood", ["A+", "A-", "B+"]),
        Slot("booking", ["LM2094", "LM2095"]),
        Slot("size", ["S", "M", "XL"]),
        Slot("doctor", ["Shah"]),
        Slot("airport", ["heathrow", "luton"], shared_synonyms={"london": ["heathrow", "luton"]}),
        Slot("people", numbers=range(1, 41), synonyms={"seven": "7"}),
        Slot("balance", numbers=range(-900_000_000, -99)),
        Slot("day", type="date"),
        Slot("reason", open=True),
    ]
    return rulekit.load("fuzzy", Ontology(slots))


@pytest.mark.parametrize(
    ("words", "goal"),
    [
        ("teach me C#", {"course": "C#"}),
        ("C++, please", {"course": "C++"}),
        ("plain C.", {"course": "C"}),
        ("I'm after a course, it's true", {}),
        ("my group is A-.", {"blood": "A-"}),
        ("booking LM20945", {}),
        ("booking lm 2095", {"booking": "LM2095"}),
        ("Shah's room", {"doctor": "Shah"}),
        ("2 of us at 19:30 on 3.11.2027, rated 3.5", {"people": "2"}),
        ("2 of us at 7 pm on May 5", {"people": "2"}),
        ("2 of us at seven thirty", {"people": "2"}),
        ("seven of us", {"people": "7"}),
        ("it says -123456789", {"balance": "-123456789"}),
    ],
)
def test_codes_symbols_and_figures_stay_whole(odd_tracker, words, goal):
    assert after(odd_tracker, words).best() == goal


def test_values_share_the_score_of_a_synonym_that_they_share(odd_tracker):
    assert after(odd_tracker, "to london").marginals()["airport"] == {"heathrow": 0.5, "luton": 0.5}


def test_a_spelling_of_very_many_slots_counts_only_where_it_was_asked_for():
    slots = [Slot(f"s{n}", ["yes", "no"], numbers=range(10**6)) for n in range(30)]
    tracker = rulekit.load("fuzzy", Ontology(slots))
    assert after(tracker, "yes, 5").best() == {}
    assert after(tracker, "5", system=[Act("request", {"s7": None})]).best() == {"s7": "5"}


def test_it_finds_requests(tracker):
    state = after(tracker, "the phone of that food place?")
    assert state.marginals("requested") == {"requested": {"phone": 1}}


@pytest.mark.parametrize(
    ("options", "fault"),
    [("treshold = 0.9", "did you mean 'threshold'"), ("threshold = 2", "'threshold' is wrong")],
)
def test_a_wrong_option_is_named(tmp_path, options, fault):
    (rules := tmp_path / "mine.rules").write_text(
        f"language 1 tracker mine scorer words = fuzzy({options})"
        " track goal separately over informable"
        " rule heard: when words suggests $slot = $value then support $slot = $value end"
    )
    with pytest.raises(RulekitError, match=fault):
        after(rulekit.load(rules, "restaurants"), "thai")


def test_without_torch_only_trained_scorers_are_refused(corpus, tmp_path):
    program = (
        "import sys; sys.modules.update(torch=None, safetensors=None, transformers=None);"
        "from rulekit.cli.main import run; data, out = sys.argv[1:];"
        "print(run(['eval', 'fuzzy', data, '-j1']), run(['test', 'attention']),"
        " run(['train', data, '-o', out]), run(['eval', 'attention', data, '-j1']))"
    )
    line = [sys.executable, "-c", program, corpus(10), tmp_path / "model"]
    done = subprocess.run(line, capture_output=True, text=True, check=True)
    assert [status == "0" for status in done.stdout.split()[-4:]] == [True, True, False, False]
    assert done.stderr.count('pip install ".[neural]"') == 2


def test_it_tracks_woz(cli, real_data):
    data = next(real_data.unpacked("woz").rglob("woz_validate_en.json"))
    assert json.loads(cli("eval", "fuzzy", data, "--json").stdout)["goal"]["accuracy"] > 0.73
