"""The challenge's scorer on dialogs small enough to score by hand."""

import csv
import math

import pytest

from rulekit.evaluation.roc import roc_figures
from tests.evaluation.made_up import act, dstc2, write


@pytest.fixture
def table(cli, tmp_path):
    """Scores one dialog's output, and gives each row's N and result by its name."""

    def call(turns, outputs):
        blank = {"goal-labels": {}, "method-label": {"none": 1}, "requested-slots": {}}
        session = {"session-id": "d", "turns": [blank | output for output in outputs]}
        out = write(tmp_path / "out.json", {"wall-time": 2, "sessions": [session]})
        result = cli("score", out, dstc2(tmp_path, {"d": turns}), "--csv", tmp_path / "t.csv")
        assert result.status == 0, result.stderr
        rows = list(
            csv.reader((tmp_path / "t.csv").read_text().splitlines(), skipinitialspace=True)
        )
        call.stderr = result.stderr
        return {
            " ".join(row[:4]): (int(row[4]), None if row[5] == "-" else float(row[5]))
            for row in rows[1:]
            if row[0] != "basic"
        }

    return call


def says(*acts, system=(), **label):
    return list(system), [(list(acts), 1.0)], {k.replace("_", "-"): v for k, v in label.items()}


def near(figure):
    return pytest.approx(figure, abs=1e-7)


THAI = says(act("inform", food="thai"), goal_labels={"food": "thai"})


def test_the_figures_of_one_item(table):
    rows = table([THAI], [{"goal-labels": {"food": {"thai": 0.3, "greek": 0.5}}}])
    assert [
        rows[f"goal.food {stat} 2 a"][1]
        for stat in ("acc", "l2", "l2.binary", "avgp", "neglogp", "mrr")
    ] == near([0, 0.7**2 + 0.5**2 + 0.2**2, 2 * 0.7**2, 0.3, -math.log(0.3), 0.5])


def test_without_a_list_the_joint_is_the_product(table):
    turn = says(act("inform", food="thai"), goal_labels={"food": "thai", "area": "north"})
    slots = {"goal-labels": {"food": {"thai": 0.4}, "area": {"north": 0.2, "south": 0.5}}}
    listed = slots | {
        "goal-labels-joint": [{"slots": {"food": "thai", "area": "north"}, "score": 0.9}]
    }
    rows = table([turn], [slots])
    assert (rows["goal.joint avgp 2 a"][1], rows["goal.joint mrr 2 a"][1]) == near((0.08, 1 / 6))
    rows = table([turn], [listed])
    assert (rows["goal.joint avgp 2 a"][1], rows["goal.joint_independent avgp 2 a"][1]) == near(
        (0.9, 0.08)
    )


def test_the_first_of_equal_scores_is_the_top_and_nothing_is_last(table):
    for scores, right in [
        ({"thai": 0.5, "greek": 0.5}, 1),
        ({"greek": 0.5, "thai": 0.5}, 0),
        ({"thai": 0.5}, 1),
    ]:
        assert table([THAI], [{"goal-labels": {"food": scores}}])["goal.food acc 2 a"] == (1, right)


def test_odd_scores_are_scored_with_a_warning(table):
    rows = table([THAI], [{"goal-labels": {"food": {"thai": 3, "greek": 1}}}])
    assert rows["goal.food avgp 2 a"] == (1, 0.75)
    assert "dialog d, turn 0: warning: here and maybe later, scores add up" in table.stderr
    table([THAI, THAI], [{}, {"goal-labels": {"food": {"thai": -0.1}}}])
    assert "dialog d, turn 1: warning: here and maybe later, a score is negative" in table.stderr


def test_schedule_2(table):
    turns = [
        says(act("hello")),
        says(act("inform", this="dontcare"), system=[act("request", slot="area")]),
        says(act("request", slot="phone"), system=[act("impl-conf", food="thai")]),
        says(act("thankyou")),
        says(act("bye"), system=[act("inform", phone="1")]),
    ]
    rows = table(turns, [{}] * 5)
    counted = [
        "goal.area",
        "goal.food",
        "goal.name",
        "goal.joint",
        "method",
        "requested.phone",
        "all",
    ]
    assert [rows[f"{name} acc 2 a"][0] for name in counted] == [4, 3, 0, 4, 4, 2, 13]
    assert rows["all acc 1 a"][0] == 5 * 6
    assert rows["goal.name acc 2 a"] == (0, None)


def test_scheme_b_moves_values_back_past_refused_ones(table):
    turns = [
        says(act("hello")),
        says(act("inform", food="thai"), goal_labels={"food": "thai"}),
        says(act("ack"), system=[act("canthelp", food="thai")], goal_labels={"food": "thai"}),
        says(act("inform", food="greek"), goal_labels={"food": "greek"}),
    ]
    foods = ["thai", "thai", "greek", "greek"]
    rows = table(turns, [{"goal-labels": {"food": {food: 1}}} for food in foods])
    assert (rows["goal.food acc 1 b"], rows["goal.food acc 1 a"]) == ((4, 1), (4, 0.5))


def test_updates(table):
    truths = ["thai", "thai", "greek", "indian", "thai"]
    tops = ["thai", "greek", "greek", "greek", "indian"]  # Right, needless, still, missed, wrong.
    turns = [says(act("inform", food=food), goal_labels={"food": food}) for food in truths]
    rows = table(turns, [{"goal-labels": {"food": {food: 1}}} for food in tops[:-1]] + [{}])
    assert (rows["goal.food update.acc 1 a"][1], rows["goal.food update.prec 1 a"][1]) == near(
        (1 / 3, 1 / 3)
    )


def test_roc():
    right = [True] * 6 + [False, True, False, False]
    figures = roc_figures([1 - n / 10 for n in range(10)], right)
    assert (figures["roc.v1_ca05"], figures["roc.v1_ca10"]) == (0.6, 0.7)
    assert (figures["roc.v2_ca05"], figures["roc.v1_eer"]) == (6 / 7, 0.2)
    assert roc_figures([0.9, 0.8, 0.7], [True] * 3)["roc.v2_ca05"] is None
    assert set(roc_figures([], []).values()) == {None}
