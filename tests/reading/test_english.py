"""Each English phrase gives the acts that it should. The sentences are model-labelled."""

import pytest

from tests.reading import sentence_lists


@pytest.mark.parametrize("name, system, words, acts", list(sentence_lists.cases("english")))
def test_the_likeliest_acts(name, system, words, acts):
    sentence_lists.assert_likeliest_acts("english", name, system, words, acts)


def test_every_phrase_is_tried():
    assert sentence_lists.untried_phrases("english") == []
