"""`assistant-it` reads Italian. The sentences are model-labelled."""

import pytest

from tests.reading import sentence_lists


@pytest.mark.parametrize("name, system, words, acts", list(sentence_lists.cases("italian")))
def test_the_likeliest_acts(name, system, words, acts):
    sentence_lists.assert_likeliest_acts("italian", name, system, words, acts)


def test_every_phrase_is_tried():
    assert sentence_lists.untried_phrases("italian") == []


def test_whole_dialogs(cli):
    result = cli("test", sentence_lists.HERE / "italian" / "studio.rules")
    assert result.status == 0, result.stdout + result.stderr


def test_woz_from_words(cli, real_data):
    assert sentence_lists.woz_accuracy(cli, real_data, "it") >= 0.7
