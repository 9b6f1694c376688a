"""An experiment that was written for a release still runs, and its results still open."""

import json
from pathlib import Path

HERE = Path(__file__).parent


def test_version_1_of_the_file(cli):
    studies = json.loads(cli("experiment", HERE / "experiment-1.yaml", "--json").stdout)["studies"]
    runs = [run for study in studies for run in study["runs"]]
    assert [(run["name"], run["tracks"]["goal"]["mistakes"]) for run in runs] == [
        ("focus", 1),
        ("mine floor=0", 0),
        ("mine floor=0 without deny", 1),
        ("yarbus", 0),
        ("yarbus without inform", 1),
    ]


def test_version_1_of_the_results(cli):
    result = cli("experiment", HERE / "results-1.json")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert any("without deny 0.5000 [0.500, 0.500] -0.5000" in line for line in lines)
    assert "only 1 food unknown unknown thai deny" in lines


def test_results_of_a_later_version_are_refused(cli, tmp_path):
    later = {**json.loads((HERE / "results-1.json").read_text()), "version": 2}
    (tmp_path / "later.json").write_text(json.dumps(later))
    assert "version 2 of 'rulekit-results'" in cli("experiment", tmp_path / "later.json").stderr
