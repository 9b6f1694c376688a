"""Turns a turn into the numbers that the default model reads."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Final

import attrs
import msgspec
import numpy as np
from numpy.typing import NDArray

from rulekit import limits
from rulekit.model.ontology import DONTCARE, Slot
from rulekit.model.turn import Turn
from rulekit.scorers.attention.default.lattice import Word, flatten
from rulekit.scorers.lexicon import Lexicon, Mention
from rulekit.scorers.values import spellings_of, values_of
from rulekit.scorers.words import TOKENS, Splitter

Floats = NDArray[np.float32]

WORD_FEATURES: Final = 4
FLAT_WEIGHT, OPENING = 1, 3
HINT_FEATURES: Final = 3
SLOT_FEATURES: Final = 3
"""Besides one for each system act."""
NAMED: Final = 2
"""The slot feature for "some act of the system names this slot"."""
MENTION_FEATURES: Final = 17
"""Besides one for each system act."""

_RARE_ACT: Final = 0.003
"""The share of turns under which a system act is ignored: too few to learn what it means."""


@lru_cache(limits.MEMO_ENTRIES)
def _pieces(word: str) -> list[str]:
    """The word itself and its character n-grams."""
    marked = f"<{word[:30]}>"
    grams = (marked[i : i + n] for n in (3, 4, 5) for i in range(len(marked) - n + 1))
    return list(dict.fromkeys((marked, *grams)))


def _cues(turn: Turn) -> list[str]:
    return [f"{key}={value}" for key, value in sorted(turn.context.items())]


class Vocabulary(msgspec.Struct, frozen=True):
    """What the training data held. Of the values it knows nothing."""

    pieces: list[str]
    cues: list[str]
    """The system's words, and the context."""
    acts: list[str]
    slots: list[str]


def vocabulary_of(turns: Sequence[Turn], slots: Mapping[str, Slot]) -> Vocabulary:
    """All that is common enough in these turns to learn something about."""
    words_of = TOKENS.words_of
    words = Counter(w for turn in turns for w in {w for u in turn.words for w in words_of(u.text)})
    pieces: Counter[str] = Counter()
    for word, count in words.items():
        pieces.update(dict.fromkeys(_pieces(word), count))
    for slot in slots.values():
        names = (slot.name, *values_of(slot)[:200])
        pieces.update({piece: 2 for name in names for w in words_of(name) for piece in _pieces(w)})
    cues = Counter(cue for turn in turns for cue in {*words_of(turn.system_words), *_cues(turn)})
    acts = Counter(name for turn in turns for name in {act.name for act in turn.system})

    def common(counts: Counter[str], least: float) -> list[str]:
        return sorted(key for key, count in counts.items() if count >= least)

    return Vocabulary(
        common(pieces, 2),
        common(cues, max(3, _RARE_ACT * len(turns))),
        common(acts, _RARE_ACT * len(turns)),
        list(slots),
    )


@attrs.frozen
class Features:
    """One turn. Its row of words begins with a place that stands for the system's turn."""

    words: list[str]
    word_features: Floats
    hints: Floats
    """For each word and slot: how far the word looks like one of its values, or like its name."""
    acts: Floats
    cues: list[int]
    slot_features: Floats
    mentions: NDArray[np.int64]
    """Rows of a value's number, and its first and last place."""
    mention_features: Floats


class Featurizer:
    """Makes features for the slots of one tracker, whose values it numbers in one row."""

    def __init__(
        self, vocabulary: Vocabulary, slots: Mapping[str, Slot], splitter: Splitter
    ) -> None:
        self.vocabulary, self.splitter = vocabulary, splitter
        self.slots = list(slots.values())
        self.values = [(s, value) for s, slot in enumerate(self.slots) for value in values_of(slot)]
        self.numbers = {(self.slots[s].name, value): v for v, (s, value) in enumerate(self.values)}
        self._slot_numbers = {name: s for s, name in enumerate(slots)}
        self._pieces = {piece: n for n, piece in enumerate(vocabulary.pieces)}
        self._cues = {cue: n for n, cue in enumerate(vocabulary.cues)}
        self._acts = {act: n for n, act in enumerate(vocabulary.acts)}
        spellings = (
            (spelling, self.numbers[slot.name, value])
            for slot in self.slots
            for spelling, value in spellings_of(slot)
        )
        names = ((word, s) for s, name in enumerate(slots) for word in splitter.words_of(name))
        self._lexicon, self._names = Lexicon(spellings, splitter), Lexicon(names, splitter)

    def pieces(self, word: str) -> list[int]:
        """The rows of the embedding table whose mean is this word's vector."""
        return [self._pieces[piece] for piece in _pieces(word) if piece in self._pieces]

    def read(self, turn: Turn) -> Features:
        """The features of a turn."""
        row = flatten(turn.words, self.splitter)
        texts = [word.text for word in row]
        system_texts = self.splitter.words_of(turn.system_words)
        heard = self._lexicon.mentions(texts)

        hints = np.zeros((len(row) + 1, len(self.slots), HINT_FEATURES), np.float32)
        for mention in heard:
            for s in {self.values[v][0] for v in mention.meanings}:
                for place in mention.places:
                    hints[place + 1, s, 0] = max(hints[place + 1, s, 0], _sharp(mention.likeness))
        hints[:, :, 1] = hints[:, :, 0] > 0.999
        for name in self._names.mentions(texts):
            hints[name.places[0] + 1, name.meanings, 2] = _sharp(name.likeness)

        acts = np.zeros(len(self._acts), np.float32)
        slot_features = np.zeros((len(self.slots), SLOT_FEATURES + len(acts)), np.float32)
        for name in self._names.mentions(system_texts):
            slot_features[name.meanings, 0] = _sharp(name.likeness)
        offered = self._read_system(turn, acts, slot_features)
        for mention in self._lexicon.mentions(system_texts):
            if mention.likeness > 0.9:
                for v in mention.meanings:
                    offered[v][0] = slot_features[self.values[v][0], 1] = 1
        slot_features[:, NAMED] = slot_features[:, SLOT_FEATURES:].any(axis=1)

        places, features = [], []
        for v, first, last, described in self._described(heard, row):
            places.append((v, first + 1, last + 1))
            features.append([*described, *offered.get(v, [0.0] * (len(acts) + 1))])
        for v in sorted(offered):
            places.append((v, 0, 0))
            features.append([0.0] * (MENTION_FEATURES - 1) + offered[v])

        weights = [(w.weight, w.flat_weight, w.first, 0) for w in row]
        cues = {self._cues[cue] for cue in (*system_texts, *_cues(turn)) if cue in self._cues}
        return Features(
            ["", *texts],
            np.array([(1, 1, 1, 1), *weights], np.float32),
            hints,
            acts,
            sorted(cues),
            slot_features,
            np.array(places, np.int64).reshape(-1, 3),
            np.array(features, np.float32).reshape(-1, MENTION_FEATURES + len(acts)),
        )

    def _read_system(self, turn: Turn, acts: Floats, slots: Floats) -> dict[int, list[float]]:
        """Marks the system's acts and the slots that they name, and gives the values they name."""
        offered: dict[int, list[float]] = defaultdict(lambda: [0.0] * (len(acts) + 1))
        for act in turn.system:
            if (a := self._acts.get(act.name)) is not None:
                acts[a] = 1
                for name, value in act.arguments:
                    if name in self._slot_numbers:
                        slots[self._slot_numbers[name], SLOT_FEATURES + a] = 1
                    # A slot's name is a value too, in a track of requested slots.
                    keys = [(name, value or ""), *((s.name, name) for s in self.slots if s.many)]
                    for key in keys:
                        if key in self.numbers:
                            offered[self.numbers[key]][1 + a] = 1
        return offered

    def _described(
        self, heard: Sequence[Mention[int]], row: Sequence[Word]
    ) -> Iterator[tuple[int, int, int, Iterable[float]]]:
        """Each mention of each value, with how it stands against the others."""
        at_place, in_slot = defaultdict(list), defaultdict(list)
        for mention in heard:
            for place in mention.places:
                at_place[place].append(mention)
            for v in mention.meanings:
                in_slot[self.values[v][0]].append((v, mention))

        def strength(mention: Mention[int]) -> float:
            return _sharp(mention.likeness) * min(row[p].flat_weight for p in mention.places)

        strengths = {id(mention): strength(mention) for mention in heard}
        for mention in heard:
            first, last = mention.places[0], mention.places[-1]
            words = [row[place] for place in mention.places]
            others = [m for place in mention.places for m in at_place[place] if m is not mention]
            longer = (strengths[id(m)] for m in others if len(m.places) > len(mention.places))
            alone = (
                1.0,
                _sharp(mention.likeness),
                mention.likeness > 0.999,
                mention.least_likeness,
                mention.prefix,
                math.log(mention.letters) - 2,
                mention.words > 1,
                math.log1p(last - first + 1 - len(words)),
                min(word.weight for word in words),
                min(word.flat_weight for word in words),
                all(word.first for word in words),
                max(longer, default=0),
                4 * max(0, max((m.likeness for m in others), default=0) - mention.likeness),
            )
            for v in mention.meanings:
                s, value = self.values[v]
                rivals = [m for other, m in in_slot[s] if other != v]
                before = (strengths[id(m)] for m in rivals if m.places[-1] < first)
                after = (strengths[id(m)] for m in rivals if m.places[0] > last)
                yield (
                    v,
                    first,
                    last,
                    (*alone, max(before, default=0), max(after, default=0), value == DONTCARE),
                )


def _sharp(likeness: float) -> float:
    """Unrelated words are often half alike, so only the upper range tells anything."""
    return likeness**3
