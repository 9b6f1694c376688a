"""DSTC5's path from translations to scores, on a dialog written here over its real ontology."""

import json
import shutil

import pytest

import rulekit
from rulekit import Turn

DISHES = {"DISH": ["Laksa", "Satay"]}
SAID = [
    ("O", "OPENING", "hello, I hear that you like laksa", None),
    ("B", "FOOD", "you must try laksa at the airport", DISHES),
    ("I", "FOOD", "and some sattay", DISHES),
    ("B", "ATTRACTION", "is the night safari good?", {"PLACE": ["Night Safari"]}),
    ("O", "CLOSING", "bye", None),
]


@pytest.fixture
def tour(tmp_path, real_data):
    (config := tmp_path / "scripts/config").mkdir(parents=True)
    shutil.copy(real_data.corpora / "ontology_dstc5.json", config)
    files = {
        "log": [
            {"utter_index": n, "transcript": "嗯", "segment_info": {"topic": t, "target_bio": b}}
            for n, (b, t, _, _) in enumerate(SAID)
        ],
        "translations": [{"translated": [{"hyp": text}]} for _, _, text, _ in SAID],
        "label": [{"frame_label": frame} if frame else {} for *_, frame in SAID],
    }
    (folder := tmp_path / "data/001").mkdir(parents=True)
    for name, utterances in files.items():
        (folder / f"{name}.json").write_text(
            json.dumps({"session_id": 1, "utterances": utterances})
        )
    (flist := config / "dstc5_mine.flist").write_text("001")
    return flist


def schedules(cli, *arguments):
    return json.loads(cli("eval", *arguments, "--json").stdout)["goal"]["groups"]


def test_a_segment_gathers_the_values_of_its_topic(cli, tour):
    scores = schedules(cli, "dstc5", tour)
    assert (scores["schedule 1"]["accuracy"], scores["schedule 2"]["accuracy"]) == (2 / 3, 1)


def test_the_baseline_matches_any_stretch_of_letters(tour):
    ontology = tour.with_name("ontology_dstc5.json")
    turn = Turn(words="two Laksas2go", context={"topic": "FOOD", "segment": "B"})
    by_words = rulekit.load("dstc5", ontology)
    baseline = rulekit.load("dstc5", ontology, disable=["spelled"], enable=["baseline"])
    assert by_words.step(by_words.start(), turn).best() == {}
    assert "Laksa" in baseline.step(baseline.start(), turn).best()["FOOD.DISH"]


def test_a_model_learns_from_whole_segments(cli, tour, trained):
    models = trained(tour, "--for", "dstc5", "--epochs", 60, "--networks", 1)
    switches = "--disable", "spelled", "--enable", "attended", "--models", models
    assert schedules(cli, "dstc5", tour, *switches)["schedule 2"]["recall"] == 1
