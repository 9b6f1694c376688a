"""The worked ports in examples/."""

import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
each_port = pytest.mark.parametrize("port", ["pizza", "travel", "praxis", "clinic"])


@each_port
def test_its_rules_pass(passes, port):
    passes(EXAMPLES / port / "bot.rules", examples=20)


@each_port
def test_it_tracks_its_dialogs(cli, port):
    result = cli("eval", EXAMPLES / port / "bot.rules", EXAMPLES / port / "dialogs.yaml", "--json")
    assert json.loads(result.stdout)["goal"]["accuracy"] == 1


def test_the_german_port_understands_the_german_templates(cli, tmp_path):
    port, calls = EXAMPLES / "praxis", tmp_path / "calls.jsonl"
    options = "--templates", port / "templates.yaml", "--dialogs", 30, "-o", calls
    assert cli("simulate", port / "ontology.csv", *options).status == 0
    assert "Sagten Sie" in calls.read_text(encoding="utf-8")
    result = cli("eval", port / "bot.rules", calls, "--input", "words", "-j", 1, "--json")
    assert json.loads(result.stdout)["goal"]["f1"] > 0.85
