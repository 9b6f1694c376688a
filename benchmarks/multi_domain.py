"""Measures the trackers of docs/multi-domain.md, and prints its tables."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from multiwoz_spellings import learned, unlearned, write

import rulekit
from rulekit.evaluation.protocols import Protocol, protocol_of
from rulekit.evaluation.scored_items import ScoredItem
from rulekit.evaluation.scores import Scores, tally
from rulekit.formats.corpora.inputs import Input, with_input
from rulekit.formats.corpora.opening import open_corpus
from rulekit.model.dialog import Dialog

FOLDS = 5
ONTOLOGY = Path(__file__).parents[1] / "rules" / "ontologies" / "multiwoz.yaml"


def _goals(
    tracker: rulekit.Tracker, protocol: Protocol, dialogs: Sequence[Dialog]
) -> Iterator[ScoredItem]:
    for dialog in dialogs:
        scored_items = protocol.judge(dialog, list(tracker.track(dialog.turns)))
        yield from (scored_item for scored_item in scored_items if scored_item.track == "goal")


def _row(name: str, scored_items: Sequence[ScoredItem], *groups: str) -> str:
    found, extra, missed = map(
        sum, zip(*(scored_item.pairs for scored_item in scored_items), strict=True)
    )
    parts = [scored_items, *([v for v in scored_items if group in v.groups] for group in groups)]
    accuracies = [f"{fmean(v.right for v in part):.4f}" if part else "" for part in parts]
    f1 = 2 * found / (2 * found + extra + missed)
    return f"| {' | '.join([name, *accuracies, f'{f1:.4f}'])} |"


def sgd_rows(split: Path) -> Iterator[str]:
    """Accuracy over all frames and over the services that train lacks, and slot F1."""
    corpus = open_corpus(split)
    dialogs = list(corpus.dialogs(words=False))
    for name, rules, disable in (
        ("`yarbus`", "yarbus", []),
        ("`assistant`", "assistant", []),
        ("`sgd --disable carry`", "sgd", ["carry"]),
        ("`sgd`", "sgd", []),
    ):
        tracker = rulekit.load(rules, corpus.ontology, disable=disable)
        scored_items = list(_goals(tracker, protocol_of(corpus, tracker.ontology), dialogs))
        yield _row(name, scored_items, "services not in train")


def cross_validated(file: Path, rules: str, enable: Sequence[str] = ()) -> list[ScoredItem]:
    """Each dialog is tracked with values and spellings from the other folds alone."""
    corpus = open_corpus(file)
    dialogs, ontology = list(corpus.dialogs()), rulekit.load("multiwoz").ontology
    scored_items: list[ScoredItem] = []
    for fold in range(FOLDS):
        others = [dialog for at, dialog in enumerate(dialogs) if at % FOLDS != fold]
        tracker = rulekit.load(rules, learned(ontology, others), enable=enable)
        scored_items += _goals(tracker, protocol_of(corpus, ontology), dialogs[fold::FOLDS])
    return scored_items


def multiwoz_rows(file: Path) -> Iterator[str]:
    """Accuracy and slot F1, with no spellings, with cross-validated ones, and as bundled."""
    corpus = open_corpus(file)
    dialogs, bundled = list(corpus.dialogs()), rulekit.load("multiwoz").ontology

    def fixed(rules: str, ontology: rulekit.Ontology) -> list[ScoredItem]:
        return list(_goals(rulekit.load(rules, ontology), protocol_of(corpus, ontology), dialogs))

    yield _row("`yarbus` | none", fixed("yarbus", unlearned(bundled)))
    yield _row("`yarbus` | cross-validated", cross_validated(file, "yarbus"))
    yield _row("`multiwoz` | cross-validated", cross_validated(file, "multiwoz"))
    heard = cross_validated(file, "multiwoz", ["heard"])
    yield _row("`multiwoz --enable heard` | cross-validated", heard)
    yield _row("`multiwoz` | bundled", fixed("multiwoz", bundled))


def words_rows(file: Path) -> Iterator[str]:
    """Accuracy, slot F1 and calibration error from the user's words, on each half and the whole."""
    corpus, tracker = open_corpus(file), rulekit.load("multiwoz-en")
    protocol, whole = protocol_of(corpus, tracker.ontology), Scores()

    def row(name: str, scores: Scores) -> str:
        figures = scores.figures()
        cells = (f"{figures[key]:.4f}" for key in ("accuracy", "f1", "calibration_error"))
        return f"| {name} | {figures['turns']:,} | {' | '.join(cells)} |"

    dialogs = list(corpus.dialogs())
    middle = (len(dialogs) + 1) // 2
    for name, part in ("first half", dialogs[:middle]), ("second half", dialogs[middle:]):
        half = Scores()
        for dialog in part:
            states = list(tracker.track(with_input(dialog, Input.words).turns))
            counted = tally(protocol.judge(dialog, states))
            half.add(counted)
            whole.add(counted)
        yield row(name, half)
    yield row("whole", whole)


def main() -> None:
    """Print a table for each corpus that is given."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sgd", type=Path, help="a split's folder, with train beside it")
    parser.add_argument("--multiwoz", type=Path, help="the validation split")
    parser.add_argument("--multiwoz-en", type=Path, help="the same split, to track from words")
    parser.add_argument(
        "--write", action="store_true", help="first put its spellings into the bundled ontology"
    )
    options = parser.parse_args()
    if not options.multiwoz and (options.write or not (options.sgd or options.multiwoz_en)):
        parser.error("give --multiwoz" if options.write else "give a corpus")
    if options.write:
        dialogs = open_corpus(options.multiwoz).dialogs()
        write(learned(rulekit.load("multiwoz").ontology, dialogs), ONTOLOGY)
    for rows, data in (
        (sgd_rows, options.sgd),
        (multiwoz_rows, options.multiwoz),
        (words_rows, options.multiwoz_en),
    ):
        for row in rows(data) if data else ():
            print(row, flush=True)


if __name__ == "__main__":
    main()
