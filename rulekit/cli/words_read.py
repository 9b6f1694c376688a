"""Shows in the terminal which words gave which acts, and by which phrase."""

from collections.abc import Iterator

from rulekit.explain.words import ReadText, quoted
from rulekit.model import trace
from rulekit.model.state import State
from rulekit.model.turn import Turn
from rulekit.tracker.tracker import Tracker


def words_read(tracker: Tracker, state: State, turn: Turn) -> Iterator[str]:
    """A line for each stretch of the likeliest words, and one for those that nothing explains."""
    events: list[trace.Event] = []
    tracker.engine.hearing.hear(state, turn, events.append)
    guesses = [event for event in events if isinstance(event, trace.WordsRead)]
    if not guesses:
        return
    read = ReadText.of(0, max(guesses, key=lambda guess: guess.score), tracker.program)
    for stretch in read.stretches:
        if stretch.meanings:
            yield f"{quoted(stretch.words)} means {stretch.meaning()}  [{stretch.phrase.text}]"
    if read.unexplained:
        yield f"not read: {', '.join(map(quoted, read.unexplained))}"
