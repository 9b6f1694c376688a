"""Turns that would explode if the definitions were taken literally still give exact results."""

import itertools
import math
import random

import pytest

import rulekit
from rulekit import Act, Hypothesis, Ontology, RulekitError, Slot, Suggestion, Turn, limits
from rulekit.decide import decide
from rulekit.engine import goals
from rulekit.formats.outputs.dstc_output import output_turn
from rulekit.language.program import Source
from rulekit.model.ranking import ranked
from rulekit.tracker.settings import Settings
from rulekit.tracker.tracker import build

INFORM = """track goal jointly over informable
  rule inform: when user says inform($slot = $value) then support $slot = $value
"""
HEARD = """
scorer s = any()
track goal jointly over informable
  rule inform: when user says inform($slot = $value) then support $slot = $value
  rule heard: when s suggests $slot = $value then support $slot = $value
"""


def tracker(text, slots, values, **settings):
    ontology = Ontology(Slot(f"s{s}", map(str, range(values))) for s in range(slots))
    source = Source(name="t.rules", text=f'language 1 tracker t "" {text}')
    return build(source, ontology, Settings(**settings))


def suggested(slots, odds, **turn):
    picks = (Suggestion(f"s{s}", str(v), p) for s in range(slots) for v, p in enumerate(odds))
    return Turn(suggestions={"s": tuple(picks)}, **turn)


def test_a_scorer_over_many_slots_is_pruned_without_listing_its_goals():
    wide = tracker(f"{HEARD} prune below 0.01 end", 12, 5)
    state = wide.step(wide.start(), suggested(12, [0.9, 0.05, 0.02, 0.02, 0.01]))
    # Of 5 ** 12 goals, the best stays, and the twelve with one slot's second value.
    best, second = 0.9**12, 0.9**11 * 0.05
    expected = [p / (best + 12 * second) for p in [best] + [second] * 12]
    assert [p for _, p in state.top(100)] == pytest.approx(expected)
    assert [notice.code for notice in state.notices] == ["heavy-pruning"]


def test_when_no_goal_reaches_the_threshold_the_first_thousand_stay():
    wide = tracker(f"{HEARD} prune below 0.01 end", 12, 4)
    top = wide.step(wide.start(), suggested(12, [0.25] * 4)).top(2000)
    first = itertools.islice(itertools.product("0123", repeat=12), limits.GOALS_WHEN_ALL_PRUNED)
    assert [tuple(goal.values()) for goal, _ in top] == list(first)
    assert [p for _, p in top] == pytest.approx([0.001] * 1000)


@pytest.mark.parametrize("threshold", [0.5, 0.02, 1e-3, 1e-5])
def test_searching_for_goals_equals_listing_them(threshold, monkeypatch):
    draw = random.Random(threshold)

    def turn():
        odds = [draw.random() ** 3 / 3 for _ in range(3)]
        acts = ([Act("inform", {f"s{draw.randrange(6)}": str(draw.randrange(3))})] for _ in "abcd")
        return suggested(6, odds, user=[Hypothesis(act, draw.random() / 4) for act in acts])

    turns = [turn(), turn()]
    wide = tracker(f"{HEARD} prune below {threshold} end", 6, 3)
    monkeypatch.setattr(goals, "_FEW", 0)
    searched = [state.top(5000) for state in wide.track(turns)]
    monkeypatch.setattr(goals, "_FEW", 10**6)
    for found, state in zip(searched, wide.track(turns), strict=True):
        assert found == [(goal, pytest.approx(p, abs=1e-12)) for goal, p in state.top(5000)]


def test_many_coins_on_one_slot():
    coins = tracker(
        "track goal separately over informable rule r: when user says inform($slot = $value)"
        " then support $slot = $value with chance 0.02 end",
        1,
        150,
    )
    turn = Turn(user=[Hypothesis(Act("inform", {"s0": str(value)}) for value in range(150))])
    marginal = coins.step(coins.start(), turn).marginals()["s0"]
    assert list(marginal.values()) == pytest.approx([(1 - 0.98**150) / 150] * 150)


def test_a_large_uncertain_set_is_read_member_by_member():
    sets = tracker(
        """scorer s = any()
        track seen as sets over informable
          rule see: when s suggests $slot = $value then support $slot = $value
        end
        track goal jointly over informable
          rule take: when seen has $slot = $value then support $slot = $value
        end""",
        1,
        60,
    )
    odds = [0.001 * (value + 1) for value in range(60)]
    state = sets.step(sets.start(), suggested(1, odds))
    assert state.probability({"s0": None}) == pytest.approx(math.prod(1 - p for p in odds))


@pytest.mark.parametrize("prune", ["", "prune below 1e-9"])
def test_too_many_goals_is_an_error_with_advice(prune):
    wide = tracker(f"{HEARD} {prune} end", 9, 5, max_goals=2000)
    with pytest.raises(RulekitError, match=r"(?s)'goal' would pass 2,000 goals.*prune.*separately"):
        wide.step(wide.start(), suggested(9, [0.2] * 5))


def test_too_many_linked_choices_is_an_error_that_names_the_rule(monkeypatch):
    monkeypatch.setattr(limits, "WORLDS", 50)
    linked = tracker(
        """scorer s = any()
        track goal jointly over informable
          rule spread: when s suggests $other = $value and $slot in informable and $slot != $other
          then support $slot = $value
        end""",
        6,
        3,
    )
    with pytest.raises(RulekitError, match="more than 50 combinations of choices: spread"):
        linked.step(linked.start(), suggested(6, [0.3] * 3))


def test_too_many_matches_is_an_error_with_its_line():
    product = tracker(
        """track goal jointly over informable
          rule r: when user says x(s0 = $a) and user says x(s0 = $b) and user says x(s0 = $c)
           and $a + $b + $c >= 0
          then support s0 = $a
        end""",
        1,
        100,
    )
    turn = Turn(user=[Hypothesis(Act("x", {"s0": str(value)}) for value in range(100))])
    with pytest.raises(RulekitError, match=r"t.rules:2:.* more than 200,000 ways"):
        product.step(product.start(), turn)


def test_weights_keep_one_row_for_the_values_never_heard():
    large = tracker(
        "track goal separately over informable"
        " rule r: when user says inform($slot = $value) then support $slot = $value"
        " update by weights: old + support + 0.00001 unknown: old-unknown end",
        1,
        99_999,
    )
    state = large.step(large.start(), Turn(user=[Hypothesis([Act("inform", {"s0": "7"})])]))
    assert state.probability({"s0": "7"}) == pytest.approx(1.00001 / 3)
    assert state.probability({"s0": "8"}) == pytest.approx(0.00001 / 3)
    assert len(state.to_json()) < 500


def test_a_long_dialog_keeps_a_small_normal_state():
    long = tracker(f"{HEARD} prune below 0.01 end", 3, 9)
    draw, state = random.Random(0), long.start()
    for _ in range(2000):
        acts = ([Act("inform", {f"s{draw.randrange(3)}": str(draw.randrange(9))})] for _ in "ab")
        state = long.step(state, suggested(0, [], user=[Hypothesis(act, 0.4) for act in acts]))
    top = state.top(1000)
    assert len(top) <= 100
    assert math.fsum(p for _, p in top) == pytest.approx(1, abs=1e-12)


def guesses(draw, count, slots, values, each):
    def acts():
        return [Act("inform", {s: draw.choice(values(s))}) for s in draw.sample(slots, each)]

    return Turn(user=[Hypothesis(acts(), draw.uniform(1, 2) / count) for _ in range(count)])


@pytest.mark.parametrize("few", [0, 10**6], ids=["searched", "listed"])
def test_too_much_work_is_an_error_with_advice(monkeypatch, few):
    monkeypatch.setattr(limits, "UPDATE_CELLS", 100_000)
    monkeypatch.setattr(goals, "_FEW", few)
    wide, draw = tracker(f"{INFORM} prune below 0.1 end", 20, 9), random.Random(0)
    turns = [guesses(draw, 50, list(wide.ontology.slots), lambda _: "012345678", 4) for _ in "ab"]
    state = wide.step(wide.start(), turns[0])
    with pytest.raises(RulekitError, match=r"(?s)too long .* through 50 hypotheses.*limit.*prune"):
        wide.step(state, turns[1])


def test_the_assistant_takes_two_dense_turns():
    assistant, draw = rulekit.load("assistant"), random.Random(0)
    slots = assistant.ontology.slots
    named = [name for name in slots if name.startswith("table.")]
    turns = [guesses(draw, 30, named, lambda s: list(slots[s].listed()), 5) for _ in "ab"]
    *_, state = assistant.track(turns)
    assert state.marginals().keys() == set(named)


def spread_over(numbers, unknown):
    text = (
        "language 1 tracker t track goal separately over informable"
        " rule r: when user says inform($slot = $value) then support $slot = $value"
        f" update by weights: 1 + support unknown: {unknown} end"
    )
    made = build(Source(name="t.rules", text=text), Ontology([Slot("n", numbers=numbers)]))
    return made.step(made.start(), Turn(user=[Hypothesis([Act("inform", {"n": "7"})])]))


def test_a_huge_range_is_never_listed():
    state = spread_over(range(1, 10**9 + 1), unknown=0)
    assert state.best() == {"n": "7"}
    assert [goal["n"] for goal, _ in state.top(4)] == ["7", "1", "10", "100"]
    assert list(state.marginals()["n"]) == ["7"]
    assert decide(state)["n"].action == "ask"
    with pytest.raises(RulekitError, match="would list 1,000,000,001 values"):
        output_turn(state)


@pytest.mark.parametrize("numbers", [range(-120, 130), range(1001, 0, -7), range(7, 8)])
def test_values_never_heard_come_in_the_order_of_their_text(numbers):
    belief = spread_over(numbers, unknown=1).belief()
    (only,) = belief.distributions
    assert list(belief.ranked(only)) == ranked(belief.goals(only))


def test_a_join_tries_only_the_rows_that_match(monkeypatch):
    rows = "".join(f"fact venue(v{n}, {n % 30}, {n // 30})\n" for n in range(900))
    join = """end track found separately over own slots name
      rule look-up:
        when goal has s0 = $a and goal has s1 = $b and venue($name, $a, $b)
        then support name = $name
    end
    """
    monkeypatch.setattr(limits, "MATCHES", 20)
    built = tracker(INFORM + join + rows, 2, 30)
    said = Turn(user=[Hypothesis([Act("inform", {"s0": "7", "s1": "2"})])])
    assert built.step(built.start(), said).best("found") == {"name": "v67"}


def test_nested_denials_are_compiled_once_each():
    test = "s.entropy > 1"
    for _ in range(14):
        test = f"not (user says hello() and {test})"
    rule = f"rule deep: when s suggests $slot = $v and {test} then support $slot = $v end"
    built = tracker(f"scorer s = any() track goal jointly over informable {rule}", 1, 2)
    said = Turn(suggestions={"s": (Suggestion("s0", "1", 0.9, {"entropy": 2.0}),)})
    assert built.step(built.start(), said).best() == {"s0": "1"}


def test_large_guards_count_as_work(monkeypatch):
    rule = """scorer s = any() track goal jointly over informable
      rule heard:
        when user says inform($slot = $value)
         and not (s suggests $one = $same and s suggests $other = $same and $one != $other)
        then support $slot = $value
    end"""
    said = [Hypothesis([Act("inform", {"s0": "1", "s1": "1"})])]
    monkeypatch.setattr(limits, "UPDATE_CELLS", 200_000)
    built = tracker(rule, 6, 6)
    with pytest.raises(RulekitError, match="take too long"):
        built.step(built.start(), suggested(6, [0.15] * 6, user=said))


def test_a_division_by_zero_in_the_file_is_as_in_a_setting():
    rule = """rule r: when user says inform($slot = $value)
      then support $slot = $value with chance min(1 / spread, 1) end"""
    built = tracker(f"parameter spread = 0 track goal jointly over informable {rule}", 1, 2)
    said = Turn(user=[Hypothesis([Act("inform", {"s0": "1"})])])
    assert built.step(built.start(), said).belief().marginal("s0")["1"] == 1
