"""What the engine asks of a scorer, and what it tells a kind of scorer that is to make one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

import attrs

from rulekit.model.frozen import EMPTY
from rulekit.model.ontology import Ontology, Slot
from rulekit.model.turn import Suggestion, Turn


@runtime_checkable
class Scorer(Protocol):
    """Picks values from a turn, which it sees after names, scores and rewrites are settled."""

    def suggest(self, turn: Turn) -> Iterable[Suggestion]:
        """Its picks. Unless a slot is a set, their probabilities sum to 1 or less."""
        ...


@runtime_checkable
class BatchScorer(Scorer, Protocol):
    """A scorer that is faster on many turns at once."""

    def suggest_many(self, turns: Sequence[Turn]) -> Sequence[Iterable[Suggestion]]:
        """What `suggest` gives for each turn."""
        ...


@attrs.frozen(kw_only=True)
class ScorerSetup:
    """A rule file's `scorer NAME = KIND(option = value, …)`, and the tracker that it serves."""

    name: str
    ontology: Ontology
    slots: Mapping[str, Slot]
    """All that it may suggest values for: the ontology's slots, and its readers' own.

    `many` is set where every track that reads this scorer holds the slot as a set.
    """
    options: Mapping[str, str] = EMPTY
    """As written, less `model`."""
    model: Path | None = None
    """The folder that the user bound to this scorer, or else the file's `model` option."""


ScorerKind = Callable[[ScorerSetup], Scorer]
