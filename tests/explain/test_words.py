"""Explanations of turns that a reader gave their acts."""

import json

import pytest

from rulekit import Turn, Utterance
from rulekit.explain import explain, why_not
from tests.explain.small import tracker, turns, yarbus

READER = (
    'use "yarbus"',
    "reader plain = phrases()",
    'phrase wanted: for "$value please" then means inform($slot = $value) with chance 0.9',
    'phrase aside: for "my friend likes $value" then means nothing',
    'phrase yes: for "yes|{hearty}" then means affirm()',
    'optional phrase spicy: for "something hot" then means inform(food = thai)',
    'optional wording hearty: "by all means"',
)


def said(*texts):
    return [Turn(words=text) for text in texts]


@pytest.fixture(scope="module")
def reader():
    return tracker(*READER)


def test_each_stretch_has_its_phrase_and_the_rest_is_unexplained(reader):
    result = explain(reader, said("north please, erm", "Thai please, cheap please, ta"))
    assert str(result).split("\n\n")[0].split("\n") == [
        'turn 0: nothing explains "erm"',
        'turn 1: "Thai please, cheap please, ta"',
        '  "Thai please" means inform(food = thai) at 0.9, by phrase wanted (my.rules:5)',
        '  "cheap please" means inform(pricerange = cheap) at 0.9, by phrase wanted (my.rules:5)',
        '  nothing explains "ta"',
    ]
    words = {one.slot: [w.words for w in one.parts[0].words] for one in result.values}
    assert (words["area"], words["food"]) == (["north please"], ["Thai please"])


def test_a_confirmed_value_comes_from_the_yes(reader):
    dialog = turns('system: expl-conf(food = thai)\nuser: "yes, north please"')
    (food,) = (one for one in explain(reader, dialog).values if one.slot == "food")
    assert [str(w) for w in food.parts[0].words] == [
        '"yes" means affirm(), by phrase yes (my.rules:7)'
    ]


def test_json_has_every_guess_likeliest_first(reader):
    guesses = [Utterance("tie please", 0.3), Utterance("oh thai please", 0.7)]
    data = explain(reader, [Turn(words=guesses)]).as_data()
    assert json.loads(json.dumps(data)) == data
    first, second = data["words"]
    assert (first["score"], first["unexplained"], second["stretches"]) == (0.7, ["oh"], [])
    assert first["stretches"] == [
        {
            "words": "thai please",
            "start": 3,
            "end": 14,
            "phrase": {"text": "wanted", "file": "my.rules", "line": 5},
            "meanings": [{"acts": "inform(food = thai)", "probability": pytest.approx(0.9)}],
        }
    ]


def test_json_has_no_empty_key_for_what_a_tracker_of_acts_lacks():
    data = explain(yarbus(), turns("user: inform(food = thai)")).as_data()
    assert list(data) == ["format", "version", "turn", "values"]
    assert not {"words", "facts", "expiry", "ruled_out"} & data["values"][0]["parts"][0].keys()


@pytest.mark.parametrize(
    ("text", "kind", "shown"),
    [
        ("siamese cooking", "unrecognised", 'turn 0: nothing explains "siamese cooking"'),
        ("Thai", "unexplained", '"Thai" can name it, but no phrase explains those words'),
        ("my friend likes thai", "taken", "but phrase aside (my.rules:6) took those words"),
        ("something hot", "disabled", '"something hot" means inform(food = thai), by phrase spicy'),
    ],
)
def test_why_words_gave_no_value(reader, text, kind, shown):
    (reason,) = why_not(reader, said(text), "food", "thai").reasons
    assert reason.kind == kind
    assert shown in str(reason)


def test_a_reader_or_a_wording_that_is_off(reader):
    off = why_not(tracker(*READER, disable=["plain"]), said("thai please"), "food", "thai")
    assert off.reasons[0].message.startswith("reader plain (my.rules:4) is off")
    dialog = turns('system: expl-conf(food = thai)\nuser: "by all means"')
    first = why_not(reader, dialog, "food", "thai").reasons[0]
    assert first.message.startswith("wording hearty (my.rules:9) is off")


def test_a_tracker_of_acts_says_that_it_reads_no_words():
    (reason,) = why_not(yarbus(), said("thai"), "food", "thai").reasons
    assert reason.message == "the user gave only words, and this tracker reads acts"
