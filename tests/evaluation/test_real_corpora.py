"""YARBUS against its authors' program and paper, and the other protocols on their corpora."""

import gzip
import json

import pytest


def probabilities(turn):
    """Every score in a turn of output, by what it is about."""
    joint = turn["goal-labels-joint"]
    return {
        **{("joint", *sorted(goal["slots"].items())): goal["score"] for goal in joint},
        **{
            ("slot", s, v): p
            for s, values in turn["goal-labels"].items()
            for v, p in values.items()
        },
        **{("method", method): p for method, p in turn["method-label"].items()},
        **{("requested", slot): p for slot, p in turn["requested-slots"].items()},
    }


@pytest.mark.parametrize(
    ("name", "dataset", "floor"),
    [
        ("yarbus", "dstc2_dev", 0.01),
        ("yarbus-unpruned", "dstc2_dev", 0),
        ("yarbus", "dstc3_seed", 0.01),
    ],
)
def test_every_probability_is_the_authors(cli, real_data, tmp_path, name, dataset, floor):
    out = tmp_path / "out.json"
    result = cli("track", "yarbus", real_data.flist(dataset), "-o", out, "--set", f"floor={floor}")
    assert result.status == 0, result.stderr
    packed = (real_data.reference / f"{name}.{dataset}.json.gz").read_bytes()
    ours, theirs = json.loads(out.read_text()), json.loads(gzip.decompress(packed))
    assert ours["dataset"] == theirs["dataset"]
    gaps = []
    for mine, other in zip(ours["sessions"], theirs["sessions"], strict=True):
        assert mine["session-id"] == other["session-id"]
        for a, b in zip(mine["turns"], other["turns"], strict=True):
            a, b = probabilities(a), probabilities(b)
            gaps += (abs(a.get(key, 0) - b.get(key, 0)) for key in a | b)
    assert max(gaps) < 1e-9


@pytest.mark.parametrize(
    ("dataset", "accuracy", "l2"), [("dstc2_train", 0.7191, 0.4637), ("dstc2_dev", 0.6298, 0.6018)]
)
def test_the_published_scores(as_json, real_data, dataset, accuracy, l2):
    goal = as_json("eval", "yarbus", real_data.flist(dataset), "--set", "floor=0")["goal"]
    assert (round(goal["accuracy"], 4), round(goal["l2"], 4)) == (accuracy, l2)


@pytest.mark.parametrize(("dataset", "mistakes"), [("dstc2_train", 5), ("dstc2_dev", 1)])
def test_on_labelled_acts_only_impl_conf_makes_mistakes(as_json, real_data, dataset, mistakes):
    command = "eval", "yarbus", real_data.flist(dataset), "--input", "gold"
    assert as_json(*command)["goal"]["mistakes"] == mistakes
    assert as_json(*command, "--disable", "impl-conf")["goal"]["mistakes"] == 0


def test_eval_is_track_and_score(cli, as_json, real_data, tmp_path):
    dev, out = real_data.flist("dstc2_dev"), tmp_path / "out.json"
    assert cli("track", "yarbus", dev, "-o", out).status == 0
    scores = as_json("eval", "yarbus", dev)
    assert scores == as_json("score", out, dev)
    assert [scores[track]["turns"] for track in ("goal", "method", "requested")] == [
        3836,
        3866,
        2773,
    ]


@pytest.mark.parametrize("language", ["en", "de", "it"])
def test_woz_is_solved_by_its_labelled_acts(as_json, real_data, language):
    data = real_data.unpacked("woz") / "woz" / f"woz_validate_{language}.json"
    goal = as_json("eval", "focus", data, "--input", "gold")["goal"]
    assert (goal["turns"], goal["mistakes"]) == (830, 0)


INFORM = """language 1
tracker inform "Takes what the user informs"
track goal separately over informable
  rule inform:
    when user says inform($slot = $value)
    then support $slot = $value
end
"""


def test_sgd_scores_every_user_frame(as_json, real_data, tmp_path):
    (tmp_path / "inform.rules").write_text(INFORM)
    dev = real_data.unpacked("sgd") / "sgd" / "dev"
    goal = as_json("eval", tmp_path / "inform.rules", dev)["goal"]
    assert (goal["turns"], round(goal["accuracy"], 3)) == (20542, 0.455)
    assert [goal["groups"][f"services {k}"]["turns"] for k in ("in train", "not in train")] == [
        11779,
        8763,
    ]


def test_multiwoz_scores_every_user_turn(as_json, real_data, tmp_path):
    (tmp_path / "inform.rules").write_text(INFORM)
    goal = as_json(
        "eval", tmp_path / "inform.rules", real_data.corpora / "multiwoz21_val.json.zip"
    )["goal"]
    assert goal["turns"] == 7365
    assert not any(slot.startswith("hospital") for slot in goal["wrong_slots"])
