"""The tests and properties in yarbus.rules catch every single edit that changes its meaning."""

from collections import Counter

import attrs
import pytest
from hypothesis import given, settings

from rulekit.diagnostics import RulekitError
from rulekit.language import syntax
from rulekit.language.parser import parse
from rulekit.language.printer import show
from rulekit.language.program import Source
from rulekit.testing import dialogs
from rulekit.testing.runner import run_test
from rulekit.testing.under_test import load_under_test
from rulekit.testing.verify import verify
from rulekit.tracker.sources import load_program
from rulekit.tracker.tracker import Tracker
from tests.properties.compare import assert_same, plain
from tests.trackers.mutants import mutants

ORIGINAL = load_under_test("yarbus")

EQUIVALENT = {
    "track goal: drop on rivals: split evenly": "it spells out the default",
    "track goal: drop on contradiction: split evenly": "it spells out the default",
    "track goal: drop update": "it spells out the default",
    "track method → on contradiction: support wins": "no rule opposes a method",
    "track method → on contradiction: opposition wins": "no rule opposes a method",
    "track requested → on rivals: ignore": "the members of a set are no rivals",
    "track requested: rule answered: when system says inform($slot = _) and $slot in requestable"
    ": drop $slot in requestable": "it only spares a notice",
    "swap rewrite repeat and rewrite this": "the system's rewrites run first wherever they stand",
}


@pytest.fixture(scope="module")
def edited():
    tree = parse(ORIGINAL.program.sources[0].text, "yarbus.rules")
    rules = (s for s in tree.statements if not isinstance(s, syntax.Test | syntax.Property))
    return mutants(attrs.evolve(tree, statements=tuple(rules)))


def load(tree):
    """The mutant as its text reads, with the original's tests and properties."""
    program = load_program(Source(name="mutant.rules", text=show(tree)))
    claims = {"tests": ORIGINAL.program.tests, "properties": ORIGINAL.program.properties}
    return Tracker(attrs.evolve(program, **claims), ORIGINAL.ontology)


def fate(tree):
    try:
        tracker = load(tree)
    except RulekitError:
        return "refused"
    if any(run_test(tracker, test).failures for test in tracker.program.tests):
        return "fails a test"
    if any(result.failures for result in verify(tracker, examples=10)):
        return "fails a property"
    return "survives"


def test_every_kind_of_edit_is_made(edited):
    assert {
        "track goal: rule deny: oppose $slot = $value → support $slot = $value",
        "track goal: drop rule inform",
        "track goal: on rivals: split evenly → on rivals: ignore",
        "track goal → track goal separately over informable",
        "track goal: update: swap if supported $new then become $new"
        " and if current opposed then forget",
        "track goal: rule negate: when system says expl-conf($slot = $value)"
        " and user says negate(): drop user says negate()",
        "rescale scores → keep scores",
    } <= edited.keys()


def test_only_the_equivalent_mutants_survive(edited):
    fates = {title: fate(tree) for title, tree in edited.items()}
    assert {title for title in fates if fates[title] == "survives"} == EQUIVALENT.keys()
    # docs/testing.md gives these counts.
    assert Counter(fates.values()) == {"refused": 91, "fails a test": 255, "survives": 8}


def test_the_equivalent_mutants_believe_what_the_original_does(edited):
    others = [load(edited[title]) for title in EQUIVALENT]

    @settings(max_examples=40)
    @given(dialogs(ORIGINAL))
    def agree(dialog):
        *_, expected = ORIGINAL.track(dialog)
        for other in others:
            *_, actual = other.track(dialog)
            assert_same(plain(actual), plain(expected))

    agree()
