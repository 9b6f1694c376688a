"""The files that results are saved in."""

import csv
import json

import pytest

from tests.evaluation.made_up import write

NAMES = ["=1+1", "@SUM(A1)", "+1", "-1", "<script>|$x$"]


@pytest.fixture
def plan(noisy, tmp_path):
    named = [{"rules": "top-hyp", "name": name} for name in NAMES]
    studies = [
        {"title": "=2+2", "trackers": [*named, {"rules": "yarbus", "disable": "inform"}]},
        {"title": "../Size", "trackers": {"rules": "yarbus", "grid": {"floor": [0, 0.45]}}},
    ]
    data = {"path": str(noisy), "name": "=A1"}
    return write(tmp_path / "plan.yaml", {"data": data, "studies": studies})


def test_a_folder_gets_every_format_and_the_plots(cli, plan, tmp_path):
    pytest.importorskip("matplotlib", reason="this needs the 'plot' extra")
    notes = write(tmp_path / "out" / "notes.txt", "kept")
    result = cli("experiment", plan, "-o", notes.parent, "--json")
    assert (result.status, notes.read_text()) == (0, "kept")
    assert (notes.parent / "results.json").read_text() == result.stdout
    assert sorted(file.name for file in notes.parent.iterdir()) == [
        "2-2-a1-goal.png",
        "notes.txt",
        "results.csv",
        "results.json",
        "results.md",
        "size-a1-goal.png",
    ]
    assert all(plot.read_bytes().startswith(b"\x89PNG") for plot in notes.parent.glob("*.png"))


def test_without_matplotlib_the_rest_is_saved(cli, plan, tmp_path, monkeypatch):
    monkeypatch.setattr("rulekit.experiments.saving.find_spec", lambda _: None)
    result = cli("experiment", plan, "-o", tmp_path / "out")
    assert (result.status, len(list((tmp_path / "out").iterdir()))) == (0, 3)
    assert "needs the 'plot' extra" in result.stderr


def test_names_stay_text_and_figures_stay_numbers_in_a_spreadsheet(cli, plan, tmp_path):
    results = json.loads(cli("experiment", plan, "-o", tmp_path / "out.csv", "--json").stdout)
    with (tmp_path / "out.csv").open(newline="") as file:
        *named, deaf, _, pruned = (row for row in csv.DictReader(file) if row["track"] == "goal")
    assert [row["tracker"] for row in named] == [f"'{name}" for name in NAMES[:4]] + NAMES[4:]
    assert (named[0]["study"], named[0]["data"]) == ("'=2+2", "'=A1")
    changes = results["studies"][0]["runs"][-1]["tracks"]["goal"]["differences"]
    assert float(deaf["accuracy_change"]) == changes["accuracy"]["value"] < 0
    assert (pruned["set:floor"], pruned["rulekit"]) == ("0.45", results["rulekit"])
    assert pruned["fingerprint"] == results["data"][0]["fingerprints"]["dialogs"]


def test_names_stay_text_in_markdown(cli, plan, tmp_path):
    results = json.loads(cli("experiment", plan, "-o", tmp_path / "out.md", "--json").stdout)
    page = (tmp_path / "out.md").read_text()
    assert r"| \<script\>\|\$x\$ | 0." in page
    assert results["data"][0]["fingerprints"]["dialogs"] in page


def test_saved_results_are_shown_again(cli, plan, tmp_path):
    first = cli("experiment", plan, "-o", tmp_path / "out.json")
    assert cli("experiment", tmp_path / "out.json").stdout == first.stdout
    assert "only shown" in cli("experiment", tmp_path / "out.json", "--data", "x").stderr


def test_a_failed_run_leaves_the_old_results(cli, tmp_path):
    turn = "{user: ack(), label: {goal: {}}}"
    text = f"ontology: restaurants\ndialogs: [{{turns: [{turn}]}}, {{turns: [{{user: ack()}}]}}]"
    old = write(tmp_path / "out" / "results.json", "kept")
    result = cli("ablate", "yarbus", write(tmp_path / "calls.yaml", text), "-o", old.parent)
    assert (result.status, "dialog 2: error" in result.stderr) == (1, True)
    assert (list(old.parent.iterdir()), old.read_text()) == ([old], "kept")
