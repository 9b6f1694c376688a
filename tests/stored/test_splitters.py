"""A stored model goes on cutting text as it did when it was trained."""

from pathlib import Path

import pytest

import rulekit
from rulekit import Ontology, Slot, Turn

pytest.importorskip("torch", reason="models need the 'neural' extra")


def picks(rules, model, slot, words):
    name = "ear" if rules == "hybrid" else "words"
    tracker = rulekit.load(rules, Ontology([slot]), scorers={name: Path(__file__).parent / model})
    return {pick.value: pick for pick in tracker.scorers[name].suggest(Turn(words=words))}


@pytest.mark.parametrize(
    ("rules", "model", "figures"),
    [
        ("attention", "model-1/attention", {"probability": 0.41321}),
        ("attention-paper", "model-1/attention-paper", {"entropy": 2.27411}),
        ("hybrid", "ngram-1", {"probability": 0.88093}),
    ],
)
def test_version_1_cuts_at_every_mark(rules, model, figures):
    words = "i'd like korean2 food at 19:30, don't say thai+"
    pick = picks(rules, model, Slot("food", ["korean", "thai"]), words)["thai"]
    found = {"probability": pick.probability, **pick.reports}
    assert {name: found[name] for name in figures} == pytest.approx(figures, abs=1e-4)


def test_version_2_keeps_symbols():
    found = picks("hybrid", "ngram-2", Slot("course", ["C#", "C++"]), "teach me C#")
    assert found["C#"].probability == pytest.approx(0.98418, abs=1e-4)
