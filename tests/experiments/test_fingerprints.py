"""Dialogs that a tracker may tell apart have different digests."""

from rulekit import parse_turn
from rulekit.experiments.fingerprints import dialog_digest
from rulekit.model.dialog import Dialog


def digests(*texts):
    return {dialog_digest(Dialog("d", (parse_turn(text),))) for text in texts}


def test_facts_count_and_so_does_an_order_that_the_user_refers_to():
    orders = "system: offer(t = 1), offer(t = 2)", "system: offer(t = 2), offer(t = 1)"
    assert len(digests(*(f"{system} user: select(nth = 1)" for system in orders))) == 2
    assert len(digests(*(f"{system} user: affirm()" for system in orders))) == 1
    assert len(digests(*(f"{f} user: nothing" for f in ("", "facts: a()", "facts: a(1)")))) == 3
