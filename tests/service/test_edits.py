"""Edited files are picked up, and a broken edit leaves the old rules serving."""

import pickle

import pytest

from rulekit import RulekitError
from rulekit.service.loading import LoadOptions
from rulekit.service.reloading import Reloader
from rulekit.tracker.settings import Settings
from tests.service.processes import Server
from tests.waiting import eventually

MAIN = 'language 1 tracker bot ontology "./menu.yaml" use "./part.rules"\n'
PART = """language 1 tracker part
track goal jointly over informable
  rule inform: when user says inform($slot = $value) then support $slot = $value with chance 0.5
end
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)

    write("bot.rules", MAIN)
    write("part.rules", PART)
    write("menu.yaml", "slots:\n  food: [thai]\n")
    write("levels.yaml", "accept: 0.9\n")
    return write


def test_edits_while_a_dialog_goes_on(tmp_path, write):
    with Server(tmp_path, "bot.rules", "--thresholds", "levels.yaml") as server:

        def health():
            return server.get("/health").body

        def edit(name, text):
            before = health()
            write(name, text)
            eventually(lambda: health() != before)
            return health()["status"]

        def food(value):
            answer = server.post("d", user=f"inform(food = {value})")
            return answer.body["marginals"]["goal"]["food"]

        assert food("thai") == {"thai": 0.5}
        assert edit("part.rules", PART.replace("then", "than")) == "stale"
        assert "part.rules:3:" in health()["problem"]
        eventually(lambda: health()["problem"] in server.log)
        eventually(lambda: "rulekit_stale 1" in server.get("/metrics").body)
        assert food("thai") == {"thai": 0.75}
        assert server.get("/dialogs/d/explain").body["matches_state"]

        # The dialog goes on from its state, which a replay no longer reaches.
        assert edit("part.rules", PART.replace("0.5", "0.2")) == "ok"
        assert food("thai") == pytest.approx({"thai": 0.8})
        explained = server.get("/dialogs/d/explain").body
        assert not explained["matches_state"]
        assert explained["text"].startswith("The rules have changed")

        assert edit("menu.yaml", "slots:\n  food: [thai, greek]\n") == "ok"
        assert food("greek") == pytest.approx({"thai": 0.64, "greek": 0.2})
        assert edit("levels.yaml", "accept: 0.6\n") == "ok"
        assert server.get("/dialogs/d").body["decisions"]["food"]["action"] == "accept"

        # A new track starts empty, beside those that go on.
        assert edit("bot.rules", MAIN + "track mood as one of calm, cross end") == "ok"
        assert server.get("/dialogs/d").body["marginals"] == {
            "goal": {"food": pytest.approx({"thai": 0.64, "greek": 0.2})},
            "mood": {},
        }

        # A track of another kind no longer fits the state, so all four turns are played again.
        separately = PART.replace("0.5", "0.2").replace("jointly", "separately")
        assert edit("part.rules", separately) == "ok"
        replayed = server.get("/dialogs/d").body["marginals"]
        thai = (1 - 0.8**3) * 0.8
        assert replayed == {
            "goal": {"food": pytest.approx({"thai": thai, "greek": 0.2})},
            "mood": {},
        }
        assert food("greek") == pytest.approx({"thai": thai * 0.8, "greek": 0.36})
        assert server.get("/dialogs/d/explain").body["matches_state"]

        assert edit("menu.yaml", "slots:\n  food: [greek]\n") == "ok"
        assert food("greek") == pytest.approx({"greek": 1 - 0.8**3})
        assert "the ontology is './menu.yaml'" in server.log
        assert "Traceback" not in server.log


def follow(path):
    return Reloader(LoadOptions(str(path), None, Settings(), None, None))


def test_a_file_is_not_read_while_it_is_still_changing(tmp_path, write):
    rules = follow(tmp_path / "bot.rules")
    write("part.rules", "language 1 tracker part\n")
    assert rules.refresh() is None
    write("part.rules", PART)
    assert [rules.refresh() for _ in range(3)] == [None, "loaded", None]


def test_an_edit_can_be_mended_by_making_the_file_that_it_names(tmp_path, write):
    rules = follow(tmp_path / "bot.rules")
    write("bot.rules", MAIN + 'use "./new.rules"')
    assert eventually(rules.refresh) == "broken"
    write("new.rules", "language 1 tracker new parameter p = 1")
    assert eventually(rules.refresh) == "loaded"
    assert rules.loaded.tracker.parameters == {"p": 1}


def test_an_edit_to_a_table_is_followed(tmp_path, write):
    write("menu.yaml", "slots: {food: [thai]}\ntables: {venues: ./venues.csv}")
    write("venues.csv", "name,food\nwok,thai\n")
    rules = follow(tmp_path / "bot.rules")
    before = rules.loaded.tracker.ontology
    write("venues.csv", "name,food\nwok,thai\nsiam,thai\n")
    assert eventually(rules.refresh) == "loaded"
    assert rules.loaded.tracker.ontology != before


def test_a_link_that_is_pointed_elsewhere_is_followed(tmp_path, write):
    write("next.rules", MAIN.replace("tracker bot", "tracker next"))
    (link := tmp_path / "live.rules").symlink_to("bot.rules")
    rules = follow(link)
    link.unlink()
    link.symlink_to("next.rules")
    assert eventually(rules.refresh) == "loaded"
    assert rules.loaded.tracker.program.name == "next"


def test_a_worker_that_starts_during_a_broken_edit_has_rules(tmp_path, write):
    sent = pickle.dumps(follow(tmp_path / "bot.rules"))
    (tmp_path / "part.rules").unlink()
    rules = pickle.loads(sent)
    assert rules.refresh(settled=True) == "broken"
    assert list(rules.loaded.tracker.layouts) == ["goal"]


def test_a_scorer_that_cannot_be_made_fails_the_load(tmp_path, write):
    rule = "rule heard: when words suggests $slot = $value then support $slot = $value"
    write("bot.rules", f"{MAIN} scorer words = fuzy() extend goal {rule} end")
    with pytest.raises(RulekitError, match="did you mean 'fuzzy'"):
        follow(tmp_path / "bot.rules")
