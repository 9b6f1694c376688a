"""The simulated user, system and noise, and the command that writes their dialogs."""

import json
from collections import Counter
from pathlib import Path

import pytest

import rulekit
from rulekit import Ontology, RulekitError, Slot
from rulekit.formats.corpora.opening import open_corpus
from rulekit.simulate import read_templates, simulate
from rulekit.tracker.sources import find_ontology

EXAMPLES = Path(__file__).parents[2] / "examples"
RESTAURANTS = find_ontology("restaurants")
ODD = Ontology(
    [
        Slot("only", ["no"]),
        Slot("a {value}", ["{slot}", "12:30", "01223", "Zürich", "猫"]),
        Slot("any", open=True, many=True),
        Slot("huge", numbers=range(-5, 10**6)),
    ]
)


def labelled_turns(dialogs):
    return [pair for dialog in dialogs for pair in zip(dialog.turns, dialog.labels, strict=True)]


def accuracy(tracker, dialogs):
    """The share of turns in which the likeliest goal is the label."""
    right = [
        {slot: {*v} if isinstance(v, tuple) else {v} for slot, v in state.best().items()}
        == {slot: {*values} for slot, values in label.goal.items()}
        for dialog in dialogs
        for state, label in zip(tracker.track(dialog.turns), dialog.labels, strict=True)
    ]
    return sum(right) / len(right)


@pytest.fixture(scope="module")
def noisy():
    return list(simulate(RESTAURANTS, 400, error_rate=0.3))


def test_a_seed_fixes_the_dialogs_and_more_keep_the_first(noisy):
    assert list(simulate(RESTAURANTS, 5, error_rate=0.3)) == noisy[:5]
    other = simulate(RESTAURANTS, 5, error_rate=0.3, seed=1)
    assert [dialog.turns for dialog in other] != [dialog.turns for dialog in noisy[:5]]


@pytest.mark.parametrize(
    "ontology",
    [RESTAURANTS, ODD, *(str(EXAMPLES / port / "ontology.yaml") for port in ("pizza", "travel"))],
    ids=["restaurants", "odd", "lists", "domains"],
)
def test_without_noise_the_labels_follow_from_the_acts(ontology):
    tracker = rulekit.load("assistant", ontology)
    dialogs = list(simulate(tracker.ontology, 30, error_rate=0, change_rate=0.4))
    assert accuracy(tracker, dialogs) == 1


def test_the_first_guess_is_wrong_as_often_as_asked_and_as_its_score_says(noisy):
    guesses = [
        (t.user[0].score, t.user[0].acts == truth.acts) for t, truth in labelled_turns(noisy)
    ]
    assert sum(right for _, right in guesses) / len(guesses) == pytest.approx(0.7, abs=0.03)
    guesses.sort()
    for half in (guesses[: len(guesses) // 2], guesses[len(guesses) // 2 :]):
        assert sum(score - right for score, right in half) / len(half) == pytest.approx(0, abs=0.04)


@pytest.mark.parametrize("ontology", [RESTAURANTS, ODD], ids=["restaurants", "odd"])
def test_n_best_lists_are_ordered_distinct_and_within_the_ontology(ontology):
    for turn, _ in labelled_turns(simulate(ontology, 20, error_rate=0.9, change_rate=0.9)):
        scores = [hypothesis.score for hypothesis in turn.user]
        assert scores == sorted(scores, reverse=True) == [words.score for words in turn.words]
        assert 0 < sum(scores) <= 1 + 1e-9
        assert len({hypothesis.acts for hypothesis in turn.user}) == len(scores)
        pairs = [p for hypothesis in turn.user for act in hypothesis.acts for p in act.arguments]
        assert all(ontology.slots[slot].resolve(value) == value for slot, value in pairs if value)


def test_both_sides_use_all_their_acts(noisy):
    turns = labelled_turns(noisy)
    system = {act.name for turn, _ in turns for act in turn.system}
    assert system == {"welcomemsg", "request", "expl-conf", "impl-conf", "inform", "reqmore"}
    user = {act.name for _, label in turns for act in label.acts}
    assert user == {"inform", "deny", "affirm", "negate", "request", "bye"}


def test_each_sensible_rule_helps(noisy):
    def without(*rules):
        return accuracy(rulekit.load("yarbus", RESTAURANTS, disable=rules), noisy[:250])

    whole = without()
    assert [r for r in ("expl-conf", "impl-conf", "negate", "deny") if without(r) >= whole] == []


@pytest.mark.parametrize(("rate", "kinds"), [(0, {"kept"}), (0.3, {"kept", "changed", "dropped"})])
def test_wishes_change_only_at_the_change_rate(rate, kinds):
    seen = Counter(
        "dropped" if slot not in new.goal else "kept" if new.goal[slot] == value else "changed"
        for dialog in simulate(RESTAURANTS, 50, change_rate=rate)
        for old, new in zip(dialog.labels, dialog.labels[1:], strict=False)
        for slot, value in old.goal.items()
    )
    assert set(seen) == kinds


def test_a_slot_has_its_own_name_examples_and_phrases(tmp_path):
    ontology = Ontology([Slot("street", open=True)])
    (tmp_path / "t.yaml").write_text(
        "slots: {Street: {name: address, examples: [Mill Road], user: {inform: 'to {value}'}}}"
    )
    templates = read_templates(tmp_path / "t.yaml", ontology)
    dialogs = simulate(ontology, 40, error_rate=0, templates=templates)
    openings = {dialog.labels[0].transcript for dialog in dialogs}
    assert "to Mill Road" in openings
    assert all(text == "to Mill Road" or "address" in text for text in openings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("user: {inform: ['{value}']}", "no phrases for answer"),
        ("slots: {fod: {name: x}}", "did you mean 'food'"),
        ("slots: {food: {examples: [martian]}}", "no value of 'food'"),
        ("slots: {food: {user: {inform: ['{valeu}']}}}", "{valeu}"),
        ("slots: {food: {user: {inform: [{value}]}}}", "quotes"),
        ("slots: {food: {user: {inform: []}}}", "missing"),
        ("{format: rulekit-templates, version: 2}", "version 2"),
    ],
)
def test_bad_templates_are_refused_with_their_place(tmp_path, text, cause):
    (tmp_path / "t.yaml").write_text(text)
    with pytest.raises(RulekitError, match=r"t\.yaml:1") as caught:
        read_templates(tmp_path / "t.yaml", RESTAURANTS)
    assert cause in str(caught.value)


def test_the_file_finds_its_ontology_from_another_folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    out = tmp_path / "calls.jsonl"
    assert cli("simulate", "pizza/ontology.yaml", "--dialogs", 3, "-o", out).status == 0
    monkeypatch.chdir(tmp_path)
    corpus = open_corpus("calls.jsonl")
    assert list(corpus.dialogs()) == list(simulate(corpus.ontology, 3))


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--error-rate", 20, "for 20%, write 0.2"),
        ("--change-rate", "nan", "change rate must be"),
        ("--dialogs", 0, "makes 1 to"),
        ("-o", "calls.yaml", "must end in .jsonl"),
        ("--templates", "gone.yaml", "gone.yaml"),
    ],
)
def test_a_bad_option_writes_nothing(cli, tmp_path, monkeypatch, option, value, cause):
    monkeypatch.chdir(tmp_path)
    result = cli("simulate", "restaurants", "-o", "calls.jsonl", option, value)
    assert result.status
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_only_simulated_dialogs_are_written_over(cli, tmp_path):
    out = tmp_path / "calls.jsonl"
    for _ in range(2):
        assert cli("simulate", "restaurants", "--dialogs", 2, "-o", out).status == 0
    mixed = out.read_text() + '{"id": "real", "turns": [{"user": "bye()"}]}\n'
    out.write_text(mixed)
    assert "not written over" in cli("simulate", "restaurants", "-o", out).stderr
    assert out.read_text() == mixed


@pytest.fixture
def calls(cli, tmp_path, monkeypatch):
    """Under a name that does not give them away."""
    monkeypatch.chdir(tmp_path)
    cli("simulate", "restaurants", "--dialogs", 30, "-o", "calls.jsonl")


def marks(found):
    """What stands under the key `simulated`, anywhere in some JSON."""
    if isinstance(found, dict):
        return [found["simulated"]] if "simulated" in found else marks(list(found.values()))
    return [mark for item in found for mark in marks(item)] if isinstance(found, list) else []


@pytest.mark.parametrize(
    "command",
    [
        "data stats calls.jsonl",
        "eval yarbus calls.jsonl -j 1",
        "ablate yarbus calls.jsonl --toggle deny -j 1",
        "compare yarbus focus calls.jsonl -j 1",
        "thresholds yarbus calls.jsonl --precision 0.6",
    ],
)
def test_results_are_marked_as_simulated(cli, calls, command):
    assert "simulated dialogs" in cli(*command.split()).stdout
    assert set(marks(json.loads(cli(*command.split(), "--json").stdout))) == {True}


def test_the_report_is_marked_as_simulated(cli, calls):
    assert cli("report", "yarbus", "calls.jsonl", "-o", "page.html").status == 0
    assert '"simulated":true' in Path("page.html").read_text(encoding="utf-8")
