"""A scorer that looks for the spelling of each value in the words. It needs no training."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, Final, Literal, NamedTuple

import msgspec
from rapidfuzz import fuzz, process

from rulekit.diagnostics import error
from rulekit.model.ontology import DONTCARE
from rulekit.model.scorer import ScorerSetup
from rulekit.model.turn import Suggestion, Turn
from rulekit.scorers.learner import parse_options
from rulekit.scorers.lexicon import Lexicon, Mention
from rulekit.scorers.values import spellings_of
from rulekit.scorers.words import words_of

_SLIP: Final = 0.8
"""The likeness of a word of five letters with one of them wrong."""


class _Options(msgspec.Struct, frozen=True):
    threshold: Annotated[float, msgspec.Meta(ge=0.5, le=1)] = 0.85
    match: Literal["words", "letters"] = "words"


class _Match(NamedTuple):
    similarity: float
    places: tuple[int, ...]
    slot: str
    value: str


class FuzzyScorer:
    """A value's probability is the share of the recogniser's guesses in which it is found."""

    def __init__(self, setup: ScorerSetup) -> None:
        if setup.model is not None and setup.model.exists():  # `--models` names one for each.
            raise error("wrong-model", "a scorer of kind 'fuzzy' takes no model")
        self._options = parse_options(setup, _Options)
        self._slots = setup.slots
        self._meanings = defaultdict(list)
        for slot in setup.slots.values():
            for spelling, value in spellings_of(slot):
                self._meanings[spelling].append((slot.name, value))
        self._spellings = list(self._meanings)
        self._lexicon = Lexicon((spelling, spelling) for spelling in self._spellings)

    def suggest(self, turn: Turn) -> Iterable[Suggestion]:
        """The best match for each slot or, for a set, every match."""
        shares: dict[tuple[str, str], float] = defaultdict(float)
        best: dict[tuple[str, str], tuple[_Match, list[str]]] = {}
        named = {name for act in turn.system for name, _ in act.arguments}
        for guess in turn.words:
            words = words_of(guess.text)
            by_words = self._options.match == "words"
            matches = self._by_words(words, named) if by_words else self._by_letters(guess.text)
            # Of equally good matches the last wins, as in "not thai, greek".
            chosen = {(m.slot, self._slots[m.slot].many and m.value): m for m in sorted(matches)}
            for match in chosen.values():
                key = match.slot, match.value
                shares[key] += guess.score
                best[key] = max(best.get(key, (match, words)), (match, words))
        return [
            Suggestion(*key, shares[key], {"similarity": match.similarity}, _shown(match, words))
            for key, (match, words) in best.items()
        ]

    def _counts(self, mention: Mention[str]) -> bool:
        least = self._options.threshold
        between = mention.places[-1] - mention.places[0] + 1 - len(mention.places)
        # A small word may be left out, but none may be another: "not indian" is no "north indian".
        mistaken = 0 < mention.least_likeness < min(least, _SLIP)
        # Nor is "eat" a slip for "east", or "inexpensive" for "expensive".
        risky = mention.likeness < 1 - 1e-9 and (mention.letters < 5 or not mention.prefix)
        return mention.likeness >= least and between <= 1 and not (mistaken or risky)

    def _by_words(self, words: list[str], named: set[str]) -> Iterator[_Match]:
        found = list(filter(self._counts, self._lexicon.mentions(words)))
        for mention in found:
            # The "north" of "north american" is no area.
            if not any(set(mention.places) < set(other.places) for other in found):
                for spelling in mention.meanings:
                    for meaning in _meant(self._meanings[spelling], named):
                        yield _Match(round(mention.likeness, 6), mention.places, *meaning)

    def _by_letters(self, text: str) -> Iterator[_Match]:
        """As the baseline of DSTC5 matches: any stretch of letters will do."""
        least = 100 * self._options.threshold
        for spelling, score, _ in process.extract(
            text, self._spellings, scorer=fuzz.partial_ratio, limit=None, score_cutoff=least
        ):
            if score > least or score == 100:
                yield from (_Match(score / 100, (), *m) for m in self._meanings[spelling])


def _meant(meanings: list[tuple[str, str]], named: set[str]) -> list[tuple[str, str]]:
    """A spelling that slots share goes to those that the system named, if it named one."""
    if len(meanings) == 1:
        return meanings
    asked = [(slot, value) for slot, value in meanings if slot in named]
    return asked or [(slot, value) for slot, value in meanings if value != DONTCARE]


def _shown(match: _Match, words: list[str]) -> tuple[tuple[str, float], ...]:
    if not match.places:
        return ()
    return tuple((word, (n in match.places) / len(match.places)) for n, word in enumerate(words))
