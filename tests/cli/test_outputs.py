"""No command destroys what it reads, leaves a file half-written, or prints a control character."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from rulekit import RulekitError
from rulekit.cli.main import run
from rulekit.formats.plain.atomic import replacing_folder
from rulekit.formats.plain.files_read import noting_reads
from rulekit.formats.plain.text import read_bytes
from rulekit.tracker import scorers
from tests.evaluation import made_up

pytestmark = pytest.mark.skipif(os.name != "posix", reason="links, devices and limits")

FILES = {
    "bot.rules": 'language 1 tracker bot "" use "./base.rules" ontology "./bot.yaml"',
    "base.rules": """language 1 tracker base ""
        parameter trust = 0.9 between 0 and 1
        track goal jointly over informable
          rule r: when user says inform($s = $v) then support $s = $v with chance trust
        end""",
    "bot.yaml": "slots: {food: [thai, greek]}\ntables: {venues: ./venues.csv}",
    "venues.csv": "name,food\nwok,thai\n",
    "plan.yaml": "data: calls.jsonl\ntrackers: [./bot.rules]",
}
TRACKED = "bot.rules", "base.rules", "bot.yaml", "venues.csv", "calls.jsonl"
# Each command, the suffix of its output, and the files that it reads.
COMMANDS = [
    ("track bot.rules calls.jsonl --slu slu.jsonl -o", ".jsonl", (*TRACKED, "slu.jsonl")),
    ("eval bot.rules calls.jsonl --csv", ".csv", TRACKED),
    ("score beliefs.jsonl calls.jsonl --csv", ".csv", ("beliefs.jsonl", "bot.yaml")),
    ("ablate bot.rules calls.jsonl -o", ".csv", TRACKED),
    ("compare bot.rules yarbus calls.jsonl -o", ".md", TRACKED),
    ("experiment plan.yaml -o", ".json", (*TRACKED, "plan.yaml")),
    ("report bot.rules calls.jsonl -o", ".html", TRACKED),
    ("thresholds bot.rules calls.jsonl --precision 0.5 -o", ".yaml", TRACKED),
    ("fit bot.rules calls.jsonl --min-dialogs 1 -o", ".rules", TRACKED[1:]),
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    rules, calls = str(folder / "bot.rules"), str(folder / "calls.jsonl")
    assert not run(["simulate", str(folder / "bot.yaml"), "--dialogs", "5", "-o", calls])
    assert not run(["track", rules, calls, "-o", str(folder / "beliefs.jsonl")])
    shutil.copy(calls, folder / "slu.jsonl")
    return folder


@pytest.fixture
def project(original, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(original, tmp_path / "project"))


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def check_refused(cli, *arguments):
    before = contents()
    result = cli(*arguments)
    assert (result.status, "would write over it" in result.stderr) == (1, True), result
    assert contents() == before


@pytest.mark.parametrize(("command", "suffix", "read"), COMMANDS, ids=[c[0] for c in COMMANDS])
def test_no_output_replaces_what_the_command_reads(cli, project, command, suffix, read):
    for number, name in enumerate(read):
        (output := Path(f"{number}{suffix}")).symlink_to(name)
        check_refused(cli, *command.split(), output)
    (other := Path(f"other{suffix}")).write_text("old")
    assert cli(*command.split(), other).status == 0
    assert other.read_text() != "old"


def test_nor_a_file_that_simulate_reads(cli, project):
    Path("phrases.yaml").write_text("user: {inform: ['{value}, please']}")
    for number, name in enumerate(["bot.yaml", "venues.csv", "phrases.yaml"]):
        (output := Path(f"{number}.jsonl")).symlink_to(name)
        before = contents()
        result = cli("simulate", "bot.yaml", "--templates", "phrases.yaml", "-o", output)
        assert (result.status, "not written over" in result.stderr) == (1, True)
        assert contents() == before


def test_nor_under_another_spelling_of_its_path(cli, project):
    Path("here").symlink_to(".")
    os.link("bot.yaml", "twin.yaml")
    for spelling in "here/bot.yaml", "new/../bot.yaml", Path.cwd() / "bot.yaml", "twin.yaml":
        check_refused(cli, "report", "bot.rules", "calls.jsonl", "-o", spelling)


@pytest.mark.parametrize("jobs", [1, 2])
def test_nor_a_dialog_that_is_read_late_or_by_a_worker(cli, project, jobs):
    data = made_up.noisy(Path.cwd(), 4)
    *_, last = sorted(Path().rglob("log.json"))
    check_refused(cli, "track", "yarbus", data, "-o", last, "--jobs", jobs)


def test_nor_a_scorers_model(cli, project, monkeypatch):
    silent = SimpleNamespace(suggest=lambda turn: [])
    monkeypatch.setitem(scorers._registered, "attention", lambda setup: silent)
    Path("model").mkdir()
    Path("model/model.json").write_text("{}")
    command = "track attention calls.jsonl --scorer words=model -o model/model.json"
    check_refused(cli, *command.split())


def test_a_folder_of_results_is_refused_whole_but_may_be_drawn_again(cli, project, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert cli("experiment", "plan.yaml", "-o", "out").status == 0
    assert cli("experiment", "out/results.json", "-o", "out").status == 0
    Path("out/results.json").write_text("old")
    Path("out/results.md").unlink()
    Path("out/results.md").symlink_to("../base.rules")
    check_refused(cli, "experiment", "plan.yaml", "-o", "out")


def test_no_folder_is_replaced_that_holds_what_was_read(project, tmp_path):
    (archive := tmp_path / "corpus" / "archive").parent.mkdir()
    archive.write_text("kept")
    with noting_reads(), pytest.raises(RulekitError, match="would write over it"):
        read_bytes(archive, 9)
        with replacing_folder(archive.parent):
            pass
    assert archive.read_text() == "kept"


@pytest.mark.skipif(sys.platform != "linux", reason="there is no /dev/full")
def test_a_failed_write_names_the_file(cli, project):
    result = cli("report", "bot.rules", "calls.jsonl", "-o", "/dev/full")
    assert result.stderr.startswith("/dev/full: error: cannot write it: No space left")

    program = f"{sys.executable} -B -m rulekit"  # The limit would cut bytecode files short.
    before = contents()
    for line, name in (
        (f"ulimit -f 1; {program} track bot.rules calls.jsonl -o beliefs.jsonl", "beliefs.jsonl"),
        (f"{program} check bot.rules > /dev/full", "<stdout>"),
    ):
        done = subprocess.run(line, shell=True, capture_output=True, text=True)
        assert done.returncode == 1
        assert done.stderr.splitlines()[-1].startswith(f"{name}: error: cannot write it: ")
    assert contents() == before


@pytest.mark.parametrize(
    "command",
    [
        "explain bot.rules odd.yaml",
        "explain bot.rules odd.yaml --dialog other",
        "eval bot.rules odd.yaml",
        "compare bot.rules bot.rules odd.yaml",
        "data stats odd.yaml --ontology bot.yaml",
    ],
)
def test_control_characters_are_printed_as_escapes(cli, project, command):
    odd = "\x1b[2J\x9b\r\x07"
    turn = {"user": f"inform(food = {json.dumps(odd)})", "label": {"goal": {"food": odd}}}
    Path("odd.yaml").write_text(json.dumps({"dialogs": [{"id": odd, "turns": [turn]}]}))
    _, *streams = cli(*command.split())
    assert "\\u001b[2J\\u009b" in "".join(streams)
    assert not set("".join(streams)) & set("\x1b\x9b\r\x07")
