"""A mapping and thresholds that were stored in version 1 of their formats open whole."""

from pathlib import Path

from rulekit.adapters import Adapter
from rulekit.decide import Thresholds
from tests.adapters.payloads import entity, guesses, parse

HERE = Path(__file__).parent


def test_version_1_of_the_mapping():
    found = entity("cuisine", "thai"), entity("place", "east", role="target"), entity("noise", "um")
    message = parse(*found, rule_out=0.5, ask_phone=0.3, chitchat=0.2)
    assert guesses(Adapter(HERE / "mapping-1.yaml").from_rasa(message)) == {
        "deny(area = east), deny(food = thai)": 0.5,
        "inform(area = east), inform(food = thai), request(phone)": 0.3,
        "nothing": 0.2,
    }


def test_version_1_of_the_thresholds():
    assert Thresholds.load(HERE / "thresholds-1.yaml") == Thresholds(
        accept=0.8926, choose=0.5, confirm=0.25, slots={"name": {"accept": 0.99}}
    )
