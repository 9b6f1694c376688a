"""Every row of the official table of DSTC5."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rulekit.evaluation.scored_items import ScoredItem
from rulekit.model.belief import Goal
from rulekit.model.dialog import Dialog
from rulekit.model.ontology import Ontology

COLUMNS = ("topic", "slot", "schedule", "stat", "N", "result")

Counts = Counter[tuple[str, str, int, str]]
"""By topic, slot, schedule and what is counted."""


def _pairs(goal: Goal) -> set[tuple[str, str]]:
    return {
        (s, v) for s, held in goal.items() for v in ((held,) if isinstance(held, str) else held)
    }


def dialog_counts(dialog: Dialog, scored_items: Iterable[ScoredItem]) -> Counts:
    """One dialog's counts. A slot's row has the frames in which either side fills it."""
    counts: Counts = Counter()
    for scored_item in scored_items:
        topic = dialog.turns[scored_item.turn].context.get("topic", "")
        said, wanted = _pairs(scored_item.best), _pairs(scored_item.expected)
        rows = [("all", "all", said, wanted), (topic, "all", said, wanted)]
        for slot in {slot for slot, _ in said | wanted}:
            mine, theirs = ({pair for pair in side if pair[0] == slot} for side in (said, wanted))
            rows.append((topic, slot.removeprefix(f"{topic}."), mine, theirs))
        for schedule in (1, 2):
            for row, slot, mine, theirs in (
                rows if f"schedule {schedule}" in scored_item.groups else ()
            ):
                counts[row, slot, schedule, "frames"] += 1
                counts[row, slot, schedule, "right"] += mine == theirs
                counts[row, slot, schedule, "found"] += len(mine & theirs)
                counts[row, slot, schedule, "said"] += len(mine)
                counts[row, slot, schedule, "wanted"] += len(theirs)
    return counts


def table_rows(
    dialogs: Iterable[Counts], ontology: Ontology
) -> Iterator[tuple[str, str, int, str, int, float | None]]:
    """The rows of each topic and slot that the ontology or the counts have."""
    counts: Counts = sum(dialogs, Counter())
    topics: dict[str, dict[str, None]] = {"all": {}}
    listed = [name.partition(".")[::2] for name in ontology.slots]
    for topic, slot in (*listed, *(key[:2] for key in sorted(counts))):
        topics.setdefault(topic, {}).update({} if slot == "all" else {slot: None})
    for schedule in (1, 2):
        for topic, slots in topics.items():
            for slot in (*slots, "all"):
                row = topic, slot, schedule
                frames, right, found, said, wanted = (
                    counts[*row, what] for what in ("frames", "right", "found", "said", "wanted")
                )
                yield *row, "acc", frames, right / frames if frames else None
                yield *row, "precision", said, found / said if said else None
                yield *row, "recall", wanted, found / wanted if wanted else None
                f1 = 2 * found / (said + wanted) if found else None
                yield *row, "f1", said + wanted - found, f1
