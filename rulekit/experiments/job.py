"""Runs every variant of an experiment on one dialog, which is read just once."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import attrs

from rulekit.evaluation.feed import Feed, Parses
from rulekit.evaluation.mismatches import mismatches_in
from rulekit.evaluation.notices import DialogNotices, notices_in
from rulekit.evaluation.protocols import Protocol
from rulekit.evaluation.scores import Tally, tally
from rulekit.experiments import fingerprints
from rulekit.experiments.changes import TrackedDialog, changes_between
from rulekit.experiments.idle_rules import IdleRules
from rulekit.experiments.results import Change
from rulekit.formats.corpora.inputs import Input
from rulekit.model.dialog import Dialog
from rulekit.model.state import State
from rulekit.tracker.settings import Settings
from rulekit.tracker.tracker import Tracker


class JobVariant(NamedTuple):
    """A variant, as the job needs it."""

    base: int
    """Which of the job's trackers it varies."""
    settings: Settings
    input: Input
    compared_with: int | None
    """The variant beside which its changes are listed."""


class VariantResult(NamedTuple):
    """How one variant did on one dialog."""

    tally: Tally
    sizes: list[int]
    notices: DialogNotices


class DialogResults(NamedTuple):
    """How every variant did on one dialog."""

    outcomes: list[VariantResult]
    changes: Mapping[int, list[Change]]
    turns: int
    simulated: bool
    digests: dict[str, bytes]


def _size(state: State) -> int:
    if (belief := state.beliefs.get("goal")) is None:
        return 0
    return sum([len(d.goals) for d in belief.distributions]) + sum(map(len, belief.sets.values()))


@attrs.frozen
class ExperimentJob:
    """The job of an experiment on one dataset. A worker compiles each base once."""

    bases: Sequence[tuple[Tracker, Protocol]]
    variants: Sequence[JobVariant]
    slu: Parses | None
    labels: bool = True

    @cached_property
    def trackers(self) -> list[Tracker]:
        """One for each variant."""
        return [self.bases[one.base][0].variant(one.settings) for one in self.variants]

    @cached_property
    def words(self) -> bool:
        """Whether any variant reads them."""
        return any(tracker.reads_words for tracker in self.trackers)

    @cached_property
    def feeds(self) -> dict[Input, Feed]:
        """For each input that a variant has."""
        inputs = dict.fromkeys(one.input for one in self.variants)
        return {input: Feed(input, self.slu if input == Input.acts else None) for input in inputs}

    @cached_property
    def _idle_rules(self) -> dict[tuple[int, Input], IdleRules]:
        disabled: dict[tuple[int, Input], list[frozenset[str]]] = {}
        for one, tracker in zip(self.variants, self.trackers, strict=True):
            disabled.setdefault((one.base, one.input), []).append(tracker.disabled)
        return {
            key: IdleRules(self.bases[key[0]][0], first.union(*rest) - first.intersection(*rest))
            for key, (first, *rest) in disabled.items()
        }

    def __call__(self, dialog: Dialog) -> DialogResults:
        fed = {input: feed.turns(dialog) for input, feed in self.feeds.items()}
        idle = {key: rules.among(fed[key[1]]) for key, rules in self._idle_rules.items()}
        mismatches = [mismatches_in(dialog, protocol, base) for base, protocol in self.bases]
        truths: dict[int, Sequence[Any]] = {}
        done: dict[Hashable, tuple[TrackedDialog, VariantResult]] = {}
        played = []
        for one, tracker in zip(self.variants, self.trackers, strict=True):
            off = tracker.disabled - idle[one.base, one.input]
            if (key := (one.base, one.input, tracker.parameters, off)) not in done:
                protocol, turns = self.bases[one.base][1], fed[one.input]
                if id(protocol) not in truths:
                    truths[id(protocol)] = protocol.truth(dialog)
                states = list(tracker.track(turns))
                scored_items = protocol.scored_items(truths[id(protocol)], states)
                notices = notices_in(dialog.id, turns, states, tracker)
                notices += mismatches[one.base]
                outcome = VariantResult(tally(scored_items), list(map(_size, states)), notices)
                done[key] = TrackedDialog(tracker, turns, scored_items), outcome
            played.append(done[key])
        changes = {
            at: list(changes_between(dialog.id, played[one.compared_with][0], played[at][0]))
            for at, one in enumerate(self.variants)
            if one.compared_with is not None
        }
        outcomes, simulated = [outcome for _, outcome in played], dialog.simulated
        digests = {"dialogs": fingerprints.dialog_digest(dialog)}
        if self.words:
            digests["words"] = fingerprints.words_digest(dialog.turns)
        if self.slu and Input.acts in fed:
            digests["slu"] = fingerprints.hypotheses_digest(fed[Input.acts])
        return DialogResults(outcomes, changes, len(dialog.turns), simulated, digests)
