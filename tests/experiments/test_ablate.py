"""`rulekit ablate`."""

import csv

import pytest

from tests.evaluation.made_up import write

RULES = ["inform", "expl-conf", "impl-conf", "negate", "deny"]


def test_the_32_rule_sets_are_the_authors(cli, real_data, tmp_path):
    result = cli("ablate", "yarbus", real_data.flist("dstc2_dev"), "-o", tmp_path / "out.csv")
    assert result.status == 0, result.stderr
    with (tmp_path / "out.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["track"] == "goal"]
    ours = {tuple(row[f"rule:{rule}"] for rule in RULES): row for row in rows}
    with (real_data.reference / "ablation.dstc2_dev.csv").open() as file:
        theirs = {tuple(row[rule] for rule in RULES): row for row in csv.DictReader(file)}
    assert (len(rows), ours.keys()) == (32, theirs.keys())
    for switches, row in theirs.items():
        for figure, within in [("l2", 1e-6), ("accuracy", 0.001)]:
            assert float(ours[switches][figure]) == pytest.approx(float(row[figure]), abs=within)


def test_leave_one_out(as_json, noisy):
    results = as_json("ablate", "yarbus", noisy, "--leave-one-out", "--disable", "impl-conf")
    runs = results["studies"][0]["runs"]
    left_out = [[], ["inform"], ["expl-conf"], ["negate"], ["deny"]]
    assert [run["disabled"] for run in runs] == [sorted([*off, "impl-conf"]) for off in left_out]
    assert [run["baseline"] for run in runs] == [True, False, False, False, False]


def test_it_is_an_experiment(as_json, noisy, tmp_path):
    text = (
        f"title: Ablation of yarbus\ndata: '{noisy}'\ntrackers: {{rules: yarbus, toggle: [deny]}}"
    )
    plan = write(tmp_path / "plan.yaml", text)
    assert as_json("ablate", "yarbus", noisy, "--toggle", "deny") == as_json("experiment", plan)


def test_a_rule_that_hears_only_rewritten_acts_still_counts(as_json, tmp_path):
    """Variants share their work where a rule seems unable to fire."""
    rules = """language 1 tracker mine use "yarbus"
        rewrite sure: for user confirm($slot = $value) then replace with inform($slot = $value)"""
    turn = "{user: confirm(food = thai), label: {goal: {food: thai}}}"
    data = f"ontology: restaurants\ndialogs: [{{turns: [{turn}]}}]"
    files = write(tmp_path / "mine.rules", rules), write(tmp_path / "calls.yaml", data)
    runs = as_json("ablate", *files, "--toggle", "inform,sure")["studies"][0]["runs"]
    assert [run["tracks"]["goal"]["mistakes"] for run in runs] == [0, 1, 1, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--toggle", "denny"], "did you mean 'deny'?"),
        (["--toggle", "deny", "--disable", "deny"], "both toggled and disabled"),
    ],
)
def test_a_wrong_choice_of_rules(cli, noisy, options, message):
    result = cli("ablate", "yarbus", noisy, *options)
    assert (result.status, result.stdout, message in result.stderr) == (1, "", True)
