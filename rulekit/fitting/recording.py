"""Runs the real engine once, and records the terms of formulas that no parameter can change."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Final, NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray

from rulekit.engine.formulas import CompiledFormula
from rulekit.fitting.right_values import RightValues, right_values_of, track_labels
from rulekit.fitting.sample import LabelledDialog, Sample
from rulekit.language import resolved
from rulekit.language.program import Program, Track
from rulekit.language.resolved import evidence_term, none_term, numbers_in
from rulekit.model import trace
from rulekit.model.ontology import Slot
from rulekit.tracker.tracker import Tracker

OLD_TERMS: Final = ("old", "old-unknown", "rival-old", "best-old")
"""These follow from the belief, and so from the parameters."""


class Series(NamedTuple):
    """One slot through one dialog. Columns are the values heard, then the others, then unknown."""

    dialog: int
    values: Sequence[str]
    terms: NDArray[np.float64]
    """By turn, column and term."""
    computed: NDArray[np.bool_]
    """By turn and column: the formula is worked out, even for a value that has no old mass."""
    unheard: int
    """How many values the column of the others stands for."""
    right_values: RightValues


def fixed_terms(formula: CompiledFormula) -> list[str]:
    """The terms that are recorded for a formula."""
    plain = [term for term in numbers_in([formula.node], "term") if term not in OLD_TERMS]
    scorers = [term for name in formula.scorers for term in (name, none_term(name))]
    return [*plain, *map(evidence_term, formula.rules), *scorers]


def _forgetting_nothing(track: Track) -> Track:
    """The track with a formula that reads the same terms, but keeps every value once heard."""
    formula, one = track.update, resolved.Number("1")
    assert isinstance(formula, resolved.Formula)
    idle = (
        resolved.Where("the value", formula.value),
        resolved.Where("the rest", formula.unknown or one),
    )
    update = resolved.Formula(one, formula.unknown and one, (*formula.wheres, *idle))
    return attrs.evolve(track, update=update, prune=None)


def _probe(program: Program, names: Collection[str]) -> Program:
    tracks = {n: _forgetting_nothing(t) if n in names else t for n, t in program.tracks.items()}
    return attrs.evolve(program, tracks=tracks)


@attrs.define
class _SlotTrace:
    """What one turn's trace says of one slot."""

    terms: dict[str | None, Mapping[str, float]] = attrs.field(factory=dict)
    """By value. `None` has those of the values never heard."""
    unknown: Mapping[str, float] | None = None
    named: set[str | None] = attrs.field(factory=set)


def record(
    tracker: Tracker, sample: Sample, formulas: Mapping[str, CompiledFormula]
) -> dict[tuple[str, str], list[Series]]:
    """By track and slot, the series in which something is scored."""
    probe = Tracker(_probe(tracker.program, formulas), tracker.ontology, tracker.settings)
    terms = {track: fixed_terms(formula) for track, formula in formulas.items()}
    recorded = defaultdict(list)
    for number, labelled in enumerate(sample.dialogs):
        with sample.naming(labelled.id):
            notes = list(_slot_traces(probe, labelled))
        labels = list(track_labels(labelled.truth))
        for track, formula in formulas.items():
            own = [label for label in labels if label.track == track]
            for slot in probe.layouts[track].slots.values():
                turns = [turn[track, slot.name] for turn in notes]
                values = sorted({value for turn in turns for value in turn.terms if value})
                right_values = right_values_of(own, slot, values, len(turns))
                if right_values.scored.any():
                    table = _table(turns, slot, values, formula, terms[track])
                    recorded[track, slot.name].append(Series(number, values, *table, right_values))
    return recorded


def _slot_traces(
    probe: Tracker, labelled: LabelledDialog
) -> Iterator[dict[tuple[str, str], _SlotTrace]]:
    events: list[trace.Event] = []
    for _ in probe.track(labelled.turns, events.append):
        notes: dict[tuple[str, str], _SlotTrace] = defaultdict(_SlotTrace)
        for event in events:
            if isinstance(event, trace.Fired):
                notes[event.track, event.slot].named.add(event.value)
            elif isinstance(event, trace.Computed):
                if event.row == "unknown":
                    notes[event.track, event.slot].unknown = event.terms
                else:
                    notes[event.track, event.slot].terms[event.value] = event.terms
        events.clear()
        yield notes


def _table(
    turns: Sequence[_SlotTrace],
    slot: Slot,
    values: Sequence[str],
    formula: CompiledFormula,
    names: Sequence[str],
) -> tuple[NDArray[np.float64], NDArray[np.bool_], int]:
    has_rest = formula.node.unknown is not None and not slot.many
    listed = [has_rest and slot.lists(value) for value in values]
    unheard = slot.size - sum(listed) if has_rest else 0
    terms = np.zeros((len(turns), len(values) + 2, len(names)))
    computed = np.zeros(terms.shape[:2], bool)
    computed[:] = [*listed, unheard > 0, False]
    columns = {value: column for column, value in enumerate(values)}
    for number, turn in enumerate(turns):
        if rest := turn.terms.get(None):
            terms[number] = [rest[name] for name in names]
        if turn.unknown:
            terms[number, -1] = [turn.unknown[name] for name in names]
        for value, own in turn.terms.items():
            if value is not None:
                terms[number, columns[value]] = [own[name] for name in names]
                if value in turn.named or any(own[scorer] for scorer in formula.scorers):
                    computed[number, columns[value]] = True
    return terms, computed, unheard
