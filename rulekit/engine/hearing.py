"""The first two steps of a turn: names and scores, then rewrites."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.engine.conditions import RANK, SCORE, Scene
from rulekit.engine.memo import Memo
from rulekit.engine.patterns import index_acts
from rulekit.engine.reads import Reads
from rulekit.engine.rewriting import Changes, CompiledRewrite, rewrite
from rulekit.engine.spelling import Spelling, check_length, searchable
from rulekit.model import trace
from rulekit.model.act import Act
from rulekit.model.turn import Hypothesis, Turn, Utterance

Acts = frozenset[Act]
Context = tuple[tuple[str, str], ...]
Standing = tuple[float, int]
"""A hypothesis's score and rank."""

View = tuple[Acts, Acts, frozenset[str], Context, Standing | None]
"""All of one reading that some rules can tell: system, user, phrases, context and standing."""

Reading = tuple[Acts, frozenset[str], float, Standing | None]
"""A merged hypothesis, the phrases that the words have, their probability, and its standing."""

_NO_ACTS: Acts = frozenset()
_NO_PHRASES: Mapping[frozenset[str], float] = {frozenset(): 1.0}
_TOLERANCE = 1e-12


class Heard(NamedTuple):
    """A turn as rules see it. The readings' probabilities sum to 1."""

    system: Acts
    readings: list[Reading]
    context: Context


def scene_of(view: View, parameters: Mapping[str, float]) -> Scene:
    """What conditions read, given a view."""
    system, user, phrases, context, standing = view
    numbers = {**parameters, SCORE: standing[0], RANK: standing[1]} if standing else parameters
    return Scene(numbers, index_acts[system], index_acts[user], phrases, context)


class Hearing:
    """Settles the turns of one tracker."""

    def __init__(
        self,
        spelling: Spelling,
        rewrites: Sequence[CompiledRewrite],
        rewrites_read: Reads,
        all_read: Reads,
        rescale: bool,
        parameters: Mapping[str, float],
    ) -> None:
        self._spelled = spelling.acts
        self._system_rewrites = [one for one in rewrites if one.node.speaker == "system"]
        self._user_rewrites = [one for one in rewrites if one.node.speaker == "user"]
        self._rewrites_read, self._all_read = rewrites_read, all_read
        self._rescale, self._parameters = rescale, parameters
        self._phrases = {phrase: searchable(phrase) for phrase in all_read.phrases}
        self._system_part = Memo(rewrites_read.system_part)
        self._system = Memo(self._rewrite_system)
        self._user = Memo(self._rewrite_user)

    def hear(self, previous: Acts, turn: Turn, observer: trace.Observer | None = None) -> Heard:
        """The turn, given the system's acts of the turn before."""
        context = _context(turn.context) if turn.context and self._all_read.context else ()
        rewritten, changes = self._system[turn.system, context]
        system = previous if rewritten is None else rewritten
        if observer:
            observer(trace.SystemHeard(system, _events(changes, previous)))

        scores, remainder = self._scaled(turn.user, "hypothesis")
        incoming: dict[Acts, float] = {}
        for hypothesis, score in zip(turn.user, scores, strict=True):
            if score:
                acts = self._spelled[hypothesis.acts]
                incoming[acts] = incoming.get(acts, 0.0) + score
        before = _standings(incoming, remainder) if self._rewrites_read.scores else None

        readings: list[Reading] = []
        visible = self._system_part[system]
        for phrases, weight in self._phrase_odds(turn).items():
            merged: dict[Acts, float] = {}
            origins: dict[Acts, list[trace.Origin]] = {}
            for acts, score in incoming.items():
                standing = before[acts] if before else None
                after, changes = self._user[visible, acts, phrases, context, standing]
                merged[after] = merged.get(after, 0.0) + score
                if observer:
                    origin = trace.Origin(acts, score, _events(changes, previous))
                    origins.setdefault(after, []).append(origin)
            standings = _standings(merged, remainder) if self._all_read.scores or observer else {}
            if remainder:
                merged[_NO_ACTS] = merged.get(_NO_ACTS, 0.0) + remainder
            for acts, score in merged.items():
                p = weight * score
                if observer:
                    sources = tuple(origins.get(acts, ()))
                    number = len(readings)
                    observer(trace.UserHeard(number, acts, phrases, p, *standings[acts], sources))
                readings.append((acts, phrases, p, standings.get(acts)))
        return Heard(system, readings, context)

    def as_turn(self, heard: Heard, turn: Turn) -> Turn:
        """The turn as scorers see it."""
        merged: dict[Acts, float] = {}
        for acts, _, p, _ in heard.readings:
            merged[acts] = merged.get(acts, 0.0) + p
        scores, _ = self._scaled(turn.words, "wording")
        return Turn(
            system=heard.system,
            user=[Hypothesis(*item) for item in sorted(merged.items(), key=lambda item: -item[1])],
            words=[Utterance(u.text, score) for u, score in zip(turn.words, scores, strict=True)],
            system_words=turn.system_words,
            context=turn.context,
        )

    def _scaled(
        self, guesses: Sequence[Hypothesis | Utterance], what: str
    ) -> tuple[list[float], float]:
        """The scores of an n-best list as probabilities, and what they leave of 1."""
        if len(guesses) > limits.HYPOTHESES:
            message = f"an n-best list has {len(guesses):,} entries"
            raise error("limit", f"{message}; the limit is {limits.HYPOTHESES:,}")
        scores: list[float] = []
        for guess in guesses:
            try:
                usable = 0 <= guess.score < math.inf
            except (AttributeError, TypeError):
                raise error("bad-turn", f"{guess!r} is not a {what} with a number") from None
            if not usable:
                message = f"{what} {len(scores) + 1} has the score {guess.score}"
                raise error("bad-score", message, hint="a score is a finite number, 0 or more")
            scores.append(float(guess.score))
        if (total := sum(scores)) == math.inf:
            scores = [score / limits.HYPOTHESES for score in scores]
            total = sum(scores)
        if total > 1 or (self._rescale and total):
            return [score / total for score in scores], 0.0
        return scores, 1.0 - total if total < 1 - _TOLERANCE else 0.0

    def _phrase_odds(self, turn: Turn) -> Mapping[frozenset[str], float]:
        """The probability of each set of the rules' phrases that the words may have."""
        if not turn.words:
            return _NO_PHRASES
        scores, remainder = self._scaled(turn.words, "wording")
        odds = {frozenset[str](): remainder} if remainder else {}
        for utterance, score in zip(turn.words, scores, strict=True):
            check_length(utterance.text, "an utterance")
            if score and self._phrases:
                text = searchable(utterance.text)
                found = frozenset(p for p, words in self._phrases.items() if words in text)
                odds[found] = odds.get(found, 0.0) + score
        return odds if self._phrases else _NO_PHRASES

    def _rewrite_system(self, key: tuple[Acts, Context]) -> tuple[Acts | None, Changes]:
        scene = Scene(self._parameters, context=key[1])
        return rewrite(self._system_rewrites, self._spelled[key[0]], scene)

    def _rewrite_user(self, view: View) -> tuple[Acts, Changes]:
        acts, changes = rewrite(self._user_rewrites, view[1], scene_of(view, self._parameters))
        assert acts is not None  # The checker lets only a system rewrite reuse a turn.
        return acts, changes


def _context(context: Mapping[str, str]) -> Context:
    for key, value in context.items():
        if not isinstance(key, str) or not isinstance(value, str):
            raise error("bad-turn", f"the context maps text to text, not {key!r} to {value!r}")
    return tuple(sorted(context.items()))


def _standings(scores: Mapping[Acts, float], remainder: float) -> dict[Acts, Standing]:
    """Scores are rounded, so that 0.1 + 0.2 passes `user.score <= 0.3` and ties with 0.3."""
    rounded = {acts: round(score, 12) for acts, score in scores.items()}
    ranks: dict[float, int] = {}
    for rank, score in enumerate(sorted(rounded.values(), reverse=True), start=1):
        ranks.setdefault(score, rank)
    standings = {acts: (score, ranks[score]) for acts, score in rounded.items()}
    if remainder:
        rank = standings[_NO_ACTS][1] if _NO_ACTS in standings else len(scores) + 1
        standings[_NO_ACTS] = round(scores.get(_NO_ACTS, 0.0) + remainder, 12), rank
    return standings


def _events(changes: Changes, previous: Acts) -> tuple[trace.Rewritten, ...]:
    return tuple(
        trace.Rewritten(name, before, previous if after is None else after)
        for name, before, after in changes
    )
