"""The paper's preprocessing, for English: keeps words by their part of speech, and stems them."""

from collections.abc import Container
from functools import lru_cache
from typing import Final

from rulekit import limits
from rulekit.diagnostics import missing_extra
from rulekit.scorers.words import Splitter

try:
    import simplemma
    import snowballstemmer
    from textblob.en import tag
except ImportError:
    raise missing_extra("the preset 'paper'", "neural") from None

_KEPT: Final = ("NN", "VB", "JJ", "IN", "CD")
"""Nouns, verbs, adjectives, prepositions and numerals."""
_EMPTY: Final = frozenset({"be", "have", "do", "uh", "um", "umm", "ah", "ha", "s", "m", "d", "ll"})
"""Auxiliaries, hesitations and the ends of contractions, which the tagger takes for more."""


@lru_cache(limits.MEMO_ENTRIES)
def term(word: str) -> str:
    """The Porter stem of the word's lemma."""
    lemma = simplemma.lemmatize(word, "en").casefold()
    return str(snowballstemmer.stemmer("porter").stemWord(lemma)) or word


def _words(text: str, splitter: Splitter) -> list[str]:
    return [word.strip("'") for word in splitter.words_of(text)]


def name_terms(name: str, splitter: Splitter) -> list[str]:
    """Of a value's name, all of whose words count."""
    return [term(word) for word in _words(name, splitter)]


def kept_words(text: str, ontology_terms: Container[str], splitter: Splitter) -> list[str]:
    """The words that pass the filter. The ontology's all do: "north" is often tagged an adverb."""
    words = _words(text, splitter)
    tags = tag(" ".join(words), tokenize=False) if words else []
    return [
        word
        for word, (_, part) in zip(words, tags, strict=True)
        if term(word) in ontology_terms or (part.startswith(_KEPT) and term(word) not in _EMPTY)
    ]
