"""The readers on the published files."""

import pytest

from rulekit.formats.corpora.opening import open_corpus
from rulekit.formats.ontologies.opening import read_ontology
from rulekit.formats.ontologies.yaml_writing import ontology_text


def labels_of(corpus):
    return [label for dialog in corpus.dialogs() for label in dialog.labels]


def unknown_labels(corpus, labels):
    ontology = corpus.ontology
    pairs = {(slot, values[0]) for label in labels for slot, values in label.goal.items()}
    slots = {name: ontology.slots.get(ontology.slot_name(name)) for name, _ in pairs}
    return {
        (name, value) for name, value in pairs if slots[name] and not slots[name].resolve(value)
    }, {name for name, slot in slots.items() if not slot}


@pytest.mark.parametrize(
    ("dataset", "dialogs", "turns"), [("dstc2_dev", 506, 3934), ("dstc3_seed", 11, 109)]
)
def test_dstc(real_data, dataset, dialogs, turns):
    corpus = open_corpus(real_data.flist(dataset))
    labels = labels_of(corpus)
    assert (corpus.name, corpus.size, len(labels)) == (dataset, dialogs, turns)
    assert unknown_labels(corpus, labels) == (set(), set())


@pytest.mark.parametrize("language", ["en", "de", "it"])
def test_woz(real_data, language):
    corpus = open_corpus(real_data.unpacked("woz") / "woz" / f"woz_validate_{language}.json")
    labels = labels_of(corpus)
    assert (corpus.size, len(labels), len(corpus.ontology.slots)) == (200, 830, 3)
    assert unknown_labels(corpus, labels) == (set(), set())


def test_sgd(real_data):
    corpus = open_corpus(real_data.unpacked("sgd") / "sgd" / "dev")
    labels = labels_of(corpus)
    assert sum(len(label.domains) for label in labels) == 20_542
    assert unknown_labels(corpus, labels) == (set(), set())


@pytest.mark.parametrize(
    ("name", "dialogs", "turns"),
    [("multiwoz21_val.json.zip", 999, 7365), ("convlab_unified_sample.json", 10, 60)],
)
def test_multiwoz(real_data, name, dialogs, turns):
    corpus = open_corpus(real_data.corpora / name)
    labels = labels_of(corpus)
    assert (corpus.protocol, corpus.size, len(labels)) == ("multiwoz", dialogs, turns)
    assert unknown_labels(corpus, labels) == (set(), {"hospital.department"})


def test_large_ontologies_survive_our_own_format(real_data, tmp_path):
    dstc5 = read_ontology(real_data.corpora / "ontology_dstc5.json")
    assert (len(dstc5.domains), len(dstc5.slots)) == (5, 30)
    for ontology in dstc5, read_ontology(real_data.unpacked("sgd") / "sgd/dev/schema.json"):
        (tmp_path / "o.yaml").write_text(ontology_text(ontology), "utf-8")
        assert read_ontology(tmp_path / "o.yaml") == ontology
