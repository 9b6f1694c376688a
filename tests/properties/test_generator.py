"""The generated scenarios are rich enough for the properties to mean something."""

from collections import Counter
from random import Random

import attrs
import pytest

from rulekit.diagnostics import RulekitError
from rulekit.language import syntax
from rulekit.language.parser import parse
from rulekit.model import trace
from tests.naive import hearing, model
from tests.naive.worlds import World
from tests.properties.compare import compare_with_model, tracker_of
from tests.properties.generate import make_scenario
from tests.properties.rule_files import Dice


@pytest.fixture(scope="module")
def sample():
    made = [make_scenario(Dice(Random(seed).randrange)) for seed in range(150)]
    return [(scenario, tracker_of(scenario)) for scenario in made]


def test_every_construct_is_written(sample):
    written = {type(node) for s, _ in sample for node in parse(s.rules, "made-up.rules").walk()}
    nodes = {kind.__name__ for kind in syntax.Node.__subclasses__()}
    assert {kind.__name__ for kind in written} == nodes


def test_rules_of_every_shape_fire(sample):
    rules, fired = 0, []
    for scenario, tracker in sample:
        events = []
        try:
            list(tracker.track(scenario.turns, events.append))
        except RulekitError:
            continue
        names = {event.rule for event in events if isinstance(event, trace.Fired)}
        fired += [tracker.program.switches[name] for name in names]
        rules += sum(len(track.rules) for track in tracker.program.tracks.values())
    assert len(fired) > rules / 4
    shapes = Counter(type(node) for rule in fired for node in rule.walk())
    shapes.update(rule.conclusion.effect for rule in fired)
    shapes.update("afterwards" for rule in fired if rule.afterwards)
    in_updates = {syntax.Supported, syntax.CurrentIs, syntax.CurrentOpposed}
    wanted = {*syntax.Condition.__args__, *trace.Effect.__args__, "afterwards"} - in_updates
    assert {shape: shapes[shape] for shape in wanted if shapes[shape] < 5} == {}


def test_few_are_too_large_for_the_model(sample):
    compared = [compare_with_model(tracker, scenario.turns) for scenario, tracker in sample]
    assert compared.count(False) < len(sample) / 20


def with_policy(**policy):
    outcomes = model.outcomes
    return lambda track, *rest: outcomes(attrs.evolve(track, **policy), *rest)


FAULTS = {
    "rivals always split": (model, "outcomes", with_policy(rivals="split evenly")),
    "support always wins": (model, "outcomes", with_policy(contradiction="support wins")),
    "coins always land up": (World, "flip", lambda self, key, chance: chance > 0),
    "no rewrites": (hearing, "rewritten", lambda _, speaker, scene, __: getattr(scene, speaker)),
    "no afterwards pass": (model.Update, "second_evidence", lambda *_: {}),
    "no pruning": (model.Update, "pruned", lambda self, part, new: new),
    "no scorer is heard": (model.Update, "read_scorer", lambda *_: {}),
    "no track is read": (model.Update, "read_track", lambda *_: {}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_model_shows(sample, monkeypatch, fault):
    monkeypatch.setattr(*FAULTS[fault])
    with pytest.raises(AssertionError):
        for scenario, tracker in sample:
            compare_with_model(tracker, scenario.turns)
