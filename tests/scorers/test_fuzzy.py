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
