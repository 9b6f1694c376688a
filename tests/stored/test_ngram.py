"""An n-gram model that was stored in version 1 opens, and reads a turn as it did then."""

from pathlib import Path

import pytest

import rulekit
from rulekit import Act, Hypothesis, Turn, Utterance

pytest.importorskip("torch", reason="models need the 'neural' extra")


def test_version_1_opens():
    ontology = rulekit.Ontology([rulekit.Slot("food", ["korean", "thai"])])
    tracker = rulekit.load("hybrid", ontology, scorers={"ear": Path(__file__).parent / "ngram-1"})
    turn = Turn(
        system=[Act("request", {"food": None})],
        user=[Hypothesis([Act("inform", {"food": "korean"})], 0.6)],
        words=[
            Utterance("i would like korean food in the east", 0.5),
            Utterance("corean tie food", 0.25),
        ],
    )
    picks = {pick.value: pick.probability for pick in tracker.scorers["ear"].suggest(turn)}
    assert picks == pytest.approx({"korean": 0.71217, "thai": 0.0067}, abs=1e-4)
