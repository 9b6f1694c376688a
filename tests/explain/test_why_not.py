"""Each kind of reason that `why_not` gives."""

import pytest

from rulekit import RulekitError
from rulekit.explain import why_not
from tests.explain.small import INFORM, tracker, turns, yarbus

THAI = "user: inform(food = thai)"


def reasons(rules, *texts, slot="food", value="thai", track=None):
    return why_not(rules, turns(*texts), slot, value, track).reasons


def goal(*lines, **settings):
    return tracker("track goal separately over food", *lines, "end", **settings)


def test_the_condition_that_failed():
    (reason,) = reasons(
        yarbus(), "user: affirm()", "system: impl-conf(food = thai) user: negate()", "user: ack()"
    )
    assert (reason.kind, reason.turn, reason.source.text) == ("condition", 1, "impl-conf")
    assert reason.message.endswith("also needed: not user says negate()")
    assert reason.details[0] == "it had: system says impl-conf(food = thai)"


def test_what_kept_a_lost_value_from_coming_back():
    again = "system: impl-conf(food = thai) user: negate()"
    lost, kept_out = reasons(yarbus(), THAI, "user: inform(food = greek)", again)
    assert (lost.kind, lost.turn) == ("displaced", 1)
    assert (kept_out.kind, kept_out.turn, kept_out.source.text) == ("condition", 2, "impl-conf")


def test_a_comparison_that_failed_shows_its_numbers():
    rules = tracker(
        "parameter limit = 1",
        "scorer words = fuzzy()",
        "track goal separately over food",
        "rule heard: when words suggests $slot = $value and words.entropy < limit",
        "  then support $slot = $value",
        "end",
    )
    (reason,) = reasons(
        rules, "pretend words suggests food = thai with entropy = 1.5 user: nothing"
    )
    assert reason.message == (
        "rule heard (my.rules:6) also needed: "
        "words.entropy < limit (words.entropy was 1.5, limit was 1)"
    )


def test_a_scorer_that_no_rule_got_to_is_asked():
    rules = tracker(
        "scorer words = fuzzy()",
        "track goal separately over food",
        "rule heard: when system says request($slot) and words suggests $slot = $value",
        "  then support $slot = $value",
        "end",
    )
    (reason,) = reasons(rules, 'user: "thai please"')
    assert reason.message.endswith("also needed: system says request(food)")


def test_a_yes_to_something_else_is_no_near_miss():
    found = reasons(yarbus(), "system: expl-conf(food = greek) user: affirm()")
    assert [r.kind for r in found] == ["unheard", "condition"]
    assert found[1].message.endswith("needs: user says inform(food = thai)")


def test_an_act_that_no_rule_reads():
    reason = reasons(yarbus(), "user: confirm(food = thai)")[0]
    assert (
        str(reason) == "turn 0: the user said confirm(food = thai), but no rule took it from there"
    )


def test_only_the_disabled_rule_that_matters():
    (reason,) = reasons(yarbus(disable=["inform", "expl-conf"]), THAI)
    assert (reason.kind, reason.source.text) == ("disabled", "inform")
    assert reason.message.endswith("with it on, the value is at 1")


def test_a_disabled_rule_whose_scorer_cannot_run():
    rules = tracker(
        "scorer words = missing-kind()",
        "track goal separately over food",
        "optional rule heard: when words suggests $slot = $value then support $slot = $value",
        "end",
    )
    assert [r.message for r in reasons(rules, THAI)] == ["rule heard (my.rules:5) is off"]


def test_a_rewrite_that_took_the_act_away():
    rules = tracker(
        "rewrite doubt: for user inform($slot = $value) when user.score < 0.5 then drop it",
        f"track goal separately over food {INFORM} end",
    )
    (reason,) = reasons(rules, f"{THAI} at 0.4")
    assert reason.message == "rewrite doubt (my.rules:3) changed inform(food = thai) to nothing"


def test_a_value_outside_the_ontology():
    (reason,) = reasons(yarbus(), "user: ack()", "user: inform(food = thia)", value="thia")
    assert (reason.kind, reason.turn, reason.source.text) == ("unknown-value", 1, "inform")
    assert reason.details[0] == "did you mean 'thai'?"


def test_pruning():
    (reason,) = reasons(yarbus(), f"{THAI} at 0.004 or ack() at 0.996")
    assert reason.kind == "pruned"
    assert reason.message.startswith("0.004 was dropped by prune below floor (yarbus.rules:")


def test_the_later_turns_that_displaced_it():
    found = reasons(
        yarbus(),
        THAI,
        "user: inform(food = greek) at 0.7 or ack() at 0.3",
        "user: deny(food = thai)",
    )
    assert [(r.kind, r.turn) for r in found] == [("displaced", 1), ("displaced", 2)]
    assert found[0].message.startswith("0.7 was lost to greek by rule inform")
    assert found[1].message.startswith("the last 0.3 was forgotten by rule deny")


def test_a_formula_names_the_value_that_gained():
    rules = goal(INFORM, "update by formula: support + old * (1 - rival-support)")
    lost, rival = reasons(rules, THAI, "user: inform(food = greek) at 0.8")
    assert lost.details[-1] == "meanwhile greek gained 0.8"
    assert rival.message == "food = greek is likelier, at 0.8"


def test_the_floor_of_weights_is_not_taken_for_evidence():
    rules = goal(INFORM, "update by weights: old + support + 0.001 unknown: old-unknown")
    assert reasons(rules, "user: ack()", "user: inform(food = greek)")[0].kind == "unheard"


@pytest.mark.parametrize(
    ("lines", "turn", "why"),
    [
        (["on rivals: ignore"], ", inform(food = greek)", "greek was supported too"),
        (
            [
                "rule deny: when user says deny($slot = $value) then oppose $slot = $value",
                "on contradiction: opposition wins",
            ],
            ", deny(food = thai)",
            "rule deny (my.rules:5) opposed it, and opposition wins",
        ),
        (["update: otherwise keep"], "", "the update (my.rules:5) gave it nothing"),
    ],
)
def test_evidence_that_came_to_nothing(lines, turn, why):
    (reason,) = reasons(goal(INFORM, *lines), THAI + turn)
    assert reason.kind == "overruled"
    assert why in reason.message


def test_other_spellings_tracks_and_sets():
    assert (
        reasons(yarbus(), "user: inform(food = vegetarian)", slot="FOOD", value="Veggie")[0].kind
        == "believed"
    )
    assert (
        reasons(
            yarbus(), "user: request(phone) at 0.4 or ack() at 0.6", slot="requested", value="phone"
        )[0].kind
        == "outweighed"
    )
    assert reasons(goal(), THAI)[0].kind == "unread"
    assert reasons(goal())[0].kind == "no-rule"


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ({"slot": "fod"}, "unknown-slot"),
        ({"track": "method"}, "unknown-slot"),
        ({"track": "gaol"}, "unknown-track"),
        ({"value": "unknown"}, "bad-query"),
    ],
)
def test_a_bad_question(question, code):
    with pytest.raises(RulekitError, match=code):
        reasons(yarbus(), THAI, **question)


def test_a_disabled_rule_that_would_have_removed_the_rival():
    guesses = "user: inform(food = greek) at 0.6 or inform(food = thai) at 0.4"
    found = reasons(
        yarbus(disable=["deny"]), guesses, "user: deny(food = greek) at 0.5 or ack() at 0.5"
    )
    assert [reason.kind for reason in found] == ["outweighed", "disabled"]
    assert found[1].message.endswith("is off; with it on, the value wins, at 0.4")


def test_a_rewrite_that_dropped_the_act():
    turn = "system: request(area), request(food) user: inform(this = dontcare)"
    reason = reasons(yarbus(), turn, value="dontcare")[0]
    assert (reason.kind, reason.source.text) == ("rewritten", "this")
