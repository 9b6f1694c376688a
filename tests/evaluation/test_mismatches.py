"""Mismatches in the user's own dialogs and tracks lower no score in silence."""

import pytest

DIALOG = """ontology: restaurants
dialogs:
  - turns:
      - user: {user}
        label: {label}
"""


@pytest.fixture
def dialogs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(label, user="inform(food = thai)"):
        (tmp_path / "calls.yaml").write_text(DIALOG.format(user=user, label=label))
        return "calls.yaml"

    return write


@pytest.mark.parametrize(
    ("label", "told"),
    [
        ("{goal: {food: tai}}", "food = tai, which the ontology lacks"),
        ("{goal: {fod: thai}}", "the slot fod"),
        ("{goal: {area: unknown}}", "leave an unknown slot out"),
        ("{goal: {}, requested: [fone]}", "requests fone"),
    ],
)
def test_a_label_that_no_tracker_can_reach(cli, dialogs, label, told):
    data = dialogs(label)
    assert cli("track", "yarbus", data, "-o", "out.jsonl").status == 0
    for command in ("eval", "yarbus"), ("score", "out.jsonl"), ("ablate", "yarbus"):
        assert told in cli(*command, data).stderr
    assert told in cli("report", "yarbus", data).stderr


def test_a_misspelt_slot_in_an_act(cli, dialogs):
    data = dialogs("{goal: {food: thai}}", "inform(fod = thai)")
    assert "did you mean 'food'? [unknown-slot]" in cli("eval", "yarbus", data).stderr


def test_other_spellings_and_stand_in_slots_are_no_slips(cli, dialogs):
    data = dialogs("{goal: {Food: [tai, THAI]}}", "inform(Food = thai), inform(this = dontcare)")
    assert cli("eval", "yarbus", data).stderr == ""


def test_a_track_that_is_almost_scored(cli, dialogs, tmp_path):
    (tmp_path / "mine.rules").write_text(
        'language 1 tracker mine use "baselines/common" track Goal separately over food end'
    )
    result = cli("eval", "mine.rules", dialogs("{requested: []}"))
    assert "track 'Goal separately' is not scored" in result.stderr
