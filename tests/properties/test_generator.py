"""The generated scenarios are rich enough for the properties to mean something."""

import math
import re
from collections import Counter
from itertools import chain
from random import Random
from unittest.mock import patch

import attrs
import pytest

from rulekit import limits
from rulekit.diagnostics import RulekitError
from rulekit.engine import goals, likeliest, links
from rulekit.language import resolved, syntax
from rulekit.language.parser import parse
from rulekit.model import trace
from tests.naive import conditions, expressions, hearing, model, values
from tests.naive.worlds import World
from tests.properties.compare import assert_same, compare_with_model, plain, tracker_of
from tests.properties.generate import make_linked_scenario, make_scenario, make_typed_scenario
from tests.properties.rule_files import READER, Dice


@pytest.fixture(scope="module")
def sample():
    made = [make_scenario(Dice(Random(seed).randrange)) for seed in range(150)]
    return [(scenario, tracker_of(scenario)) for scenario in made]


@pytest.fixture(scope="module")
def linked():
    made = [make_linked_scenario(Dice(Random(seed).randrange)) for seed in range(120)]
    return [(scenario, tracker_of(scenario)) for scenario in made]


@pytest.fixture(scope="module")
def typed():
    made = [make_typed_scenario(Dice(Random(seed).randrange)) for seed in range(60)]
    return [(scenario, tracker_of(scenario)) for scenario in made]


def test_every_construct_is_written(sample, typed):
    texts = [f"language 1 tracker t {READER}", *(scenario.rules for scenario, _ in sample + typed)]
    written = {type(node) for text in texts for node in parse(text, "made-up.rules").walk()}
    nodes = {kind.__name__ for kind in syntax.Node.__subclasses__()} - {"Lowered", "ListName"}
    assert {kind.__name__ for kind in written} == nodes


def test_rules_of_every_shape_fire(sample, typed):
    rules, fired = 0, []
    for scenario, tracker in sample + typed:
        events = []
        try:
            list(tracker.track(scenario.turns, events.append))
        except RulekitError:
            continue
        names = {event.rule for event in events if isinstance(event, trace.Fired | trace.RuledOut)}
        fired += [tracker.program.switches[name] for name in names]
        rules += sum(len(track.rules) for track in tracker.program.tracks.values())
    assert len(fired) > rules / 4
    shapes = Counter(type(node) for rule in fired for node in rule.walk())
    shapes.update(rule.conclusion.effect for rule in fired)
    shapes.update("afterwards" for rule in fired if rule.afterwards)
    in_updates = {*resolved.UpdateTest.__args__}
    wanted = {*resolved.Condition.__args__, *trace.Effect.__args__, "afterwards"} - in_updates
    assert {shape: shapes[shape] for shape in wanted if shapes[shape] < 5} == {}


def test_few_are_too_large_for_the_model(sample, typed):
    assert all(compare_with_model(tracker, scenario.turns) for scenario, tracker in typed)
    compared = [compare_with_model(tracker, scenario.turns) for scenario, tracker in sample]
    assert compared.count(False) < len(sample) / 20


def test_the_searches_and_links_are_reached_and_equal_the_model(linked, monkeypatch):
    """The model can only list few goals, so here the engine searches even among few."""
    monkeypatch.setattr(goals, "_FEW", 0)
    with (
        patch.object(goals, "_weed", wraps=goals._weed) as weed,
        patch.object(likeliest, "likeliest", wraps=likeliest.likeliest) as search,
        patch.object(links, "check_worlds", wraps=links.check_worlds) as link,
    ):
        compared = [compare_with_model(tracker, scenario.turns) for scenario, tracker in linked]
    assert compared.count(False) < len(linked) / 20
    assert min(weed.call_count, search.call_count, link.call_count) >= 5


@pytest.mark.parametrize(("limit", "size"), [("LINKED_GOALS", 1), ("LINKED_CELLS", 0)])
def test_slots_keep_their_exact_probabilities_where_goals_are_too_many_to_list(
    linked, monkeypatch, limit, size
):
    def alone(state):
        return {"goal": state.marginals()}

    for scenario, _ in linked:
        if "each factor" in scenario.rules:
            rules = re.sub(r"below [\d.]+", "below 1e-11", scenario.rules)
            tracker = tracker_of(scenario._replace(rules=rules))
            *_, before, after = tracker.track(scenario.turns)
            with monkeypatch.context() as patched:
                patched.setattr(limits, limit, size)
                assert_same(alone(tracker.step(before, scenario.turns[-1])), alone(after))


def test_conflicts_are_those_of_the_model(linked):
    found = 0
    for scenario, tracker in linked:
        naive, before = model.Model(tracker.program, tracker.ontology), tracker.start()
        for turn, after in zip(scenario.turns, tracker.track(scenario.turns), strict=True):
            goal = {slot: after.best().get(slot) for slot in after.belief().layout.positions}
            update = model.Update(naive, "goal", {"had": plain(before)}, turn)
            expected = update.conflicts(hearing.hear(naive, turn, before.system)[1], goal)
            assert {n.rule for n in after.notices if n.code == "conflict"} == expected
            found, before = found + len(expected), after
    assert found > 20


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
    "no factors": (model, "factors", lambda goals, columns: [columns]),
    "links are never given up": (model, "too_spread", lambda *_: False),
    "nothing is ruled out": (model, "ruled_out", lambda paths: paths),
    "no hypothesis keeps its score": (
        model,
        "ruled_out",
        lambda paths: model.rescaled(
            model.rescaled(paths, "rule out within the hypothesis"), "rule out"
        ),
    ),
    "every goal fits": (conditions, "_fits", lambda *_: True),
    "typed values have no order": (values, "holds", lambda *_: False),
    "nothing is computed": (expressions, "computed", lambda *_: math.nan),
    "no scorer is heard": (model.Update, "read_scorer", lambda *_: {}),
    "no track is read": (model.Update, "read_track", lambda *_: {}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_in_the_model_shows(sample, linked, typed, monkeypatch, fault):
    monkeypatch.setattr(*FAULTS[fault])
    with pytest.raises(AssertionError):
        for scenario, tracker in chain(*zip(linked, typed, sample, strict=False), linked, sample):
            compare_with_model(tracker, scenario.turns)
