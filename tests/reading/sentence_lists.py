"""Lists of sentences with the acts that a language's phrases should give them.

A language's folder has lists `NAME.txt`, each with its ontology `NAME.yaml`. A line of a list is
`SYSTEM'S ACTS > words => ACTS`, and may lack the system's part.
"""

import json
from functools import cache
from pathlib import Path

import attrs
import pytest

import rulekit
from rulekit.model import trace
from rulekit.model.act import spell_acts

HERE = Path(__file__).parent


def cases(language):
    for path in sorted((HERE / language).glob("*.txt")):
        for line in path.read_text("utf-8").split("\n"):
            if line and not line.startswith("#"):
                said, acts = line.split(" => ")
                system, _, words = said.rpartition(" > ")
                yield pytest.param(path.stem, system, words, acts, id=f"{path.stem}: {said}")


@cache
def reader_of(language, name):
    return rulekit.load(f"languages/{language}", HERE / language / f"{name}.yaml")


@cache
def read(language, name, system, words):
    """The likeliest acts, and the phrases that were chosen."""
    turn = rulekit.parse_turn(f"system: {system or 'nothing'} user: nothing")
    turn = attrs.evolve(turn, words=words, context={"now": "2027-03-04T10:00"})
    tracker, events = reader_of(language, name), []
    tracker.step(tracker.start(), turn, events.append)
    heard = max((e for e in events if isinstance(e, trace.UserHeard)), key=lambda e: e.probability)
    (found,) = (event for event in events if isinstance(event, trace.WordsRead))
    return heard.acts, [stretch.phrase for stretch in found.stretches]


def assert_likeliest_acts(language, name, system, words, acts):
    found, phrases = read(language, name, system, words)
    expected = rulekit.parse_turn(f"system: {acts} user: nothing").system
    assert spell_acts(found) == spell_acts(expected), phrases


def untried_phrases(language):
    lines = [case.values[:3] for case in cases(language)]
    chosen = {phrase for line in lines for phrase in read(language, *line)[1]}
    phrases = reader_of(language, lines[0][0]).program.phrases
    return [phrase.name for phrase in phrases if phrase.name not in chosen]


def woz_accuracy(cli, real_data, code):
    data = next(real_data.unpacked("woz").rglob(f"woz_validate_{code}.json"))
    result = cli("eval", f"assistant-{code}", data, "--input", "words", "--json")
    return json.loads(result.stdout)["goal"]["accuracy"]
