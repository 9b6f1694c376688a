"""Models that were stored in version 1 of the format open, and give what they gave then."""

from pathlib import Path

import pytest

import rulekit
from rulekit import Act, Turn, Utterance

pytest.importorskip("torch", reason="models need the 'neural' extra")

MODELS = Path(__file__).parent / "model-1"
TURN = Turn(
    system=[Act("request", {"food": None})],
    system_words="What food would you like?",
    words=[Utterance("i would like korean food in the east", 0.75), Utterance("corean food", 0.25)],
)


@pytest.mark.parametrize(
    ("rules", "figures"),
    [
        ("attention", {"probability": 0.53111, "entropy": 0.26322, "similarity": -0.77163}),
        ("attention-paper", {"probability": 1, "entropy": 1.81726, "similarity": 0.67555}),
    ],
)
def test_version_1_opens(rules, figures):
    ontology = rulekit.Ontology([rulekit.Slot("food", ["korean", "thai"])])
    scorer = rulekit.load(rules, ontology, scorers={"words": MODELS / rules}).scorers["words"]
    (pick,) = (pick for pick in scorer.suggest(TURN) if pick.value == "korean")
    assert {"probability": pick.probability, **pick.reports} == pytest.approx(figures, abs=1e-4)
