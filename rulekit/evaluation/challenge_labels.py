"""What DSTC2 and DSTC3 count as the truth of each turn, and which turns their schedule 2 scores."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rulekit.model.act import Act, in_order
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import Ontology

_METHOD_ACTS = ("inform", "reqalts", "bye")


class TurnTruth(NamedTuple):
    """A turn's labels under scheme a, and what schedule 2 scores in it."""

    goal: Mapping[str, str] | None
    method: str | None
    requested: frozenset[str] | None
    mentioned: frozenset[str]
    """The goal's slots that have come up so far."""
    method_heard: bool
    pending: tuple[str, ...]
    """The slots that the user may have requested, and that the system has not given since."""


def turn_truths(dialog: Dialog, labels: Sequence[Label], ontology: Ontology) -> list[TurnTruth]:
    """The truth of each turn. The schedule follows the dialog's own hypotheses."""
    truths = []
    mentioned: set[str | None] = set()
    pending: set[str | None] = set()
    method_heard = False
    name = ontology.slot_name
    for turn, label in zip(dialog.turns, labels, strict=True):
        for act in turn.system:
            if "conf" in act.name:
                mentioned.update(name(slot) for slot, _ in act.arguments)
            elif act.name in ("inform", "offer"):
                pending.difference_update(name(slot) for slot, _ in act.arguments)
        for act in {act for hypothesis in turn.user for act in hypothesis.acts}:
            method_heard = method_heard or act.name in _METHOD_ACTS
            for slot, value in act.arguments:
                if value is not None:
                    mentioned.add(name(_asked_about(turn.system) if slot == "this" else slot))
                elif act.name == "request":
                    pending.add(name(slot))
        requested = label.requested and frozenset(name(slot) or slot for slot in label.requested)
        truths.append(
            TurnTruth(
                None if label.goal is None else _spelled(label.goal.items(), ontology),
                label.method,
                requested,
                frozenset(slot for slot in ontology.slots if slot in mentioned),
                method_heard,
                tuple(slot for slot in ontology.requestable if slot in pending),
            )
        )
    return truths


def _asked_about(system: frozenset[Act]) -> str:
    """The slot that `this` means. The systems put a question last, and a confirmation before it."""
    for name in ("request", "select", "expl-conf"):
        for act in in_order(system):
            if act.name == name and act.arguments:
                return act.arguments[0][0]
    return "this"


def _spelled(goal: Iterable[tuple[str, Sequence[str]]], ontology: Ontology) -> dict[str, str]:
    """A goal in the ontology's spelling, which with the challenge's own ontology is as written."""
    spelled = {}
    for written, (value, *_) in goal:
        slot = ontology.slots.get(ontology.slot_name(written) or written)
        spelled[slot.name if slot else written] = (slot and slot.resolve(value)) or value
    return spelled


def scheme_b_goals(
    dialog: Dialog, truths: Sequence[TurnTruth], ontology: Ontology
) -> list[dict[str, str]]:
    """Each value moved back over the turns where its slot was empty, or held a refused value."""
    refused: set[tuple[str, str]] = set()
    goals = []
    for turn, truth in zip(dialog.turns, truths, strict=True):
        for act in turn.system:
            if act.name == "canthelp":
                for slot, value in act.arguments:
                    refused.update(_spelled([(slot, [value or ""])], ontology).items())
        goals.append(dict(pair for pair in (truth.goal or {}).items() if pair not in refused))
    for turn_number in reversed(range(len(goals) - 1)):
        goals[turn_number] = goals[turn_number + 1] | goals[turn_number]
    return goals


def scheme_b_method(acts: Iterable[Act]) -> str:
    """The method of one turn's true acts."""
    names = {act.name for act in acts}
    if "reqalts" in names:
        return "byalternatives"
    if "bye" in names:
        return "finished"
    informed = {slot for act in acts if act.name == "inform" for slot, _ in act.arguments}
    return "byname" if "name" in informed else "byconstraints" if "inform" in names else "none"
