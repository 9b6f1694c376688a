"""What trained models do with turns."""

import json
import math

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulekit
from rulekit import Act, Ontology, RulekitError, Slot, Turn, Utterance
from rulekit.formats.corpora.opening import open_corpus
from rulekit.scorers.attention.default.lattice import flatten
from rulekit.scorers.words import TOKENS


def load(model, rules="attention", ontology="restaurants"):
    return rulekit.load(rules, ontology, scorers={"words": model})


def after(tracker, words, **more):
    return tracker.step(tracker.start(), Turn(words=words, **more))


@pytest.fixture(scope="module", params=["model", "paper_model", "bert_model"])
def tracker(request):
    rules = "attention-paper" if request.param == "paper_model" else "attention"
    return load(request.getfixturevalue(request.param), rules)


def test_the_default_model_learns(cli, corpus, model):
    def scores(*tracker):
        return json.loads(cli("eval", *tracker, corpus(30, 1), "--input=words", "--json").stdout)

    learned, untrained = scores("attention", "--scorer", f"words={model}"), scores("fuzzy")
    assert learned["goal"]["accuracy"] > max(0.6, untrained["goal"]["accuracy"])
    assert learned["requested"]["f1"] > 0.6


def test_it_reads_the_systems_acts(model):
    tracker = load(model)
    for slot in "food", "area":
        asked = [Act("request", {slot: None})]
        assert after(tracker, "i don't care", system=asked).best() == {slot: "dontcare"}


def test_a_new_value_needs_no_training(model, corpus):
    slots = dict(open_corpus(corpus(10)).ontology.slots)
    slots["food"] = attrs.evolve(slots["food"], values=[*slots["food"].values, "uzbek"])
    tracker = load(model, ontology=Ontology(slots.values()))
    assert after(tracker, "i would like uzbek food").best() == {"food": "uzbek"}


@pytest.mark.parametrize("name", ["model", "paper_model"])
def test_it_attends_to_the_value(request, name):
    rules = "attention-paper" if name == "paper_model" else "attention"
    scorer = load(request.getfixturevalue(name), rules).scorers["words"]
    picks = scorer.suggest(Turn(words="i would like korean food in the east"))
    for slot, value in ("food", "korean"), ("area", "east"):
        best = max((pick for pick in picks if pick.slot == slot), key=lambda p: p.probability)
        assert (best.value, max(best.attention, key=lambda pair: pair[1])[0]) == (value, value)
        entropy = -sum(weight * math.log(weight) for _, weight in best.attention if weight)
        assert best.reports["entropy"] == pytest.approx(entropy, abs=0.01)


def test_a_batch_gives_what_each_turn_gives_alone(tracker, corpus):
    turns = [turn for dialog in open_corpus(corpus(4, 1)).dialogs() for turn in dialog.turns]
    turns = tracker.prepare([*turns, Turn(), Turn(words="thai and so on " * 20)])
    scorer = tracker.scorers["words"]
    together = scorer.suggest_many(turns)
    assert any(together)
    assert together == [scorer.suggest(turn) for turn in turns]


ODD = ["", " ", "?", "🍕🍕", "我想吃泰国菜", "مطعم", "\0", "\ud83d", "a" * 10_000, "thai " * 2000]


def assert_normal(state):
    assert sum(p for _, p in state.top(10**6)) == pytest.approx(1, abs=1e-9)
    for track in state.beliefs:
        assert all(0 <= p <= 1 for slot in state.marginals(track).values() for p in slot.values())


def test_odd_text_is_handled(tracker):
    for text in ODD:
        assert_normal(after(tracker, text, system_words=text))


@settings(max_examples=15)
@given(
    st.lists(
        st.builds(
            Utterance,
            st.lists(st.sampled_from(["thai", "no", "north"]) | st.text(max_size=5)).map(" ".join),
            st.floats(0, 1),
        ),
        max_size=4,
    )
)
def test_beliefs_stay_normal(tracker, guesses):
    assert_normal(tracker.step(after(tracker, "cheap greek food"), Turn(words=guesses)))


def test_an_n_best_list_becomes_one_row():
    row = flatten([Utterance("tie food", 0.25), Utterance("thai food please", 0.75)], TOKENS)
    assert {word.text: (word.weight, word.first) for word in row} == {
        "thai": (0.75, True),
        "tie": (0.25, False),
        "food": (1, True),
        "please": (0.75, True),
    }
    assert [word.text for word in row][2:] == ["food", "please"]


def test_the_wrong_model_is_refused(model, paper_model):
    with pytest.raises(RulekitError, match="preset 'paper', and this one is 'default'"):
        after(load(model, "attention-paper"), "thai")
    with pytest.raises(RulekitError, match="preset 'default', and this one is 'paper'"):
        after(load(paper_model), "thai")
    with pytest.raises(RulekitError, match="knows no slot of the ontology"):
        after(load(model, ontology=Ontology([Slot("size", ["small"])])), "thai")
    with pytest.raises(RulekitError, match="no slot of the ontology lists its values"):
        after(load(model, ontology=Ontology([Slot("food", open=True, dontcare=False)])), "thai")
    with pytest.raises(RulekitError, match="--scorer words=MODEL_DIR"):
        after(rulekit.load("attention", "restaurants"), "thai")


@pytest.mark.parametrize("command", [("eval",), ("explain",), ("track", "-o", "out.jsonl")])
def test_a_missing_model_is_not_blamed_on_a_dialog(cli, tmp_path, monkeypatch, command):
    pytest.importorskip("torch", reason="without the 'neural' extra, no model is looked for")
    monkeypatch.chdir(tmp_path)
    assert cli("simulate", "restaurants", "--dialogs", 1, "-o", "one.jsonl").status == 0
    result = cli(*command, "attention", "one.jsonl", "--scorer", "words=nowhere")
    assert result.status == 1
    assert result.stderr.startswith("nowhere: error: scorer 'words'"), result.stderr


def test_explain_shows_the_attention(cli, model, tmp_path):
    (data := tmp_path / "one.yaml").write_text(
        "ontology: restaurants\ndialogs: [{turns: [{words: i would like korean food}]}]"
    )
    shown = cli("explain", "attention", data, "--scorer", f"words={model}").stdout
    assert "korean" in shown.partition("attending to")[2].splitlines()[0]


@pytest.mark.parametrize("text", ["", "   ", "🍜?!"])
def test_text_without_a_letter_is_no_answer(model, text):
    tracker = rulekit.load("attention", "restaurants", scorers={"words": model})
    turn = rulekit.Turn(system=[rulekit.Act("request", {"area": None})], words=text)
    assert list(tracker.scorers["words"].suggest(turn)) == []


def test_a_slot_that_training_lacked_gets_a_warning(model):
    slots = [Slot("food", ["thai"]), Slot("parking", ["free"])]
    tracker = load(model, ontology=Ontology(slots))
    with pytest.warns(rulekit.RulekitWarning, match="'words' was not trained on parking,"):
        state = after(tracker, "i want thai food")
    assert state.best() == {"food": "thai"}
