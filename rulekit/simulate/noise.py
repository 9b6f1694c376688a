"""A recogniser and parser that mishear, and whose best score says truly how often."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from rulekit.model.act import Act
from rulekit.model.ontology import DONTCARE
from rulekit.simulate.moves import BY_POSITION, EDITS, EXTREMES, Move, acts_of
from rulekit.simulate.values import Values
from rulekit.simulate.verbalizer import Verbalizer, WordedMove, sentence

_GUESSES = 4
_TRIES = 8
_CONCENTRATION = 4
"""Of the beta distribution of first scores: at an error rate of 0.2, its deviation is 0.18."""
_INSERT = 0.15
"""The chance that an error is a wish that was never uttered. Any other befalls one phrase."""
_CONFUSE = 0.2
"""The chance that a value is then taken for another, and not lost."""
_FLIP = 0.1
"""The same for yes and no, which sound less alike."""
_LEAST = 0.001
_OPPOSITE = {"affirm": "negate", "negate": "affirm"}


class Recognition(NamedTuple):
    """One entry of both n-best lists."""

    moves: list[Move]
    words: str
    score: float


def _scores(random: Random, error_rate: float) -> list[float]:
    """In falling order. The first is 1 - `error_rate` on average."""
    if not error_rate:
        return [1.0]
    first = random.betavariate(_CONCENTRATION * (1 - error_rate), _CONCENTRATION * error_rate)
    scores = [max(round(first, 3), _LEAST)]
    while len(scores) < _GUESSES:
        score = min(scores[-1], round((1 - sum(scores)) * random.uniform(0.3, 0.8), 3))
        if score < _LEAST:
            break
        scores.append(score)
    return scores


def _garbled(random: Random, text: str) -> str:
    """With one letter lost or doubled."""
    at = random.choice([i for i, letter in enumerate(text) if not letter.isspace()])
    return text[:at] + text[at] * random.choice((0, 2) if len(text) > 1 else (2,)) + text[at + 1 :]


class Recogniser:
    """Gets its first guess wrong in a share `error_rate` of turns, in a dialog about `slots`."""

    def __init__(
        self,
        values: Mapping[str, Values],
        slots: Sequence[str],
        verbalizer: Verbalizer,
        error_rate: float,
    ) -> None:
        self._slots = slots
        self._values = values
        self._verbalizer = verbalizer
        self._error_rate = error_rate
        self._confusions: dict[tuple[str, str], str | None] = {}
        """Within a dialog a value is always taken for the same other one."""

    def hear(self, random: Random, said: Sequence[WordedMove]) -> list[Recognition]:
        """The n-best list. Its first guess is the truth with the chance that its score gives."""
        scores = _scores(random, self._error_rate)
        [right] = random.choices(range(len(scores) + 1), [*scores, max(0, 1 - sum(scores))])
        moves = [phrase.move for phrase in said]
        seen: set[frozenset[Act]] = {frozenset(acts_of(moves))}
        guesses = []
        for rank, score in enumerate(scores):
            if rank == right:
                guesses.append(Recognition(moves, sentence(said), score))
                continue
            # A rank left empty would make the other scores too modest.
            for _ in range(_TRIES):
                guess = self._mishear(random, said, score)
                if (acts := frozenset(acts_of(guess.moves))) not in seen:
                    seen.add(acts)
                    guesses.append(guess)
                    break
        return guesses

    def _mishear(self, random: Random, said: Sequence[WordedMove], score: float) -> Recognition:
        heard: list[WordedMove | str] = list(said)
        if random.random() < _INSERT and (inserted := self._inserted(random, said)):
            heard.append(inserted)
        else:
            at = random.randrange(len(said))
            heard[at] = self._confused(random, said[at]) or self._lost(random, said[at])
        return Recognition(
            [p.move for p in heard if isinstance(p, WordedMove)], sentence(heard), score
        )

    def _inserted(self, random: Random, said: Sequence[WordedMove]) -> WordedMove | None:
        slot = random.choice(self._slots)
        value = self._values[slot].draw(random)
        if value is None or any(phrase.move.slot == slot for phrase in said):
            return None
        return self._verbalizer.phrase(random, "user", Move("inform", slot, value))

    def _confused(self, random: Random, phrase: WordedMove) -> WordedMove | None:
        move, draw = phrase.move, random.random()
        if move.phrase in _OPPOSITE and draw < _FLIP:
            return self._verbalizer.phrase(random, "user", Move(_OPPOSITE[move.phrase]))
        if move.slot is None or move.value in (None, DONTCARE) or draw >= _CONFUSE:
            return None
        if move.phrase in BY_POSITION:
            position = random.choice([other for other in "123" if other != move.value])
            return self._verbalizer.reworded(phrase, position)
        if move.phrase in ("task", *EXTREMES, *EDITS):
            return None
        key = move.slot, move.value or ""
        if key not in self._confusions:
            self._confusions[key] = self._values[move.slot].lookalike(random, key[1])
        other = self._confusions[key]
        return self._verbalizer.reworded(phrase, other) if other else None

    def _lost(self, random: Random, phrase: WordedMove) -> str:
        """Words too garbled for the parser, from which a scorer may still make something."""
        if "{value}" in phrase.template:
            return str(phrase._replace(value=_garbled(random, phrase.value)))
        return _garbled(random, str(phrase))
