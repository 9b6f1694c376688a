"""`rulekit check` and `rulekit fmt`."""

import json
import subprocess
import sys

import pytest

from tests.language.faults import HEAD, rule
from tests.language.samples import ROOT

UNTIDY = HEAD + "parameter  p=1"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.rules"


def test_check_passes_a_clean_file(cli):
    assert cli("check", "yarbus") == (0, "yarbus: ok\n", "")


def test_check_fails_on_errors_but_not_on_warnings(cli, path):
    path.write_text(HEAD + "parameter spare = 1\n" + rule("user says bye()", "forget fod"))
    assert cli("check", path)[:2] == (0, f"{path}: 1 warning\n")
    status, stdout, stderr = cli("check", path, "missing.rules", "--ontology", "restaurants")
    assert (status, stdout) == (1, "2 files: 2 errors, 1 warning\n")
    assert f"{path}:7:17: error: the ontology has no slot 'fod' [unknown-slot]\n" in stderr
    assert "there is no file 'missing.rules'" in stderr


@pytest.mark.parametrize("command", ["check", "fmt", "test"])
def test_a_folder_means_its_rule_files_but_not_hidden_ones(cli, tmp_path, command):
    refused = cli(command, tmp_path)
    assert refused.status == 1 and "this folder has no .rules file" in refused.stderr
    for name in ("deep/er/broken.rules", ".venv/hidden.rules"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(HEAD + "track", encoding="utf-8")
    result = cli(command, tmp_path)
    assert result.status == 1 and "broken.rules" in result.stderr and "hidden" not in result.stderr


def test_a_folder_does_not_hide_a_bundled_tracker(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "yarbus").mkdir()
    assert cli("check", "yarbus").status == 0


def test_check_for_programs(cli, path):
    path.write_text(HEAD + 'use "yarbus"\nset flor = 0')
    status, stdout, _ = cli("check", path, "--json")
    assert status == 1
    assert json.loads(stdout) == {
        "format": "rulekit-check",
        "version": 1,
        "diagnostics": [
            {
                "file": str(path),
                "line": 4,
                "column": 5,
                "severity": "error",
                "code": "unknown-parameter",
                "message": "there is no parameter 'flor'",
                "hint": "did you mean 'floor'?",
                "source": "set flor = 0",
            }
        ],
    }


def test_check_against_data(cli, path):
    path.write_text(HEAD + rule("user says infrom($slot = $value) and user says INFORM(fod)"))
    found = json.loads(cli("check", path, "--data", ROOT / "examples/dinner.yaml", "--json").stdout)
    assert [(row["code"], row["hint"]) for row in found["diagnostics"]] == [
        ("act-not-in-data", "did you mean 'inform'?"),
        ("unknown-slot", "did you mean 'food'?"),
    ]


def test_check_of_a_clean_file_imports_nothing_heavy():
    code = (
        "import sys; from rulekit.cli.main import run; run(['check', 'yarbus']);"
        "print({'rapidfuzz', 'rich', 'numpy', 'msgspec', 'rulekit.engine'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout == "yarbus: ok\nset()\n"


def test_fmt_rewrites_only_what_needs_it(cli, path):
    path.write_text(UNTIDY)
    assert cli("fmt", "--check", path).status == 1
    assert path.read_text() == UNTIDY
    assert cli("fmt", path.parent) == (0, f"{path}: formatted\n", "")
    assert path.read_text() == HEAD + "parameter p = 1\n"
    assert cli("fmt", path) == cli("fmt", "--check", path) == (0, "", "")


def test_fmt_leaves_a_broken_file_and_goes_on(cli, path):
    broken = path.with_name("broken.rules")
    broken.write_text(UNTIDY + " and")
    path.write_text(UNTIDY)
    status, stdout, stderr = cli("fmt", broken, path)
    assert (status, stdout) == (1, f"{path}: formatted\n")
    assert stderr.startswith(f"{broken}:3:16: error:")
    assert broken.read_text() == UNTIDY + " and"
