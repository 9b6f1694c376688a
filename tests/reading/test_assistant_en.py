"""`assistant-en` tracks from words, and `assistant` goes on ignoring them."""

import json
from pathlib import Path

import pytest

import rulekit

CASES = Path(__file__).with_name("cases")


@pytest.mark.parametrize("name", ["clinic-words", "odd-words"])
def test_the_cases_pass(cli, name):
    result = cli("test", CASES / f"{name}.rules")
    assert result.status == 0, result.stdout + result.stderr


def test_assistant_ignores_words():
    tracker = rulekit.load("assistant", "restaurants")
    assert not tracker.reads_words
    assert tracker.step(tracker.start(), rulekit.Turn(words="thai food")).best() == {}


def test_a_phrases_chance_is_fitted(cli, tmp_path):
    (rules := tmp_path / "bot.rules").write_text(
        'language 1\ntracker bot\nuse "assistant-en"\nontology "restaurants"\n'
        "parameter hunch = 0.1 between 0 and 1\n"
        'phrase curry:\n  for "curry"\n  then means inform(food = thai) with chance hunch\n'
    )
    turns = [
        {"words": "a curry", "label": {"goal": {"food": "thai"} if n else {}}} for n in range(4)
    ]
    lines = (json.dumps({"id": str(n), "turns": [turn]}) for n, turn in enumerate(turns))
    (data := tmp_path / "dialogs.jsonl").write_text("\n".join(lines))
    result = cli(
        "fit", rules, data, "--only", "hunch", "--min-dialogs", 1, "-o", tmp_path / "fitted.rules"
    )
    assert result.status == 0, result.stderr
    assert rulekit.load(tmp_path / "fitted.rules").parameters["hunch"] == pytest.approx(
        0.75, abs=0.1
    )


def test_woz_from_words(cli, real_data):
    data = next(real_data.unpacked("woz").rglob("woz_validate_en.json"))
    result = cli("eval", "assistant-en", data, "--input", "words", "--json")
    assert json.loads(result.stdout)["goal"]["accuracy"] >= 0.86
