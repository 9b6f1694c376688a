"""All that the service reads from files, loaded together and replaced together."""

from collections.abc import Iterator
from pathlib import Path

import attrs

from rulekit.adapters import Adapter
from rulekit.decide import Thresholds, decide
from rulekit.tracker.settings import Settings
from rulekit.tracker.tracker import Tracker, build


@attrs.frozen
class Edition:
    """One request is served by one edition from start to end."""

    tracker: Tracker
    adapter: Adapter
    thresholds: Thresholds

    def load_scorers(self) -> None:
        """Make them now, so that a missing model fails the load and not every turn."""
        for name in sorted(self.tracker.engine.scorers):
            self.tracker.scorers[name]


@attrs.frozen
class Recipe:
    """What the command line asks to be loaded."""

    rules: str
    ontology: str | None
    settings: Settings
    mapping: Path | None
    thresholds: Path | None

    def load(self) -> Edition:
        """The edition of the files as they now stand."""
        tracker = build(self.rules, self.ontology, self.settings)
        thresholds = Thresholds()
        if self.thresholds:
            thresholds = Thresholds.load(self.thresholds)
            decide(tracker.start(), thresholds)  # Refuses thresholds for a slot that is not there.
        edition = Edition(tracker, Adapter(self.mapping, tracker), thresholds)
        edition.load_scorers()
        return edition

    def files(self, edition: Edition) -> Iterator[Path]:
        """The files that this edition was read from, and a few names that may be no files."""
        program = edition.tracker.program
        for source in program.sources:
            # Both, since a link may be pointed elsewhere while its old target stays as it was.
            yield from filter(None, [source.path, Path(source.name)])
        if self.ontology:
            yield Path(self.ontology)
        elif line := program.ontology:
            yield program.source_of(line.place).folder / line.target
        yield from filter(None, [self.mapping, self.thresholds])
