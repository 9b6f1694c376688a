"""`rulekit compare`."""

import pytest

from tests.evaluation.made_up import write

CALLS = """ontology: restaurants
dialogs:
  - id: rightly denied
    turns:
      - {user: inform(food = thai), label: {goal: {food: thai}}}
      - {user: deny(food = thai), label: {goal: {}}}
      - {user: inform(area = north), label: {goal: {area: north}}}
  - id: misheard
    turns:
      - {user: inform(area = south), label: {goal: {area: south}}}
      - {user: deny(area = south), label: {goal: {area: south}}}
"""


@pytest.fixture
def calls(tmp_path):
    return write(tmp_path / "calls.yaml", CALLS)


def lines_of(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_each_change_names_its_slot_and_the_rule_behind_it(as_json, calls):
    before, after = as_json("compare", "yarbus", "yarbus", calls, "--disable", "deny")["studies"][
        0
    ]["runs"]
    assert (before["disabled"], after["disabled"]) == ([], ["deny"])
    assert [
        (c["dialog"], c["turn"], c["fixed"], c["slots"], c["rules"]) for c in after["changes"]
    ] == [
        ("rightly denied", 1, False, ["food"], ["deny"]),
        ("rightly denied", 2, False, ["food"], ["deny"]),
        ("misheard", 1, True, ["area"], ["deny"]),
    ]


def test_the_tables_count_by_rule_and_by_slot(cli, calls):
    lines = lines_of(cli("compare", "yarbus", "yarbus", calls, "--disable", "deny"))
    assert {"deny 1 2 -1", "food 0 2 -2", "area 1 0 +1"} <= set(lines)
    assert "misheard 1 area south unknown south deny" in lines
    assert "rightly denied 1-2 food unknown unknown thai deny" in lines


def test_a_change_that_no_rule_made(cli, tmp_path):
    twice = ["{user: inform(food = thai) at 0.4 or ack() at 0.6, label: {goal: {food: thai}}}"] * 2
    text = f"ontology: restaurants\ndialogs: [{{turns: [{', '.join(twice)}]}}]"
    data = write(tmp_path / "calls.yaml", text)
    lines = lines_of(cli("compare", "yarbus", "yarbus", data, "--set", "floor=0.45"))
    assert "(update, pruning or scorer) 0 1 -1" in lines


def test_the_changes_add_up_to_the_difference(cli, as_json, noisy):
    command = "compare", "top-hyp", "yarbus", noisy, "--disable", "inform"
    before, after = as_json(*command)["studies"][0]["runs"]
    for track, old in before["tracks"].items():
        net = sum(1 if c["fixed"] else -1 for c in after["changes"] if c["track"] == track)
        assert net == old["mistakes"] - after["tracks"][track]["mistakes"]
    short, whole = cli(*command), cli(*command, "--all")
    assert "(the first 20 of " in short.stdout
    listed = {line.split()[0] for line in lines_of(whole) if line.startswith("call-")}
    assert listed == {change["dialog"] for change in after["changes"]}


def test_only_a_significant_loss_fails_and_only_when_asked(cli, noisy, calls, tmp_path):
    deaf = write(tmp_path / "deaf.rules", 'language 1 tracker deaf use "yarbus" disable inform')
    worse = cli("compare", "yarbus", deaf, noisy, "--fail-if-worse", "-o", tmp_path / "out.md")
    assert (worse.status, "deaf is less accurate on 'goal'" in worse.stderr) == (1, True)
    assert "Broke" in worse.stdout
    assert "Broke" in (tmp_path / "out.md").read_text()

    assert cli("compare", "yarbus", deaf, noisy).status == 0
    assert cli("compare", deaf, "yarbus", noisy, "--fail-if-worse").status == 0
    assert cli("compare", "yarbus", "yarbus", noisy, "--fail-if-worse").status == 0
    by_chance = "yarbus", "yarbus", calls, "--disable", "deny"
    assert cli("compare", *by_chance, "--fail-if-worse").status == 0


def test_losing_a_track_is_worse(cli, noisy, tmp_path):
    rules = """language 1 tracker goals track goal jointly over informable
        rule inform: when user says inform($slot = $value) then support $slot = $value end"""
    data = write(tmp_path / "calls.yaml", CALLS.replace("goal: {}", "goal: {}, method: byname"))
    result = cli(
        "compare", "yarbus", write(tmp_path / "goals.rules", rules), data, "--fail-if-worse"
    )
    assert (result.status, "has lost the track 'method'" in result.stderr) == (1, True)
