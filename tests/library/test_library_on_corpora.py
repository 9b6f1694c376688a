"""The bundled trackers on real ontologies and dialogs."""

import importlib
import json
import re
import zipfile
from itertools import islice
from pathlib import Path
from statistics import fmean

import pytest

import rulekit
from rulekit import Act, Hypothesis, Turn
from rulekit.evaluation.protocols import protocol_of
from rulekit.formats.corpora.opening import open_corpus
from rulekit.formats.ontologies.opening import read_ontology
from rulekit.tracker.sources import find_ontology
from rulekit.tracker.tracker import build

ROOT = Path(__file__).parents[2]


@pytest.fixture
def benchmark_script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module("multi_domain")


@pytest.fixture(scope="module")
def multiwoz(real_data):
    return real_data.corpora / "multiwoz21_val.json.zip"


@pytest.fixture(scope="module")
def schemas(real_data):
    return {path.parent.name: path for path in real_data.unpacked("sgd").rglob("schema.json")}


@pytest.fixture(scope="module")
def ontologies(real_data, multiwoz, schemas):
    files = [real_data.corpora / "ontology_dstc5.json", *schemas.values()]
    for name in "dstc2_traindev", "dstc3_seed":
        files += real_data.unpacked(name).glob("scripts/config/ontology*.json")
    files += real_data.unpacked("woz").rglob("ontology*.json")
    dialogs = multiwoz, real_data.corpora / "convlab_unified_sample.json"
    found = [*map(read_ontology, files), *(open_corpus(path).ontology for path in dialogs)]
    assert len(found) >= 10
    return found


@pytest.mark.filterwarnings("ignore::rulekit.RulekitWarning")
@pytest.mark.parametrize("rules", ["yarbus", "assistant"])
def test_it_runs_unchanged_on_every_ontology(ontologies, rules):
    for ontology in ontologies:
        tracker = rulekit.load(rules, ontology)
        for slot in islice(ontology.slots.values(), 0, None, 1 + len(ontology.slots) // 12):
            value = next(iter(slot.values), "anything")
            pair = {slot.name: value}
            guess = Turn(user=[Hypothesis([Act("inform", pair)], 0.6), Hypothesis([], 0.4)])
            no, yes = (
                Turn(system=[Act("expl-conf", pair)], user=[Hypothesis([Act(answer)])])
                for answer in ("negate", "affirm")
            )
            held = [state.probability(pair) for state in tracker.track([guess, no, yes])]
            assert held == pytest.approx([0.6, 0, 1]), slot.name


def test_sgd_names_no_service_or_slot_of_the_corpus(schemas):
    files = (
        ROOT / "rules" / "sgd.rules",
        ROOT / "rulekit" / "formats" / "ontologies" / "slot_kinds.yaml",
    )
    words = {word for file in files for word in re.findall(r"\w+", file.read_text())}
    for schema in schemas.values():
        ontology = read_ontology(schema)
        compounds = {slot.partition(".")[2] for slot in ontology.slots if "_" in slot}
        assert not words & {*ontology.domains, *(name for name in compounds if "_" in name)}


def test_sgd_on_dialogs_that_span_services(schemas):
    scored_items = []
    for number in 9, 13, 16, 19:
        corpus = open_corpus(schemas["dev"].with_name(f"dialogues_{number:03}.json"))
        tracker = rulekit.load("sgd", corpus.ontology)
        protocol = protocol_of(corpus, tracker.ontology)
        for dialog in islice(corpus.dialogs(words=False), 0, None, 6):
            scored_items += protocol.judge(dialog, list(tracker.track(dialog.turns)))
    goals = [scored_item for scored_item in scored_items if scored_item.track == "goal"]
    assert fmean(v.right for v in goals) >= 0.97
    assert fmean(v.right for v in goals if "services not in train" in v.groups) >= 0.97
    assert all(v.right for v in scored_items if v.track == "requested")


def test_multiwoz_cross_validated(benchmark_script, multiwoz):
    scored_items = benchmark_script.cross_validated(multiwoz, "multiwoz")
    assert len(scored_items) == 7365
    assert fmean(scored_item.right for scored_item in scored_items) >= 0.59


def test_the_bundled_spellings_are_those_that_the_benchmark_learns(benchmark_script, multiwoz):
    corpus = open_corpus(multiwoz)
    bundled = corpus.ontology
    assert benchmark_script.learned(bundled, corpus.dialogs()).slots == bundled.slots
    assert not any(slot.values for slot in benchmark_script.learned(bundled, []).slots.values())


def test_multiwoz_en_reads_the_words_and_nothing_else_of_the_user(cli, multiwoz, tmp_path):
    with zipfile.ZipFile(multiwoz) as archive:
        dialogs = dict(islice(json.loads(archive.read(archive.namelist()[0])).items(), 12))
    (whole := tmp_path / "whole.json").write_text(json.dumps(dialogs))
    for dialog in dialogs.values():
        del dialog["goal"]
        for turn in dialog["log"][::2]:
            turn.update(dialog_act={}, span_info=[])
        for turn in dialog["log"]:
            turn["metadata"] = {}
    (bare := tmp_path / "bare.json").write_text(json.dumps(dialogs))
    for data in whole, bare:
        cli("track", "multiwoz-en", data, "--input", "words", "-o", data.with_suffix(".jsonl"))
    from_whole, from_bare = (data.with_suffix(".jsonl").read_text() for data in (whole, bare))
    assert "hotel.stars" in from_whole
    assert from_whole.splitlines()[1:] == from_bare.splitlines()[1:]
    scores = cli("eval", "multiwoz-en", whole, "--input", "words", "--json")
    assert json.loads(scores.stdout)["goal"]["accuracy"] >= 0.45


def test_a_variant_of_the_corpus_ontology_wins_and_no_other_line_does():
    standing_in, other = find_ontology("multiwoz"), find_ontology("restaurants")
    assert build("multiwoz-en", data_ontology=standing_in).ontology == find_ontology("multiwoz-en")
    assert build("assistant-en", data_ontology=standing_in).ontology == standing_in
    assert build("multiwoz-en", "multiwoz", data_ontology=standing_in).ontology == standing_in
    assert build("multiwoz-en", data_ontology=other).ontology == other


def test_multiwoz_en_gives_each_slot_values_or_a_type():
    english, released = find_ontology("multiwoz-en"), find_ontology("multiwoz")
    assert english.slots.keys() == released.slots.keys()
    assert all(slot.values or slot.value_type for slot in english.slots.values())
    venues = {v for name, slot in english.slots.items() if ".name" in name for v in slot.values}
    assert venues == {name for name, _ in english.facts["located"]}
    assert venues <= set(english.slots["taxi.destination"].values)


@pytest.mark.parametrize(("said", "name"), [("The Cotto", "cotto"), ("Gandhi", "the gandhi")])
def test_the_system_may_add_or_drop_a_venues_article(said, name):
    turn = Turn(system=[Act("recommend", {"restaurant.name": said})], words="Book it, please")
    (state,) = rulekit.load("multiwoz-en").track([turn])
    assert state.best()["restaurant.name"] == name
