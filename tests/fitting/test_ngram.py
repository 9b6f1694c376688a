"""The n-gram scorer, alone and inside `hybrid`."""

import json
import shutil
from pathlib import Path

import attrs
import pytest

import rulekit
from rulekit import Ontology, Slot, Turn, Utterance
from rulekit.cli.main import run
from rulekit.evaluation import Feed
from rulekit.fitting.sample import read_sample
from rulekit.formats.corpora.dialog_lines import write_dialogs
from rulekit.formats.corpora.opening import open_corpus
from rulekit.simulate.dialogs import simulate
from rulekit.tracker.sources import find_ontology

pytest.importorskip("torch")

RESTAURANTS = find_ontology("restaurants")


def simulated(path, dialogs, seed=0):
    write_dialogs(path, simulate(RESTAURANTS, dialogs, seed=seed), "restaurants")
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Has `train.jsonl`, and the `models` of hybrid that were trained on it in two folds."""
    folder = tmp_path_factory.mktemp("ngram")
    data = simulated(folder / "train.jsonl", 100)
    flags = ["--for", "hybrid", "--folds", "2", "--epochs", "20", "-o", str(folder / "models")]
    assert run(["train", str(data), *flags]) == 0
    return folder


def scorer(folder, ontology=RESTAURANTS):
    return rulekit.load("hybrid", ontology, models=folder / "models").scorers["ear"]


def picks(scorer, turn):
    return {(pick.slot, pick.value): pick.probability for pick in scorer.suggest(turn)}


def test_hybrid_tracks_dialogs_that_it_never_saw(cli, folder, tmp_path):
    data = simulated(tmp_path / "new.jsonl", 30, seed=1)
    ours = json.loads(cli("eval", "hybrid", data, "--models", folder / "models", "--json").stdout)
    assert ours["goal"]["accuracy"] > 0.7


def test_it_reads_words_alone_and_acts_alone(folder):
    for text in ('user: "i want thai food"', "user: inform(food = thai)"):
        found = picks(scorer(folder), rulekit.parse_turn(text))
        assert max(found, key=found.get) == ("food", "thai"), text
        assert found["food", "thai"] > 0.3, text


def test_it_reads_the_whole_list(folder):
    def thai(*guesses):
        turn = Turn(words=[Utterance(text, 0.3) for text in guesses])
        return picks(scorer(folder), turn).get(("food", "thai"), 0)

    assert thai("i want food", "i want thai food", "want thai food") > 0.3 > thai("i want food")


def test_it_finds_a_value_that_the_ontology_gained_after_training(folder):
    food = RESTAURANTS.slots["food"]
    wider = attrs.evolve(food, values=("klingon", *food.values))
    ontology = Ontology([wider], requestable=RESTAURANTS.requestable)
    found = picks(scorer(folder, ontology), Turn(words="i want klingon food"))
    assert max((p, value) for (slot, value), p in found.items() if slot == "food")[1] == "klingon"


def test_an_ontology_with_none_of_its_slots_is_refused(folder):
    with pytest.raises(rulekit.RulekitError, match="knows no slot of the ontology"):
        scorer(folder, Ontology([Slot("size", ["small"])], requestable=["phone"]))


def test_a_batch_gives_what_single_turns_give_whatever_they_hold(folder):
    odd = ["", "?!", "泰国菜", "\ud800", "thai " * 2000]
    turns = [*next(simulate(RESTAURANTS, 1, seed=3)).turns, Turn(), *(Turn(words=w) for w in odd)]
    ear = scorer(folder)
    together = [list(found) for found in ear.suggest_many(turns)]
    assert together == [list(ear.suggest(turn)) for turn in turns]
    for found in together:
        assert sum(pick.probability for pick in found if pick.slot == "food") <= 1 + 1e-6


def test_one_seed_gives_one_model(cli, tmp_path):
    data, weights = simulated(tmp_path / "few.jsonl", 8), []
    for number, seed in enumerate((1, 1, 2)):
        model = tmp_path / str(number)
        cli("train", data, "--kind", "ngram", "--epochs", 2, "--seed", seed, "-o", model)
        weights.append((model / "weights-1.safetensors").read_bytes())
    assert weights[0] == weights[1] != weights[2]


def test_fitting_asks_the_network_that_never_saw_a_dialog(folder):
    tracker = rulekit.load("hybrid", RESTAURANTS, models=folder / "models")
    corpus = open_corpus(folder / "train.jsonl").parts(30)[0]
    ear = tracker.scorers["ear"]
    sample = read_sample(tracker, corpus, Feed(), out_of_fold=True)
    for dialog, labelled in zip(corpus.dialogs(), sample.dialogs, strict=True):
        (blind,) = (m for m, ids in zip(ear.members, ear.held_out, strict=True) if dialog.id in ids)
        turn = tracker.prepare(dialog.turns)[0]
        assert (
            list(labelled.turns[0].suggestions["ear"]) == blind.suggest(turn) != ear.suggest(turn)
        )


def test_fitting_warns_of_a_scorer_that_saw_the_dialogs(cli, folder, tmp_path):
    data = simulated(tmp_path / "few.jsonl", 5)
    cli("train", data, "--kind", "ngram", "--epochs", 1, "-o", tmp_path / "model")
    flags = "--scorer", f"ear={tmp_path / 'model'}", "--only", "fill", "--min-dialogs", 1
    result = cli(
        "fit", "hybrid", data, "--models", folder / "models", *flags, "-o", tmp_path / "out.rules"
    )
    assert result.status == 0
    assert "scorer 'ear' was trained on these dialogs" in result.stderr


def test_a_description_that_does_not_fit_the_weights_is_refused(folder, tmp_path):
    shutil.copytree(folder / "models", tmp_path / "models")
    index = Path(tmp_path, "models", "ear", "model.json")
    content = json.loads(index.read_text())
    content["members"][0]["description"]["values"].pop()
    index.write_text(json.dumps(content))
    with pytest.raises(rulekit.RulekitError, match="this model is damaged"):
        scorer(tmp_path)
