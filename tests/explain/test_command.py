"""`rulekit explain`."""

import json
from pathlib import Path

import pytest

DINNER = Path(__file__).parents[2] / "examples" / "dinner.yaml"


def test_a_turn_as_json(cli):
    result = cli("explain", "yarbus", DINNER, "--dialog", "greek", "--turn", 0, "--json")
    data = json.loads(result.stdout)
    assert (data["format"], data["dialog"], data["turn"]) == ("rulekit-explanation", "greek", 0)
    assert [(v["value"], v["probability"]) for v in data["values"][:2]] == [
        ("french", 0.6),
        ("greek", 0.4),
    ]


@pytest.mark.parametrize("question", ["food=french", ' food = "french"', "goal(food = french)"])
def test_why_not(cli, question):
    result = cli("explain", "yarbus", DINNER, "--dialog", "greek", "--why-not", question)
    assert "turn 1: 0.42 was forgotten by rule deny" in result.stdout


def test_the_only_dialog_needs_no_name(cli, tmp_path):
    data = tmp_path / "one.yaml"
    data.write_text(DINNER.read_text().partition("  - id: greek")[0])
    assert cli("explain", "yarbus", data).stdout.startswith("yarbus on dialog thai, after turn 3")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name one, as in: --dialog thai"),
        (["--dialog", "tai"], "did you mean 'thai'?"),
        (["--dialog", "thai", "--turn", 4], "its turns are 0 to 3"),
        (["--dialog", "thai", "--why-not", "food"], "write SLOT=VALUE"),
        (["--dialog", "thai", "--input", "gold"], "dialog thai, turn 0: error"),
    ],
)
def test_refusals(cli, arguments, message):
    result = cli("explain", "yarbus", DINNER, *arguments)
    assert (result.status, result.stdout) == (1, "")
    assert message in result.stderr
