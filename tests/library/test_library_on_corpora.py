"""The bundled trackers on real ontologies and dialogs."""

import importlib
import re
from itertools import islice
from pathlib import Path
from statistics import fmean

import pytest

import rulekit
from rulekit import Act, Hypothesis, Turn
from rulekit.evaluation.protocols import protocol_of
from rulekit.formats.corpora.opening import open_corpus
from rulekit.formats.ontologies.opening import read_ontology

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
