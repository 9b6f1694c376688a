"""Every row of the official table of DSTC2 and DSTC3."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from rulekit.evaluation import challenge
from rulekit.evaluation.challenge import Item
from rulekit.evaluation.challenge_labels import scheme_b_goals, scheme_b_method, turn_truths
from rulekit.evaluation.roc import roc_figures
from rulekit.evaluation.scores import LEAST_PROBABILITY
from rulekit.formats.outputs.dstc_output import OutputTurn
from rulekit.model.dialog import Dialog, Label
from rulekit.model.ontology import Ontology

COLUMNS = ("state_component", "stat", "schedule", "label_scheme", "N", "result")

_A, _B = 1, 2
"""The label schemes, as bits: an item whose truth is the same in both is measured once."""

_ITEM = np.dtype(
    [
        ("component", "i2"),
        ("schemes", "i1"),
        ("scheduled", "?"),
        ("top", "i4"),
        ("truth", "i4"),
        *((name, "f8") for name in Item._fields[2:]),
    ]
)

Items = NDArray[np.void]
TableRow = tuple[str, str, int, str, int, float | None]


def _components(ontology: Ontology) -> list[str]:
    goals = (f"goal.{slot}" for slot in ontology.slots)
    requests = (f"requested.{slot}" for slot in ontology.requestable)
    return [*goals, *requests, "method", "goal.joint", "goal.joint_independent"]


def dialog_items(
    dialog: Dialog, labels: Sequence[Label], outputs: Sequence[OutputTurn], ontology: Ontology
) -> Items:
    """Every item of one dialog, in the order in which a pooled row meets them."""
    slots, requestable = tuple(ontology.slots), ontology.requestable
    method = len(slots) + len(requestable)
    numbers: dict[Hashable, int] = {None: 0}
    rows = []

    def add(component: int, schemes: int, scheduled: bool, item: Item) -> None:
        top = numbers.setdefault(item.top, len(numbers))
        truth = numbers.setdefault(item.truth, len(numbers))
        rows.append((component, schemes, scheduled, top, truth, *item[2:]))

    truths = turn_truths(dialog, labels, ontology)
    later = scheme_b_goals(dialog, truths, ontology)
    for truth, goal_b, label, output in zip(truths, later, labels, outputs, strict=True):
        rankings = challenge.slot_rankings(output, slots)
        goal = truth.goal or {}
        for number, slot in enumerate(slots):
            for schemes, value in _schemes(goal.get(slot), goal_b.get(slot)):
                item = challenge.measure(rankings[slot], value)
                add(number, schemes, slot in truth.mentioned, item)
        for number, slot in enumerate(requestable, len(slots)):
            item = challenge.measure_request(output, slot, slot in (truth.requested or ()))
            add(number, _A | _B, slot in truth.pending, item)
        methods = challenge.ranking(output.method_label.items())
        for schemes, value in _schemes(truth.method, scheme_b_method(label.acts or ())):
            add(method, schemes, truth.method_heard, challenge.measure(methods, value))
        for schemes, joint in [(_A | _B, goal)] if goal == goal_b else [(_A, goal), (_B, goal_b)]:
            scheduled = bool(truth.mentioned)
            add(method + 1, schemes, scheduled, challenge.measure_joint(output, joint, slots))
            add(method + 2, schemes, scheduled, challenge.measure_product(rankings, joint))
    return np.array(rows, dtype=_ITEM)


def _schemes(a: str | None, b: str | None) -> list[tuple[int, str | None]]:
    return [(_A | _B, a)] if a == b else [(_A, a), (_B, b)]


def table_rows(dialogs: Sequence[Items], ontology: Ontology) -> Iterator[TableRow]:
    """The rows in the official order."""
    items = np.concatenate([np.empty(0, _ITEM), *dialogs])
    dialog_of = np.repeat(np.arange(len(dialogs)), [len(dialog) for dialog in dialogs])
    names = _components(ontology)
    requests, method = len(ontology.slots), len(names) - 3

    def single(start: int, stop: int) -> list[tuple[str, int, int]]:
        return [(names[number], number, number + 1) for number in range(start, stop)]

    goals = [*single(0, requests), ("goal.all", 0, requests), *single(method + 1, method + 3)]
    requested = [*single(requests, method), ("requested.all", requests, method)]
    others = [*single(method, method + 1), ("all", 0, method + 1)]
    component = np.ascontiguousarray(items["component"])
    for schedule in (1, 2):
        for scheme, bit, rows in [("a", _A, goals + requested + others), ("b", _B, goals + others)]:
            scored = (items["schemes"] & bit > 0) & (items["scheduled"] | (schedule == 1))
            for name, start, stop in rows:
                chosen = np.flatnonzero(scored & (start <= component) & (component < stop))
                for stat, result in _figures(items[chosen], dialog_of[chosen]).items():
                    yield name, stat, schedule, scheme, len(chosen), result


def _figures(items: Items, dialog_of: NDArray[np.intp]) -> dict[str, float | None]:
    top, truth, p = items["top"], items["truth"], items["probability"]
    right = top == truth
    means = {
        "acc": right,
        "l2": (1 - p) ** 2 + items["other_squares"],
        "l2.binary": (1 - p) ** 2 + items["others"] ** 2,
        "avgp": p,
        "neglogp": 0.0 - np.log(np.maximum(p, LEAST_PROBABILITY)),
        "mrr": items["reciprocal_rank"],
    }
    figures = {stat: float(values.mean()) if len(items) else None for stat, values in means.items()}

    previous = np.roll(top, 1)
    previous[np.diff(dialog_of, prepend=-1) != 0] = 0
    changed, due = top != previous, truth != previous
    correct = int((changed & right).sum())
    for stat, among in [("update.acc", due), ("update.prec", changed)]:
        figures[stat] = correct / int(among.sum()) if among.any() else None
    return figures | roc_figures(items["confidence"], right)
