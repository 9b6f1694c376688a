"""Learns from MultiWOZ's labels which values its slots have, and how its acts spell them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import attrs
import yaml
from rapidfuzz import fuzz

from rulekit import Ontology, Slot
from rulekit.model.dialog import Dialog
from rulekit.model.ontology import DONTCARE, fold

_ALIKE = 80
"""Out of 100: how much an act's value must look like a label to be a spelling of it."""
_NO_VALUE = re.compile(r"[|$]|\b(or|not)\b|[^ -~]")
"""Marks a choice, a denial or a slip of the keyboard."""
_ENDINGS = (" restaurant", " hotel", " guest house")
_COUNTED = ("people", "stay", "stars", "time", "leaveat", "arriveby", "internet", "parking")
"""Slots whose values look alike without being so, and which the acts spell as the labels do."""


def unlearned(ontology: Ontology) -> Ontology:
    """The ontology without anything that came from labels."""
    return attrs.evolve(ontology, slots=[_with(slot, [], {}) for slot in ontology.slots.values()])


def _with(slot: Slot, values: Sequence[str], synonyms: dict[str, str]) -> Slot:
    indifferent = {other: value for other, value in slot.synonyms.items() if value == DONTCARE}
    return attrs.evolve(slot, values=values, synonyms=synonyms | indifferent)


def _pool(slot: str) -> str:
    """Both ends of a journey have the same values, and so have all areas, prices and days."""
    domain, _, name = slot.partition(".")
    if name in ("departure", "destination"):
        return f"{domain}.ends"
    return name if name in ("area", "pricerange", "day") else slot


def _spoken(dialog: Dialog, ontology: Ontology) -> Iterator[tuple[int, str, str]]:
    """Each value in an act of either speaker, with its turn and slot."""
    for number, turn in enumerate(dialog.turns):
        for act in (*turn.system, *turn.user[0].acts):
            for name, value in act.arguments:
                names = ("hotel.name", "restaurant.name") if name == "booking.name" else (name,)
                for slot in map(ontology.slot_name, names):
                    if value and slot in ontology.slots:
                        yield number, slot, " ".join(fold(value).split())


def _letters(text: str) -> str:
    return re.sub(r"^the |\W", "", text)


def _likeness(spelling: str, label: str) -> float:
    by_words = fuzz.token_set_ratio(spelling, label)
    return max(fuzz.ratio(_letters(spelling), _letters(label)), 0.85 * by_words)


def _variants(name: str) -> Iterator[str]:
    """How else people write a venue's name."""
    bare = name.removeprefix("the ").replace("guesthouse", "guest house")
    forms = [bare, bare.replace("guest house", "guesthouse"), *map(bare.removesuffix, _ENDINGS)]
    for form in forms:
        yield from (form, f"the {form}")


def learned(ontology: Ontology, dialogs: Iterable[Dialog]) -> Ontology:
    """The ontology with the values and spellings of these dialogs, and of no others."""
    ontology = unlearned(ontology)
    votes: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for dialog in dialogs:
        goals = [label.goal or {} for label in dialog.labels or ()]
        pairs = set()
        for number, slot, spelling in _spoken(dialog, ontology):
            later = sorted({fold(goal[slot][0]) for goal in goals[number:] if slot in goal})
            label = max(later, key=lambda label: _likeness(spelling, label), default="")
            if _likeness(spelling, label) >= _ALIKE and not _NO_VALUE.search(f"{spelling} {label}"):
                pairs.add((slot, spelling, label))
        for slot, spelling, label in sorted(pairs):
            votes[_pool(slot)][spelling][label] += 1
    for slot in ontology.slots:
        # A taxi goes to any venue, which keeps its own spelling unless a taxi's labels have one.
        if slot.endswith(".name"):
            votes["taxi.ends"] = votes[slot] | votes["taxi.ends"]
    return attrs.evolve(
        ontology, slots=[_spelled(s, votes[_pool(s.name)]) for s in ontology.slots.values()]
    )


def _spelled(slot: Slot, votes: dict[str, Counter[str]]) -> Slot:
    if slot.name.endswith(_COUNTED):
        return slot
    totals = sum(votes.values(), Counter[str]())
    meant = {
        spelling: max(labels, key=lambda label: (labels[label], totals[label], label))
        for spelling, labels in votes.items()
    }
    # A value always means itself, so a label that mostly stands for another is not listed.
    values = {v for v in meant.values() if meant.get(v, v) == v and slot.resolve(v) != DONTCARE}
    if slot.name.endswith(".name"):
        by_use = sorted(values, key=lambda value: (totals[value], value))
        meant = {variant: value for value in by_use for variant in _variants(value)} | meant
    synonyms = {s: v for s, v in sorted(meant.items()) if v in values and s not in values}
    return _with(slot, sorted(values), synonyms)


def write(ontology: Ontology, file: Path) -> None:
    """Put the slots in place of those at the end of an ontology's file."""
    slots = {}
    for slot in ontology.slots.values():
        synonyms = defaultdict(list)
        for spelling, value in slot.synonyms.items():
            synonyms[value].append(spelling)
        listed = {"values": list(slot.values)} if slot.values else {}
        about = {"description": slot.description, "open": True}
        slots[slot.name] = about | listed | {"synonyms": dict(sorted(synonyms.items()))}
    head = file.read_text(encoding="utf-8").partition("\nslots:\n")[0]
    body = yaml.safe_dump({"slots": slots}, default_flow_style=None, sort_keys=False, width=100)
    file.write_text(f"{head}\n{body}", encoding="utf-8")
