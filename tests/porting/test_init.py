"""`rulekit init` writes a project that works as it is, for any ontology."""

import json
from pathlib import Path

import pytest

from rulekit.formats.ontologies.opening import read_ontology
from rulekit.scaffold import project
from rulekit.tracker.sources import find_ontology

EXAMPLES = Path(__file__).parents[2] / "examples"
PIZZA = EXAMPLES / "pizza" / "ontology.yaml"


@pytest.fixture(autouse=True)
def few_dialogs_in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(project, "_SIMULATED", 4)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def works(cli, passes):
    """Starts a project, and runs on it what its README says."""

    def check(ontology):
        assert cli("init", "bot", "--ontology", ontology).status == 0
        assert read_ontology("bot/ontology.yaml") == find_ontology(str(ontology))
        passes("bot/bot.rules", examples=3)
        for rules in ("yarbus", "assistant"):
            scores = json.loads(cli("eval", rules, "bot/dialogs.jsonl", "-j", 1, "--json").stdout)
            assert scores["simulated"]
            assert scores["goal"]["f1"] > 0.5

    return check


@pytest.mark.parametrize(
    ("archive", "path"),
    [
        ("dstc2_traindev", "scripts/config/ontology_dstc2.json"),
        ("dstc3_seed", "scripts/config/ontology_dstc3.json"),
        *(("woz", f"woz/ontology_dstc2_{language}.json") for language in ("en", "de", "it")),
        *(("sgd", f"sgd/{split}/schema.json") for split in ("train", "dev")),
        (None, "ontology_dstc5.json"),
    ],
)
def test_the_corporas_ontologies(works, real_data, archive, path):
    works((real_data.unpacked(archive) if archive else real_data.corpora) / path)


def test_the_ontology_of_multiwoz_and_convlabs_sample(works):
    works("multiwoz")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("typed.csv", 'when;code;end\n12:30;01223;no\nZürich;unknown;"a ""b"" {c}"\n'),
        ("tiny.yaml", "slots: {only: [one]}"),
        ("domain.yml", "version: '3.1'\nslots: {notes: {type: list}, name: {type: text}}"),
    ],
    ids=["spreadsheet", "one value", "open slots"],
)
def test_awkward_ontologies(works, name, text):
    Path(name).write_text(text, encoding="utf-8")
    works(name)


def test_a_slot_may_be_named_this_though_the_library_reserves_that(cli, passes):
    Path("o.yaml").write_text("slots: {this: [one, two]}")
    assert cli("init", "bot", "--ontology", "o.yaml").status == 0
    passes("bot/bot.rules", examples=3)


def test_the_experiment_runs_and_is_marked(cli):
    cli("init", "a/b", "--ontology", PIZZA)
    result = cli("experiment", "a/b/experiment.yaml", "-j", 1)
    assert "(4 simulated dialogs)" in result.stdout
    assert "bot without not-confirmed" in result.stdout


def test_nothing_is_written_over(cli):
    Path("README.md").write_text("mine")
    assert "already has README.md" in cli("init", ".", "--ontology", PIZZA).stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"README.md": "mine"}


def test_an_ontology_that_is_already_in_place_keeps_its_comments(cli):
    Path("ontology.yaml").write_bytes(PIZZA.read_bytes())
    assert cli("init", ".", "--ontology", "ontology.yaml").status == 0
    assert Path("ontology.yaml").read_bytes() == PIZZA.read_bytes()


def test_a_failure_half_way_leaves_nothing(cli, monkeypatch):
    def full_disk(path, *_):
        raise OSError(28, "No space left on device", str(path))

    monkeypatch.setattr(project, "write_dialogs", full_disk)
    assert "No space left" in cli("init", "a/b", "--ontology", PIZZA).stderr
    assert not list(Path().iterdir())


def test_a_fact_that_clashes_with_the_library_is_named(cli):
    Path("o.yaml").write_text("slots: {a: [x, y]}\nfacts: {carries: [a]}")
    assert "carries" in cli("init", "bot", "--ontology", "o.yaml").stderr
    assert not Path("bot").exists()
