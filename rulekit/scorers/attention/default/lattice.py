"""Flattens a recogniser's n-best list into one row of weighted words."""

from collections.abc import Sequence
from typing import Final

import attrs
from rapidfuzz.distance import Indel

from rulekit.model.turn import Utterance
from rulekit.scorers.words import Splitter

_GUESSES: Final = 10
_LONG: Final = 500
"""No more guesses are set into a row of this many words."""
_FLATTENING: Final = 0.35


@attrs.define
class Word:
    """A word, and how much of the list has it at this place."""

    text: str
    first: bool
    """It is in the likeliest guess."""
    weight: float = 0.0
    flat_weight: float = 0.0
    """With the guesses' scores brought closer, since recognisers are too sure of themselves."""


def flatten(utterances: Sequence[Utterance], splitter: Splitter) -> list[Word]:
    """The likeliest guess, with each word that another adds set in beside its neighbours."""
    guesses = sorted((u for u in utterances if u.score > 0), key=lambda u: -u.score)[:_GUESSES]
    total = sum(guess.score for guess in guesses)
    flat_total = sum(guess.score**_FLATTENING for guess in guesses)
    row: list[Word] = []
    for guess in guesses:
        texts, merged = splitter.words_of(guess.text), []
        for step in Indel.opcodes([word.text for word in row], texts):
            words = row[step.src_start : step.src_end]
            if step.tag == "insert":
                words = [
                    Word(t, guess is guesses[0]) for t in texts[step.dest_start : step.dest_end]
                ]
            if step.tag != "delete":
                for word in words:
                    word.weight += guess.score / total
                    word.flat_weight += guess.score**_FLATTENING / flat_total
            merged += words
        row = merged
        if len(row) >= _LONG:
            break
    return row
