"""pytest collects rule files, in a project that has only installed rulekit."""

import subprocess
import sys
from pathlib import Path

BODY = """\
test "right" user: inform(food = thai) expect goal(food = thai) at 1 end
test "wrong" user: inform(food = thai) expect goal(food = thai) at 0.5 end
property "true" for any $s = $v user: inform($s = $v) expect goal($s = $v) at 1 end
property "false" for any $s = $v user: deny($s = $v) expect goal($s = $v) at 1 end
property "empty" for any score $p where $p > 1 user: a() at $p expect goal unchanged end
"""


def pytest_says(*arguments):
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:cacheprovider", *arguments]
    return subprocess.run(command, capture_output=True, text=True).stdout


def test_a_named_file_gives_an_item_for_each_test_and_property(mine):
    output = pytest_says(mine(BODY))
    verdicts = {"right": "PASSED", "wrong": "FAILED", "true": "PASSED", "false": "FAILED"}
    for title, verdict in (*verdicts.items(), ("empty", "SKIPPED")):
        assert f"mine.rules::{title} {verdict}" in output
    assert "mine.rules:17:40: error: expected goal(food = thai) at 0.5, got 1" in output
    assert 'test "counterexample: false"' in output
    assert "Traceback" not in output and ".py:" not in output


def test_folders_are_searched_only_on_request(mine):
    mine(BODY)
    Path("udev.rules").write_text('KERNEL=="sda"', encoding="utf-8")
    assert "collected 0 items\n" in pytest_says()
    output = pytest_says("--rulekit")
    assert "collected 5 items / 1 error" in output
    assert "udev.rules:1:1: error:" in output
