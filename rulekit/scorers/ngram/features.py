"""Describes a turn to the network: the turn as a whole, each slot, and each likely value."""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from rulekit.model.act import in_order
from rulekit.model.ontology import DONTCARE, Slot
from rulekit.model.turn import Turn
from rulekit.scorers.ngram.likeness import Likeness, Matcher, sound_of
from rulekit.scorers.values import spellings_of, values_of
from rulekit.scorers.words import Splitter

_CANDIDATES: Final = 8
"""How many values of each slot get a close look."""
_HYPOTHESES: Final = 12
_WORDS: Final = 80
_FLATTENING: Final = 0.35
"""A recogniser is too sure of its first guess, so its posteriors are raised to this power."""
_ALIKE: Final = 0.7
MEASURES: Final = 28
"""How many `_measures` and `_confidence` give together."""

_Bag = defaultdict[str, float]


class Features(NamedTuple):
    """One turn. Its bags are those of the turn, of each slot, and of each candidate."""

    keys: NDArray[np.int64]
    weights: NDArray[np.float32]
    sizes: NDArray[np.int64]
    """How many of the keys each bag has."""
    candidates: NDArray[np.int64]
    """Numbers in `Describer.pairs`, slot by slot."""
    measures: NDArray[np.float32]
    """By candidate, each spread around 0."""


def keys_of(names: Iterable[str]) -> NDArray[np.int64]:
    """The numbers that stand for features in a model."""
    return np.array([zlib.crc32(name.encode(errors="replace")) for name in names], np.int64)


class Describer:
    """Describes turns for one set of slots."""

    def __init__(self, slots: Sequence[Slot], splitter: Splitter) -> None:
        self._splitter = splitter
        self.slots = [slot for slot in slots if values_of(slot)]
        self.pairs = [(slot.name, value) for slot in self.slots for value in values_of(slot)]
        self.numbers = {pair: number for number, pair in enumerate(self.pairs)}
        ends = np.cumsum([len(values_of(slot)) for slot in self.slots]).tolist()
        self.spans = [slice(*span) for span in zip([0, *ends], ends, strict=False)]
        """Where each slot's values lie in `pairs`."""
        self.counts = [min(span.stop - span.start, _CANDIDATES) for span in self.spans]
        """How many candidates each slot has."""
        spellings: list[list[str]] = [[] for _ in self.pairs]
        for slot in self.slots:
            for spelling, value in spellings_of(slot):
                spellings[self.numbers[slot.name, value]].append(spelling)
        self._matcher = Matcher(spellings, splitter)
        self._lengths = np.array([len(value) for _, value in self.pairs])
        self._always = np.array([value == DONTCARE for _, value in self.pairs])
        # The networks of all folds ask about the same turns.
        self._known: WeakKeyDictionary[Turn, Features] = WeakKeyDictionary()

    def describe(self, turn: Turn) -> Features:
        """The features of a turn."""
        if (features := self._known.get(turn)) is None:
            features = self._known[turn] = self._features(turn)
        return features

    def _features(self, turn: Turn) -> Features:
        hypotheses, posteriors = _hypotheses(turn, self._splitter)
        weights = posteriors**_FLATTENING / (posteriors**_FLATTENING).sum()
        likeness = self._matcher.match(hypotheses)
        whole = _Bag(float)
        by_slot = {slot.name: _Bag(float, {f"slot {slot.name}": 1}) for slot in self.slots}
        by_value: defaultdict[int, _Bag] = defaultdict(lambda: _Bag(float))
        for name, slot, value, weight in _arguments(turn):
            whole[f"{name} {slot}"] += weight
            if slot in by_slot:
                by_slot[slot][f"{name} of this slot"] += weight
            for number in self._named(slot, value):
                by_value[number][f"{name} of this value"] += weight

        rank = weights @ likeness.leading**4 + likeness.letters.max(0) + likeness.sounds.max(0)
        rank[list(by_value)] += 3
        rank[self._always] += 6
        candidates = np.concatenate(
            [
                span.start + np.argsort(-rank[span], kind="stable")[:count]
                for span, count in zip(self.spans, self.counts, strict=True)
            ]
        )
        chosen = likeness.of(candidates)
        tagged = [list(words) for words in hypotheses]
        for row, column in np.argwhere(chosen.letters + chosen.sounds >= 2 * _ALIKE).tolist():
            number, (start, end) = candidates[column], chosen.stretch(row, column)
            alike = float(chosen.letters[row, column])
            for name in _surroundings(hypotheses[row], start, end):
                by_value[number][name] += float(weights[row]) * alike**3
            if alike == 1 and self.pairs[number][1] not in by_slot:
                tagged[row][start:end] = [f"<{self.pairs[number][0]}>", *[""] * (end - start - 1)]
        for words, tags, weight in zip(hypotheses, tagged, weights.tolist(), strict=True):
            for name in dict.fromkeys([*_grams(words), *_grams(tags), *_sounds(words)]):
                whole[name] += weight
        whole["doubt"], whole["words"] = 1 - float(posteriors[0]), float(bool(turn.words))
        bags = [whole, *by_slot.values(), *(by_value[number] for number in candidates.tolist())]
        measures = _measures(chosen, posteriors, weights, self._lengths[candidates])
        confidence = np.tile(_confidence(turn, len(hypotheses[0])), (len(candidates), 1))
        return Features(
            keys_of(name for bag in bags for name in bag),
            np.sqrt(np.array([w for bag in bags for w in bag.values()], np.float32).clip(0, 1)),
            np.array(list(map(len, bags))),
            candidates,
            (3 * (np.concatenate([measures, confidence], axis=1) - 0.3)).astype(np.float32),
        )

    def _named(self, slot: str, value: str | None) -> Iterator[int]:
        """The values that an act's argument names. `request(phone)` names a requested slot."""
        for pair in dict.fromkeys([(slot, value or ""), ("requested", slot)]):
            if pair in self.numbers:
                yield self.numbers[pair]


@lru_cache(4)
def describer_of(slots: tuple[Slot, ...], splitter: Splitter) -> Describer:
    """One for all the networks of a model, so that each turn is described once."""
    return Describer(slots, splitter)


def _hypotheses(turn: Turn, splitter: Splitter) -> tuple[list[list[str]], NDArray[np.float64]]:
    """The words of the likeliest hypotheses, with probabilities that sum to 1."""
    best = sorted((u for u in turn.words if u.score), key=lambda u: -u.score)[:_HYPOTHESES]
    scores = np.array([utterance.score for utterance in best] or [1.0])
    # Transcripts, and many who type, leave apostrophes out.
    texts = [utterance.text.replace("'", "").replace("’", "") for utterance in best] or [""]
    return [splitter.words_of(text)[:_WORDS] for text in texts], scores / scores.sum()


def _arguments(turn: Turn) -> Iterator[tuple[str, str, str | None, float]]:
    """The speaker and act, slot, value and probability of each argument in the turn."""
    speeches = [("system", turn.system, 1.0), *(("user", h.acts, h.score) for h in turn.user)]
    for speaker, acts, weight in speeches:
        for act in in_order(acts):
            for slot, value in (("", None), *act.arguments):
                yield f"{speaker}:{act.name}", slot, value, weight


def _grams(words: Sequence[str]) -> list[str]:
    row = ["^", *filter(None, words), "$"]
    return [" ".join(row[at : at + n]) for n in (1, 2, 3) for at in range(len(row) - n + 1)]


def _sounds(words: Sequence[str]) -> list[str]:
    """Runs of sounds, across the ends of words: "can a piece" shares most with "canapes"."""
    row = "".join(map(sound_of, words))
    return ["~" + row[at : at + 4] for at in range(len(row) - 3)]


def _surroundings(words: Sequence[str], start: int, end: int) -> list[str]:
    before, after = ["^", "^", *words[:start]][-2:], [*words[end:], "$", "$"][:2]
    return [
        f"{before[1]} _",
        f"{before[0]} {before[1]} _",
        f"_ {after[0]}",
        f"_ {after[0]} {after[1]}",
        f"{before[1]} _ {after[0]}",
        "as " + " ".join(words[start:end]),
    ]


def _confidence(turn: Turn, words: int) -> list[float]:
    """How sure the recogniser is of a list whose first guess has this many words."""
    scores = [utterance.score for utterance in turn.words]
    best = max(scores, default=0.0)
    per_word = best ** (1 / (words + 1))
    return [best, sum(scores), 1 + math.log(best + 5e-5) / 8, per_word, math.log1p(words) / 3]


def _measures(
    likeness: Likeness,
    posteriors: NDArray[np.float64],
    weights: NDArray[np.float64],
    lengths: NDArray[np.int64],
) -> NDArray[np.float32]:
    """How well the list matches each candidate: by its first entry, its best, and several means."""
    exact = (likeness.letters == 1).astype(float)
    columns = [lengths.clip(0, 20) / 10, (exact / np.arange(1, len(exact) + 1)[:, None]).max(0)]
    columns.append(np.log1p(1e4 * (posteriors @ exact)) / 9)
    for table in (exact, likeness.letters**3, likeness.sounds**3, likeness.leading**3):
        columns += [table[0], table.max(0), table.mean(0), weights @ table, posteriors @ table]
    return np.stack(columns, axis=1, dtype=np.float32)
