"""Runs every variant of an experiment on one dialog, which is read just once."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import attrs

from rulekit.evaluation.feed import Feed, Parses
from rulekit.evaluation.notices import Found, notices_in
from rulekit.evaluation.protocols import Protocol
from rulekit.evaluation.scores import Tally, tally
from rulekit.evaluation.slips import slips_in
from rulekit.experiments import fingerprints
from rulekit.experiments.changes import Side, changes_between
from rulekit.experiments.idle_rules import IdleRules
from rulekit.experiments.results import Change
from rulekit.formats.corpora.inputs import Input
from rulekit.model.dialog import Dialog
from rulekit.model.state import State
from rulekit.tracker.settings import Settings
from rulekit.tracker.tracker import Tracker


class Entrant(NamedTuple):
    """A variant, as the trial needs it."""

    base: int
    """Which of the trial's trackers it varies."""
    settings: Settings
    input: Input
    compared_with: int | None
    """The entrant beside which its changes are listed."""


class Outcome(NamedTuple):
    """How one variant did on one dialog."""

    tally: Tally
    sizes: list[int]
    notices: Found


class Tried(NamedTuple):
    """How all of them did."""

    outcomes: list[Outcome]
    changes: Mapping[int, list[Change]]
    turns: int
    simulated: bool
    digests: dict[str, bytes]


def _size(state: State) -> int:
    if (belief := state.beliefs.get("goal")) is None:
        return 0
    return sum([len(d.goals) for d in belief.distributions]) + sum(map(len, belief.sets.values()))


@attrs.frozen
class Trial:
    """The job of an experiment on one dataset. A worker compiles each base once."""

    bases: Sequence[tuple[Tracker, Protocol]]
    entrants: Sequence[Entrant]
    slu: Parses | None
    labels: bool = True

    @cached_property
    def trackers(self) -> list[Tracker]:
        """One for each entrant."""
        return [self.bases[one.base][0].variant(one.settings) for one in self.entrants]

    @cached_property
    def words(self) -> bool:
        """Whether any entrant reads them."""
        return any(tracker.reads_words for tracker in self.trackers)

    @cached_property
    def feeds(self) -> dict[Input, Feed]:
        """For each input that an entrant has."""
        inputs = dict.fromkeys(one.input for one in self.entrants)
        return {input: Feed(input, self.slu if input == Input.acts else None) for input in inputs}

    @cached_property
    def _idle_rules(self) -> dict[tuple[int, Input], IdleRules]:
        disabled: dict[tuple[int, Input], list[frozenset[str]]] = {}
        for one, tracker in zip(self.entrants, self.trackers, strict=True):
            disabled.setdefault((one.base, one.input), []).append(tracker.disabled)
        return {
            key: IdleRules(self.bases[key[0]][0], first.union(*rest) - first.intersection(*rest))
            for key, (first, *rest) in disabled.items()
        }

    def __call__(self, dialog: Dialog) -> Tried:
        fed = {input: feed.turns(dialog) for input, feed in self.feeds.items()}
        idle = {key: rules.among(fed[key[1]]) for key, rules in self._idle_rules.items()}
        slips = [slips_in(dialog, protocol, base) for base, protocol in self.bases]
        truths: dict[int, Sequence[Any]] = {}
        done: dict[Hashable, tuple[Side, Outcome]] = {}
        played = []
        for one, tracker in zip(self.entrants, self.trackers, strict=True):
            off = tracker.disabled - idle[one.base, one.input]
            if (key := (one.base, one.input, tracker.parameters, off)) not in done:
                protocol, turns = self.bases[one.base][1], fed[one.input]
                if id(protocol) not in truths:
                    truths[id(protocol)] = protocol.truth(dialog)
                states = list(tracker.track(turns))
                verdicts = protocol.verdicts(truths[id(protocol)], states)
                notices = notices_in(dialog.id, turns, states, tracker)
                notices += slips[one.base]
                outcome = Outcome(tally(verdicts), list(map(_size, states)), notices)
                done[key] = Side(tracker, turns, verdicts), outcome
            played.append(done[key])
        changes = {
            at: list(changes_between(dialog.id, played[one.compared_with][0], played[at][0]))
            for at, one in enumerate(self.entrants)
            if one.compared_with is not None
        }
        outcomes, simulated = [outcome for _, outcome in played], "simulated" in dialog.about
        digests = {"dialogs": fingerprints.dialog_digest(dialog)}
        if self.words:
            digests["words"] = fingerprints.words_digest(dialog.turns)
        if self.slu and Input.acts in fed:
            digests["slu"] = fingerprints.hypotheses_digest(fed[Input.acts])
        return Tried(outcomes, changes, len(dialog.turns), simulated, digests)
