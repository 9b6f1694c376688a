"""All that the service reads from files, loaded together and replaced together."""

from pathlib import Path

import attrs

from rulekit.adapters import Adapter
from rulekit.decide import Thresholds, decide
from rulekit.formats.plain.files_read import noting_reads
from rulekit.model.state import Notice, State
from rulekit.model.turn import Turn
from rulekit.tracker.settings import Settings
from rulekit.tracker.tracker import Tracker, build


@attrs.frozen
class LoadedTracker:
    """A tracker, its adapter and its thresholds. One serves a request from start to end."""

    tracker: Tracker
    adapter: Adapter
    thresholds: Thresholds
    files: tuple[Path, ...]
    """Where all that was read from. The scorers' models are not among them."""

    def step(self, state: State, turn: Turn) -> State:
        """The next state, whose notices also say what in the turn means nothing to the tracker."""
        state = self.tracker.step(state, turn)
        doubts = [*self.tracker.vocabulary.notices(turn)]
        if turn.words and not turn.user and not self.tracker.reads_words:
            doubts.append(
                Notice("no-input", "the tracker reads no words, and the turn has no acts")
            )
        return attrs.evolve(state, notices=(*doubts, *state.notices)) if doubts else state

    def load_scorers(self) -> None:
        """Make them now, so that a missing model fails the load and not every turn."""
        for name in sorted(self.tracker.engine.scorers):
            self.tracker.scorers[name]


@attrs.frozen
class LoadOptions:
    """What the command line asks to be loaded."""

    rules: str
    ontology: str | None
    settings: Settings
    mapping: Path | None
    thresholds: Path | None

    def load(self) -> LoadedTracker:
        """Load the files as they now stand."""
        with noting_reads() as files:
            tracker = build(self.rules, self.ontology, self.settings)
            thresholds = Thresholds.load(self.thresholds) if self.thresholds else Thresholds()
            adapter = Adapter(self.mapping, tracker)
        if self.thresholds:
            decide(tracker.start(), thresholds)  # Refuses thresholds for a slot that is not there.
        loaded = LoadedTracker(tracker, adapter, thresholds, tuple(map(Path, files)))
        loaded.load_scorers()
        return loaded
