"""Each English phrase gives the acts that it should. The sentences are model-labelled."""

from functools import cache
from pathlib import Path

import attrs
import pytest

import rulekit
from rulekit.model import trace
from rulekit.model.act import spell_acts

FOLDER = Path(__file__).with_name("english")


def cases():
    """The lines `SYSTEM'S ACTS > words => ACTS` of each list, with its ontology."""
    for path in sorted(FOLDER.glob("*.txt")):
        for line in path.read_text("utf-8").split("\n"):
            if line and not line.startswith("#"):
                said, acts = line.split(" => ")
                system, _, words = said.rpartition(" > ")
                yield pytest.param(path.stem, system, words, acts, id=f"{path.stem}: {said}")


@cache
def reader_of(name):
    return rulekit.load("languages/english", FOLDER / f"{name}.yaml")


@cache
def read(name, system, words):
    """The likeliest acts, and the phrases that were chosen."""
    turn = rulekit.parse_turn(f"system: {system or 'nothing'} user: nothing")
    turn = attrs.evolve(turn, words=words, context={"now": "2027-03-04T10:00"})
    tracker, events = reader_of(name), []
    tracker.step(tracker.start(), turn, events.append)
    heard = max((e for e in events if isinstance(e, trace.UserHeard)), key=lambda e: e.probability)
    (found,) = (event for event in events if isinstance(event, trace.WordsRead))
    return heard.acts, [stretch.phrase for stretch in found.stretches]


@pytest.mark.parametrize(("name", "system", "words", "acts"), list(cases()))
def test_the_likeliest_acts(name, system, words, acts):
    found, phrases = read(name, system, words)
    expected = rulekit.parse_turn(f"system: {acts} user: nothing").system
    assert spell_acts(found) == spell_acts(expected), phrases


def test_every_phrase_is_tried():
    chosen = {phrase for case in cases() for phrase in read(*case.values[:3])[1]}
    assert [p.name for p in reader_of("pizza").program.phrases if p.name not in chosen] == []
