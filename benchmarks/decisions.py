"""Prints the tables of docs/decide.md: what thresholds from one corpus deliver on another."""

import argparse
import zlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np

import rulekit
from rulekit.decide import Thresholds
from rulekit.decide.precision import ActionCount, action_counts, thresholds_for
from rulekit.decide.predictions import Prediction, predictions_by_dialog
from rulekit.formats.corpora.opening import open_corpus

FOLDS = 5


def _precision(count: ActionCount) -> str:
    return f"{count.right / count.decisions:.3f}"


def _held_out(predictions: Sequence[Prediction], wanted: float) -> ActionCount:
    """Each fold of the callers, under thresholds from the other folds."""
    folds = [zlib.crc32(prediction.speaker.encode()) % FOLDS for prediction in predictions]
    results = []
    for fold in range(FOLDS):
        inside = [
            prediction for prediction, own in zip(predictions, folds, strict=True) if own == fold
        ]
        outside = [
            prediction for prediction, own in zip(predictions, folds, strict=True) if own != fold
        ]
        results.append(action_counts(inside, thresholds_for(outside, wanted, None))["accept"])
    return ActionCount(*np.sum(results, axis=0))


def _interval(predictions: Sequence[Prediction], thresholds: Thresholds) -> str:
    """At 95%, by resampling the callers."""
    callers = defaultdict(list)
    for prediction in predictions:
        callers[prediction.speaker].append(prediction)
    counts = np.array([action_counts(own, thresholds)["accept"] for own in callers.values()])
    taken, right = np.random.default_rng(0).choice(counts, (10_000, len(counts))).sum(axis=1).T
    low, high = np.quantile(right / taken, [0.025, 0.975])
    return f"{low:.3f} to {high:.3f}"


def _row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |")


def _head(*titles: str) -> None:
    print()
    _row(*titles)
    print("|---" * len(titles) + "|")


def main() -> None:
    """Choose on train, and measure on dev."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", default="dstc2_train", help="dstc2_train, or its .flist")
    parser.add_argument("--dev", default="dstc2_dev", help="dstc2_dev, or its .flist")
    parser.add_argument("trackers", nargs="*", default=["yarbus", "hwu"])
    options = parser.parse_args()
    corpora = open_corpus(options.train), open_corpus(options.dev)
    predictions = {}
    for name in options.trackers:
        tracker = rulekit.load(name, corpora[0].ontology)
        predictions[name] = [
            list(chain.from_iterable(predictions_by_dialog(tracker, c))) for c in corpora
        ]

    _head("Tracker", "Wanted", "`accept`", "Train, held out", "Dev", "Interval", "Share accepted")
    for name, (train, dev) in predictions.items():
        everything = action_counts(dev, Thresholds(accept=0, confirm=0))["accept"]
        _row(f"`{name}`", "", 0, "", _precision(everything), "", "1.00")
        for wanted in 0.9, 0.93, 0.95:
            found = thresholds_for(train, wanted, None)
            result = action_counts(dev, found)["accept"]
            figures = _precision(_held_out(train, wanted)), _precision(result)
            share = f"{result.decisions / len(dev):.2f}"
            _row(f"`{name}`", f"{wanted:.2f}", found.accept, *figures, _interval(dev, found), share)

    _head("Tracker", "Wanted at least", "`choose`", "Dev", "`confirm`", "Dev")
    for name, (train, dev) in predictions.items():
        for wanted in 0.3, 0.5:
            found = thresholds_for(train, 0.95, wanted)
            results = action_counts(dev, found)
            choose, confirm = (
                f"{_precision(results[action])} of {results[action].decisions:,}"
                for action in ("choose", "confirm")
            )
            _row(f"`{name}`", wanted, found.choose, choose, found.confirm, confirm)


if __name__ == "__main__":
    main()
