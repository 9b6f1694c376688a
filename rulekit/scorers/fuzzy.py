"""A scorer that looks for the spelling of each value in the words. It needs no training."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Annotated, Final, Literal, NamedTuple

import msgspec
from rapidfuzz import fuzz, process

from rulekit.diagnostics import error
from rulekit.model.ontology import DONTCARE
from rulekit.model.scorer import ScorerSetup
from rulekit.model.turn import Suggestion, Turn
from rulekit.reading.tokens import Token, tokens_of
from rulekit.scorers.learner import parse_options
from rulekit.scorers.lexicon import Lexicon, Mention
from rulekit.scorers.values import synonyms_of
from rulekit.scorers.words import TOKENS, words_in

_SLIP: Final = 0.8
"""The likeness of a word of five letters with one of them wrong."""
_MOST_SLOTS: Final = 20
"""A spelling that more slots share says nothing, unless the system named one of them."""
_NUMBER: Final = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_ANY_DAY: Final = datetime(2000, 1, 1)
"""To find out which words are dates, it does not matter which dates they are."""


_Meanings = dict[str, tuple[str, ...]]
"""The slots that have a spelling, each with the values that it means there."""
_Numbers = dict[int, tuple[str, _Meanings]]
"""The words in digits by their place, each with what it means in the slots that take numbers."""


class _Options(msgspec.Struct, frozen=True):
    threshold: Annotated[float, msgspec.Meta(ge=0.5, le=1)] = 0.85
    match: Literal["words", "letters"] = "words"
    language: str | None = None


class _Match(NamedTuple):
    similarity: float
    places: tuple[int, ...]
    slot: str
    values: tuple[str, ...]
    """Several, if they share the synonym that was found."""


class FuzzyScorer:
    """A value's probability is the share of the recogniser's guesses in which it is found."""

    def __init__(self, setup: ScorerSetup) -> None:
        if setup.model is not None and setup.model.exists():  # `--models` names one for each.
            raise error("wrong-model", "a scorer of kind 'fuzzy' takes no model")
        self._options = parse_options(setup, _Options)
        self._slots = setup.slots
        self._meanings: dict[str, _Meanings] = defaultdict(dict)
        for name, slot in setup.slots.items():
            own = ((value, value) for value in slot.values if value != DONTCARE)
            for spelling, value in dict.fromkeys([*own, *synonyms_of(slot)]):
                if slot.resolve(value):
                    self._meanings[spelling][name] = (
                        *self._meanings[spelling].get(name, ()),
                        value,
                    )
        self._spellings = list(self._meanings)
        self._lexicon = Lexicon(((spelling, spelling) for spelling in self._spellings), TOKENS)
        self._numeric = [slot for slot in setup.slots.values() if slot.value_type == "number"]
        self._finder = None
        has_numbers = self._numeric or any(map(_NUMBER.fullmatch, self._spellings))
        if self._options.language and has_numbers:
            from rulekit.reading.typed.finder import finder_of

            self._finder = finder_of(self._options.language)

    def suggest(self, turn: Turn) -> Iterable[Suggestion]:
        """The best match for each slot or, for a set, every match."""
        shares: dict[tuple[str, str], float] = defaultdict(float)
        best: dict[tuple[str, str], tuple[_Match, list[str]]] = {}
        named = {name for act in turn.system for name, _ in act.arguments}
        for guess in turn.words:
            tokens = tokens_of(guess.text)
            indexed = list(words_in(tokens))
            words = [word for _, word in indexed]
            numbers = self._numbers(tokens, indexed)
            if self._options.match == "words":
                matches = self._by_words(words, numbers, named)
            else:
                matches = self._by_letters(guess.text, numbers)
            kept = self._without_times(list(matches), tokens, [at for at, _ in indexed], named)
            # Of equally good matches the last wins, as in "not thai, greek".
            chosen = {(m.slot, self._slots[m.slot].many and m.values): m for m in sorted(kept)}
            for match in chosen.values():
                for key in ((match.slot, value) for value in match.values):
                    shares[key] += guess.score / len(match.values)
                    best[key] = max(best.get(key, (match, words)), (match, words))
        return [
            Suggestion(*key, shares[key], {"similarity": match.similarity}, _shown(match, words))
            for key, (match, words) in best.items()
        ]

    def _numbers(self, tokens: Sequence[Token], indexed: list[tuple[int, str]]) -> _Numbers:
        found: _Numbers = {}
        for place, (at, word) in enumerate(indexed if self._numeric else ()):
            before = tokens[at - 1]
            is_negative = (
                at and before.text == "-" and not tokens[at].gap and (at == 1 or before.gap)
            )
            if _NUMBER.fullmatch(number := f"-{word}" if is_negative else word):
                values = ((slot.name, slot.resolve(number)) for slot in self._numeric)
                found[place] = number, {name: (value,) for name, value in values if value}
        return found

    def _without_times(
        self, matches: list[_Match], tokens: Sequence[Token], owners: list[int], named: set[str]
    ) -> list[_Match]:
        """Leaves out the numbers in "7 pm" and "May 5", unless the system named their slot.

        `owners` has the index of each word's token.
        """
        doubtful = {
            m
            for m in matches
            if m.places and m.slot not in named and _NUMBER.fullmatch(m.values[0])
        }
        if not (self._finder and doubtful):
            return matches
        typed = self._finder.mentions(tokens, _ANY_DAY, ("date", "time", "number"))
        taken = {
            at
            for m in typed
            if m.score >= 0.5 and m.type != "number"
            for at in range(m.start, m.end)
        }
        taken -= {m.start for m in typed if m.type == "number"}
        return [m for m in matches if m not in doubtful or owners[m.places[0]] not in taken]

    def _counts(self, mention: Mention[str]) -> bool:
        least = self._options.threshold
        between = mention.places[-1] - mention.places[0] + 1 - len(mention.places)
        # A small word may be left out, but none may be another: "not indian" is no "north indian".
        mistaken = 0 < mention.least_likeness < min(least, _SLIP)
        # Nor is "eat" a slip for "east", or "inexpensive" for "expensive".
        risky = mention.likeness < 1 - 1e-9 and (mention.letters < 5 or not mention.prefix)
        return mention.likeness >= least and between <= 1 and not (mistaken or risky)

    def _by_words(self, words: list[str], numbers: _Numbers, named: set[str]) -> Iterator[_Match]:
        found = [
            (round(mention.likeness, 6), mention.places, spelling, self._meanings[spelling])
            for mention in filter(self._counts, self._lexicon.mentions(words))
            for spelling in mention.meanings
        ]
        found += [(1, (place,), *number) for place, number in numbers.items()]
        stretches = {frozenset(places) for _, places, _, _ in found if len(places) > 1}
        by_spelling: dict[tuple[float, tuple[int, ...], str], _Meanings] = defaultdict(dict)
        for likeness, places, spelling, meanings in found:
            # The "north" of "north american" is no area.
            if not any(other > set(places) for other in stretches):
                by_spelling[likeness, places, spelling].update(meanings)
        for (likeness, places, _), meanings in by_spelling.items():
            yield from (_Match(likeness, places, *meant) for meant in _meant(meanings, named))

    def _by_letters(self, text: str, numbers: _Numbers) -> Iterator[_Match]:
        """As the baseline of DSTC5 matches: any stretch of letters will do."""
        least = 100 * self._options.threshold
        for spelling, score, _ in process.extract(
            text, self._spellings, scorer=fuzz.partial_ratio, limit=None, score_cutoff=least
        ):
            if score > least or score == 100:
                yield from (_Match(score / 100, (), *m) for m in self._meanings[spelling].items())
        for place, (_, meanings) in numbers.items():
            yield from (_Match(1, (place,), *meaning) for meaning in meanings.items())


def _meant(meanings: _Meanings, named: set[str]) -> list[tuple[str, tuple[str, ...]]]:
    """A spelling that slots share goes to those that the system named, if it named one."""
    asked = [meaning for meaning in meanings.items() if meaning[0] in named or len(meanings) == 1]
    if asked or len(meanings) > _MOST_SLOTS:
        return asked
    return [(slot, values) for slot, values in meanings.items() if values != (DONTCARE,)]


def _shown(match: _Match, words: list[str]) -> tuple[tuple[str, float], ...]:
    if not match.places:
        return ()
    return tuple((word, (n in match.places) / len(match.places)) for n, word in enumerate(words))
