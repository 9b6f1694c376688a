"""Counts the acts, slots and values in dialogs, and finds those that ontology or rules miss."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Literal

import attrs

from rulekit.language import resolved
from rulekit.language.layout import layout_of
from rulekit.language.program import Program
from rulekit.model.act import Argument
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import DONTCARE, Ontology, fold
from rulekit.model.turn import Turn

_NO_ONTOLOGY = Ontology(())


@attrs.frozen
class ActCount:
    """One speaker's act."""

    speaker: str
    act: str
    turns: int
    in_rules: bool | None
    """`None` if there are no rules to ask."""


@attrs.frozen
class SlotCount:
    """One slot of the data or of the ontology."""

    slot: str
    in_acts: int
    in_labels: int
    in_ontology: Literal["informable", "requestable", "no"] | None
    in_rules: bool | None
    values: dict[str, int]
    """The turns that have each value, most first."""
    unknown_values: list[str]
    """Those that an informable slot does not take."""
    unseen_values: list[str]
    """Those that the ontology lists, and no turn has."""


@attrs.frozen
class CorpusStats:
    """Every count is one of turns. An act in several hypotheses of a turn counts once."""

    dialogs: int
    simulated: bool
    """Some of them are."""
    turns: int
    labelled_turns: int
    acts: list[ActCount]
    """With those that only the rules have, at 0 turns."""
    slots: list[SlotCount]
    """With those that only the ontology has, at 0 turns."""


class UsedNames:
    """The acts and slots that the rules and rewrites that are on can touch."""

    def __init__(self, program: Program, ontology: Ontology, disabled: Collection[str]) -> None:
        self.read: set[tuple[str, str]] = set()
        self.made: set[tuple[str, str]] = set()
        self.slots: set[str] = set()
        for node in resolved.reach(program.enabled(disabled), program.defines):
            if isinstance(node, resolved.Says | resolved.Rewrite):
                self.read.add((node.speaker, ontology.act_name(node.act.name)))
            if isinstance(node, resolved.Rewrite):
                self.made.update((node.speaker, ontology.act_name(act.name)) for act in node.writes)
            if isinstance(node, resolved.Argument) and isinstance(node.slot, resolved.Text):
                self.slots.add(_slot_name(ontology, node.slot.text))
        for track in program.tracks.values():
            for slot in layout_of(track, ontology).slots.values():
                self.slots.update(slot.values if track.kind == "as any of" else [slot.name])


def _slot_name(ontology: Ontology, text: str) -> str:
    return ontology.slot_name(text) or fold(text)


class _Counter:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.dialogs = self.turns = self.labelled = 0
        self.acts = Counter[tuple[str, str]]()
        self.in_acts = Counter[str]()
        self.in_labels = Counter[str]()
        self.values = defaultdict[str, Counter[str]](Counter)

    def _spelled(self, arguments: Iterable[Argument]) -> set[Argument]:
        spelled = set()
        for text, value in arguments:
            name = _slot_name(self.ontology, text)
            slot = self.ontology.slots.get(name)
            spelled.add((name, (slot and value and slot.resolve(value)) or value))
        return spelled

    def add(self, turn: Turn, label: Label) -> None:
        acts = {("system", act) for act in turn.system}
        acts.update(("user", act) for guess in turn.user for act in guess.acts)
        said = self._spelled({argument for _, act in acts for argument in act.arguments})
        goal = [(slot, value) for slot, values in (label.goal or {}).items() for value in values]
        labelled = self._spelled([*goal, *((slot, None) for slot in label.requested or ())])
        self.turns += 1
        self.labelled += label.goal is not None
        self.acts.update({(speaker, self.ontology.act_name(act.name)) for speaker, act in acts})
        self.in_acts.update({slot for slot, _ in said})
        self.in_labels.update({slot for slot, _ in labelled})
        for slot, value in said | labelled:
            if value is not None:
                self.values[slot][value] += 1

    def slot_count(self, name: str, used: UsedNames | None) -> SlotCount:
        slot = self.ontology.slots.get(name)
        values = dict(sorted(self.values[name].items(), key=lambda item: (-item[1], item[0])))
        kind: Literal["informable", "requestable", "no"] = (
            "informable" if slot else "requestable" if name in self.ontology.requestable else "no"
        )
        return SlotCount(
            name,
            self.in_acts[name],
            self.in_labels[name],
            kind if self.ontology.slots else None,
            name in used.slots if used else None,
            values,
            [value for value in values if slot and slot.resolve(value) is None],
            [v for v in slot.values if v not in values and v != DONTCARE] if slot else [],
        )


def corpus_stats(
    dialogs: Iterable[Dialog], ontology: Ontology | None, used: UsedNames | None
) -> CorpusStats:
    """The counts, under the ontology's spellings."""
    tally = _Counter(ontology or _NO_ONTOLOGY)
    simulated = False
    for dialog in dialogs:
        tally.dialogs += 1
        simulated |= dialog.simulated
        for number, turn in enumerate(dialog.turns):
            tally.add(turn, dialog.labels[number] if dialog.labels else Label())
    acts = {*tally.acts, *(used.read - used.made if used else ())}
    slots = {*tally.in_acts, *tally.in_labels, *tally.ontology.slots, *tally.ontology.requestable}
    return CorpusStats(
        tally.dialogs,
        simulated,
        tally.turns,
        tally.labelled,
        [
            ActCount(who, act, tally.acts[who, act], (who, act) in used.read if used else None)
            for who, act in sorted(acts, key=lambda act: (act[0], -tally.acts[act], act[1]))
        ],
        [tally.slot_count(name, used) for name in sorted(slots)],
    )
