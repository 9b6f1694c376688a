"""What the engine asks of anything that turns words into acts."""

from collections.abc import Sequence
from typing import Protocol

from rulekit.model.setting import Setting
from rulekit.model.trace import Observer
from rulekit.model.turn import Hypothesis, Utterance


class Reader(Protocol):
    """Gives a turn the acts that it came without."""

    def read(
        self, words: Sequence[Utterance], setting: Setting, observer: Observer | None
    ) -> Sequence[Hypothesis]:
        """What the user may have meant.

        Args:
            words: Typed text or a recogniser's guesses, whose scores sum to at most 1.
            setting: The rest of the turn, with the system's acts rewritten.
            observer: It is told how each guess was read.

        Returns:
            Hypotheses whose scores sum to 1, the likeliest first. One may have no acts.
        """
