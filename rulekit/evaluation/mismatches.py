"""Finds what in the user's own dialogs misses the ontology or rules, and so lowers a score."""

from collections.abc import Iterator

from rulekit.evaluation.notices import DialogNotices, unknown_names
from rulekit.evaluation.protocols import Protocol
from rulekit.model.act import spell
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import Ontology, fold
from rulekit.model.state import Notice
from rulekit.tracker.tracker import Tracker


def mismatches_in(
    dialog: Dialog, protocol: Protocol, tracker: Tracker | None = None
) -> DialogNotices:
    """Each at its first turn. Public corpora are scored as published, and get none."""
    if protocol.name != "plain" or not protocol.ontology.slots:
        return []
    first: dict[Notice, int] = {}
    for number, label in enumerate(dialog.labels or ()):
        for message in _unreachable(label, protocol.ontology):
            first.setdefault(Notice("unknown-label", message), number)
    found = [(dialog.id, number, notice) for notice, number in first.items()]
    return found + unknown_names(dialog, tracker) if tracker else found


def _unreachable(label: Label, ontology: Ontology) -> Iterator[str]:
    for name, values in (label.goal or {}).items():
        slot = ontology.slots.get(ontology.slot_name(name) or name)
        if slot is None:
            yield f"the label has the slot {spell(name)}, which the ontology lacks"
            continue
        lacking = [value for value in values if slot.resolve(value) is None]
        # A list names the members of a set, or else spellings of which one is enough.
        if lacking and (slot.many or len(lacking) == len(values)):
            message = f"the label has {spell(name)} = {spell(lacking[0])}, which the ontology lacks"
            if fold(lacking[0]) == "unknown":
                message += "; leave an unknown slot out"
            elif slot.many and "," in lacking[0]:
                message += "; write several values as [a, b]"
            yield message
    for name in sorted(label.requested or ()) if ontology.requestable else ():
        if ontology.slot_name(name) is None:
            yield f"the label requests {spell(name)}, which the ontology lacks"
