"""Every rule file that ships is clean, formatted, tested and verified."""

import json
from pathlib import Path

import pytest

import rulekit
from rulekit.testing.runner import run_test
from rulekit.testing.under_test import load_under_test
from rulekit.tracker.sources import bundled_names, load_program

ROOT = Path(__file__).parents[2]
FILES = sorted(
    path for folder in ("rules", "examples") for path in (ROOT / folder).rglob("*.rules")
)

TESTED_BY = {
    "assistant": "assistant",
    "acts": "library/edits",
    "tasks": "library/tasks",
    "multiwoz-en": "multiwoz-en",
}
"""Files with rules that random dialogs seldom fire, and the file whose tests must fire those."""

each_file = pytest.mark.parametrize("path", FILES, ids=lambda p: p.relative_to(ROOT).as_posix())

# A language has no track to test. tests/reading tries each of its phrases.
each_tracker = pytest.mark.parametrize(
    "path",
    [path for path in FILES if "languages" not in path.parts],
    ids=lambda p: p.relative_to(ROOT).as_posix(),
)


@each_file
def test_check_and_fmt_find_nothing(cli, path):
    checked = cli("check", path)
    assert (checked.status, checked.stderr) == (0, ""), checked.stderr
    assert cli("fmt", "--check", path).status == 0, f"run: rulekit fmt {path}"


@each_tracker
def test_its_tests_pass(cli, path):
    result = cli("test", path)
    assert result.status == 0, result.stdout + result.stderr


@each_tracker
def test_a_short_verify_passes(cli, path):
    result = cli("verify", path, "--examples", 8, "--json")
    assert result.stdout, result.stderr
    report = json.loads(result.stdout)
    if path.is_relative_to(ROOT / "rules"):  # An example's ontology leaves some used rules idle.
        program = load_program(path)
        own = {node.name for node in program.matchers if program.in_main_file(node)}
        idle = {name for name, turns in report["fired"].items() if name in own and not turns}
        if idle and path.stem in TESTED_BY:
            tests = load_under_test(TESTED_BY[path.stem])
            idle -= {name for test in tests.program.tests for name in run_test(tests, test).fired}
        assert not idle
    for found in report["properties"]:
        assert found["passed"], f"{found['failures']}\n{found['test']}"
        assert found["cases"], f"no case of {found['title']!r} was tried"


@pytest.mark.parametrize("name", bundled_names())
def test_a_tracker_has_tests_and_properties(name):
    program = load_program(name)
    assert program.tests
    assert program.properties


@pytest.mark.parametrize("name", ["yarbus", "focus", "top-hyp", "hwu", "hwu-original"])
def test_the_papers_trackers_have_three_tracks_and_test_every_rule(cli, name):
    assert {"goal", "method", "requested"} <= load_program(name).tracks.keys()
    assert json.loads(cli("test", name, "--json").stdout)["files"][0]["never_fired"] == []


@pytest.mark.parametrize("name", bundled_names())
def test_the_system_may_tell_what_nobody_can_request(name):
    tracker = rulekit.load(name, "restaurants")
    turn = rulekit.Turn(
        system=[rulekit.Act("inform", {"count": "4"})],
        user=[rulekit.Hypothesis([rulekit.Act("affirm")])],
        suggestions=dict.fromkeys(tracker.program.scorers, ()),
    )
    assert tracker.step(tracker.start(), turn).notices == ()
