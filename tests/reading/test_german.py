"""`assistant-de` reads German. The sentences are model-labelled."""

import pytest

from tests.reading import sentence_lists


@pytest.mark.parametrize("name, system, words, acts", list(sentence_lists.cases("german")))
def test_the_likeliest_acts(name, system, words, acts):
    sentence_lists.assert_likeliest_acts("german", name, system, words, acts)


def test_every_phrase_is_tried():
    # That phrase is for a word that means both "nein" and "kein".
    assert sentence_lists.untried_phrases("german") == ["none-of-it"]


def test_whole_dialogs(cli):
    result = cli("test", sentence_lists.HERE / "german" / "praxis.rules")
    assert result.status == 0, result.stdout + result.stderr


def test_woz_from_words(cli, real_data):
    assert sentence_lists.woz_accuracy(cli, real_data, "de") >= 0.55
