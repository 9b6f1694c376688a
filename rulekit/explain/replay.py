"""Plays a dialog again, and keeps what the engine said about each turn."""

from collections.abc import Iterable, Sequence

import attrs

from rulekit.model import trace
from rulekit.model.belief import Belief
from rulekit.model.state import State
from rulekit.model.turn import Suggestion, Turn
from rulekit.tracker.tracker import Tracker

SlotEvent = (
    trace.Fired
    | trace.ValueRejected
    | trace.Moved
    | trace.Reweighed
    | trace.Computed
    | trace.Pruned
)


class TurnRecord:
    """One turn, with its events sorted by what they are about."""

    def __init__(
        self, number: int, turn: Turn, before: State, after: State, events: Sequence[trace.Event]
    ) -> None:
        self.number, self.turn, self.before, self.after = number, turn, before, after
        self.words_read: list[trace.WordsRead] = []
        self.hypotheses: list[trace.UserHeard] = []
        self.suggestions: dict[str, tuple[Suggestion, ...]] = {}
        self.ruled_out: list[trace.RuledOut] = []
        self.slots: dict[tuple[str, str], list[SlotEvent]] = {}
        for event in events:
            match event:
                case trace.SystemHeard():
                    self.system = event
                case trace.WordsRead():
                    self.words_read.append(event)
                case trace.UserHeard():
                    self.hypotheses.append(event)
                case trace.Suggested():
                    self.suggestions[event.scorer] = event.suggestions
                case trace.RuledOut():
                    self.ruled_out.append(event)
                case _:
                    for slot in event.slots if isinstance(event, trace.Pruned) else [event.slot]:
                        self.slots.setdefault((event.track, slot), []).append(event)

    def events(self, track: str, slot: str) -> Sequence[SlotEvent]:
        """All that happened to one slot."""
        return self.slots.get((track, slot), ())

    def rewrites(self) -> list[trace.Rewritten]:
        """What rewrites did: to the system's acts, then to the likeliest hypotheses."""
        origins = [origin for hypothesis in self.hypotheses for origin in hypothesis.origins]
        origins.sort(key=lambda origin: -origin.score)
        return [*self.system.rewrites, *(done for origin in origins for done in origin.rewrites)]

    def fired(self) -> set[str]:
        """The phrases that were chosen, the rewrites that acted and the rules that fired."""
        events = (event for events in self.slots.values() for event in events)
        rules = {event.rule for event in events if isinstance(event, trace.Fired)}
        rules.update(stretch.phrase for read in self.words_read for stretch in read.stretches)
        rules.update(event.rule for event in self.ruled_out)
        rules.update(notice.rule for notice in self.after.notices if notice.rule)
        return rules | {done.rewrite for done in self.rewrites()}

    def scored(self) -> Turn:
        """The turn with what scorers said about it, so that they need not be asked again."""
        return attrs.evolve(self.turn, suggestions={**self.turn.suggestions, **self.suggestions})


def replay(tracker: Tracker, turns: Iterable[Turn]) -> list[TurnRecord]:
    """The record of each turn."""
    turns, before = list(turns), tracker.start()
    records: list[TurnRecord] = []
    events: list[trace.Event] = []
    for turn, after in zip(turns, tracker.track(turns, events.append), strict=True):
        records.append(TurnRecord(len(records), turn, before, after, events))
        before = after
        events.clear()
    return records


def held(belief: Belief, slot: str) -> dict[str, float]:
    """The values of a slot, likeliest first, less those never heard: there may be millions."""
    return belief.heard(slot)
