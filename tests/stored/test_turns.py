"""A turn's facts, its `now` and the order of its acts, in dialog files and in the stores."""

from pathlib import Path

import pytest

from rulekit import Place, RulekitError, parse_turn
from rulekit.formats.corpora.opening import open_corpus
from rulekit.language.notation import spell_turn
from rulekit.model.act import ActSet
from rulekit.service.stored_turns import read_turn

HERE = Path(__file__).parent
TURN = """\
system: offer(t = 9), offer(t = 10), select(d = tue, d = mon)
facts: free(9), near(a, b), shut()
user: select(nth = 2)"""


@pytest.mark.parametrize("name", ["dialogs-1-facts.jsonl", "dialogs-1-facts.yaml"])
def test_version_1_of_dialogs_with_facts(name):
    (dialog,) = open_corpus(HERE / name).dialogs()
    assert list(map(spell_turn, dialog.turns)) == [TURN]


def test_version_2_of_a_stored_turn():
    sent = read_turn((HERE / "stored-turn-2.json").read_bytes(), Place())
    assert spell_turn(sent.turn) == TURN
    assert sent.tracked.context == {"now": "2027-03-04T10:00:00"}


def test_version_1_sorted_the_acts_and_so_has_no_order():
    offers = b'{"act":"offer","slots":[["t","10"]]},{"act":"offer","slots":[["t","9"]]}'
    sent = read_turn(b'{"system":[%s]}' % offers, Place())
    assert not isinstance(sent.turn.system, ActSet)
    assert sent.is_repeated_by(parse_turn("system: offer(t = 9), offer(t = 10) user: nothing"))


def test_a_later_version_is_refused_as_such():
    with pytest.raises(RulekitError, match="bad-version"):
        read_turn(b'{"version":3,"new":1}', Place())
