"""A formula on tensors gives the beliefs that the engine gives, and the same loss."""

import itertools
from functools import cache
from pathlib import Path

import attrs
import pytest
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from rulekit import RulekitError, Suggestion
from rulekit.evaluation import Feed
from rulekit.fitting.methods import methods_of
from rulekit.fitting.sample import read_sample
from rulekit.formats.corpora.corpus import Corpus
from rulekit.formats.corpora.opening import open_corpus
from rulekit.language.program import Source
from rulekit.language.resolved import TERMS
from rulekit.simulate.dialogs import simulate
from rulekit.tracker.sources import find_ontology
from rulekit.tracker.tracker import build

torch = pytest.importorskip("torch")
Descent = pytest.importorskip("rulekit.fitting.descent").Descent

pytestmark = pytest.mark.filterwarnings("ignore::rulekit.RulekitWarning")

RULES = """
language 1
tracker drawn
parameter a = 0.7 above 0
parameter b = 0.4 between 0 and 1
scorer words = given()
track goal separately over {slots}
  rule inform: when user says inform($slot = $value) then support $slot = $value
  rule deny: when user says deny($slot = $value) then oppose $slot = $value
  rule no: when system says expl-conf($slot = $value) and user says negate()
    then oppose $slot = $value
  rule asked: when system says request($slot) then note $slot
  rule put: when system says expl-conf($slot = $value) then note $slot = $value
  {update}
end
"""
RULED = "evidence(inform)", "evidence(asked)", "evidence(put)"
LEAVES = (*TERMS, *RULED, "words", "words.none", "a", "b", "0.3", "2")
SHAPES = (
    *(f"({{}} {sign} {{}})" for sign in "+++**-"),
    "({} / (1.5 + max({}, 0)))",
    "((0.1 + max({}, 0)) ^ min({}, 2))",
    "(sigmoid({}) * exp(-max({}, 0)))",
    "log(1 + max({}, {}, 0))",
    '(if $slot = "table.day" then {} else {})',
    "(if old > 0.37 and not support >= 0.113 then {} else {})",
)
expressions = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(str.format, st.sampled_from(SHAPES), inner, inner),
    max_leaves=7,
)
updates = st.one_of(
    st.builds("update by formula: a * support + {}".format, expressions),
    st.builds(
        "update by weights: a * support + {} unknown: 0.01 + rest where rest = {}".format,
        expressions,
        expressions,
    ),
)


def listed(dialogs, labels, words):
    return iter(dialogs)


@cache
def noisy():
    """Simulated dialogs, with a scorer that guesses what the parser heard a turn later."""
    ontology, dialogs = find_ontology("outings"), []
    for dialog in simulate(ontology, 3, error_rate=0.4, seed=2):
        turns = []
        for turn, later in itertools.pairwise(dialog.turns[:7]):
            acts = (act for guess in later.user for act in guess.acts if act.name == "inform")
            pairs = dict(sorted(pair for act in acts for pair in act.arguments))
            picks = [Suggestion(*pair, 0.6) for pair in pairs.items() if pair[0] in ontology.slots]
            turns.append(attrs.evolve(turn, suggestions={"words": tuple(picks)}))
        dialogs.append(attrs.evolve(dialog, turns=tuple(turns), labels=dialog.labels[: len(turns)]))
    return Corpus("noisy", Path("noisy"), "plain", ontology, dialogs, listed)


class Silent:
    def suggest(self, turn):
        return []


def recorded(text, corpus):
    tracker = build(Source(name="drawn.rules", text=text), data_ontology=corpus.ontology)
    tracker.scorers.made["words"] = Silent()
    sample = read_sample(tracker, corpus, Feed(), out_of_fold=False)
    return tracker, sample, Descent(tracker, sample, methods_of(tracker))


@settings(max_examples=40)
@given(updates)
@example("update by formula: a * support + old * (1 - support - rival-support - opposition) ^ b")
@example("update by weights: old + a * words + 0.01 unknown: old-unknown * words.none")
def test_tensors_and_plain_numbers_agree(update):
    slots = "table.food, table.day, table.people, taxi.to, pizza.size, pizza.toppings"
    try:
        tracker, sample, descent = recorded(RULES.format(slots=slots, update=update), noisy())
        states = [list(tracker.track(labelled.turns)) for labelled in sample.dialogs]
    except RulekitError as problem:
        assert [found.code for found in problem.diagnostics] == ["not-finite"]
        reject()
    numbers = {n: torch.tensor(v, dtype=torch.float64) for n, v in tracker.parameters.items()}
    compared = 0
    for (_, slot), replay in descent.replays.items():
        for turn, (rows, _) in enumerate(replay.beliefs(numbers)):
            found = iter(rows.tolist())
            for series in replay.series:
                if turn < len(series.terms):
                    own = list(itertools.islice(found, len(series.values) + 1))[:-1]
                    state = states[series.dialog][turn]
                    wanted = [state.probability({slot: value}) for value in series.values]
                    assert own == pytest.approx(wanted, abs=1e-9)
                    compared += len(own)
    assert compared > 50


def test_the_gradient_is_the_slope_of_the_loss_even_at_the_root_of_0():
    update = "update by weights: old * k + a * support + 0.01 unknown: old-unknown * k"
    text = RULES.format(slots="informable", update=f"{update} where k = (1 - evidence(asked)) ^ b")
    descent = recorded(text, noisy())[2]

    def loss(point):
        return descent.losses({"a": point[0], "b": point[1]}, frozenset({"goal"})).sum()

    point = torch.tensor([0.7, 0.4], dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(loss, [point])


@pytest.mark.parametrize(
    "where",
    [
        lambda data: data.flist("dstc2_dev"),
        lambda data: next(data.unpacked("woz").rglob("woz_validate_en.json")),
        lambda data: next(data.unpacked("sgd").rglob("dev/dialogues_001.json")),
        lambda data: data.corpora / "convlab_unified_sample.json",
    ],
    ids=["dstc2", "woz", "sgd", "multiwoz"],
)
def test_the_loss_is_that_of_each_corpus_s_own_protocol(real_data, where):
    """Where no probability is near the protocol's floor, the two differ only by that floor."""
    whole = open_corpus(where(real_data))
    corpus = attrs.evolve(whole, pieces=list(itertools.islice(whole.dialogs(), 3)), source=listed)
    update = "update by weights: old + 30 * a * support + 0.02 unknown: 30 * old-unknown + b"
    tracker, sample, descent = recorded(RULES.format(slots="informable", update=update), corpus)
    losses = descent.losses(tracker.parameters, frozenset({"goal"})).tolist()
    exact = []
    for labelled in sample.dialogs:
        scored_items = sample.protocol.scored_items(
            labelled.truth, list(tracker.track(labelled.turns))
        )
        odds = [
            scored_item.probability for scored_item in scored_items if scored_item.track == "goal"
        ]
        exact.append(-torch.tensor(odds, dtype=torch.float64).log().sum().item())
    possible = [pair for pair in zip(losses, exact, strict=True) if pair[1] < float("inf")]
    assert possible
    for ours, theirs in possible:
        assert ours == pytest.approx(theirs, rel=0.03)
