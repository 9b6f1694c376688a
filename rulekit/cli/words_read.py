"""Shows in the terminal which words gave which acts, and by which phrase."""

from collections.abc import Iterator

from rulekit.model import trace
from rulekit.model.act import spell_acts
from rulekit.model.state import State
from rulekit.model.turn import Turn
from rulekit.tracker.tracker import Tracker

_MEANINGS = 2


def words_read(tracker: Tracker, state: State, turn: Turn) -> Iterator[str]:
    """A line for each stretch of the likeliest words, and one for those that nothing explains."""
    events: list[trace.Event] = []
    tracker.engine.hearing.hear(state, turn, events.append)
    guesses = [event for event in events if isinstance(event, trace.WordsRead)]
    if not guesses:
        return
    read = max(guesses, key=lambda guess: guess.score)
    for stretch in read.stretches:
        if meant := [meaning for meaning in stretch.meanings if meaning.acts]:
            acts = [f"{spell_acts(one.acts)} at {one.score:.2f}" for one in meant[:_MEANINGS]]
            more = " or …" * (len(meant) > _MEANINGS)
            words = read.text[stretch.start : stretch.end]
            yield f'"{words}" means {" or ".join(acts)}{more}  [{stretch.phrase}]'
    if read.unexplained:
        yield "not read: " + ", ".join(f'"{read.text[a:b]}"' for a, b in read.unexplained)
