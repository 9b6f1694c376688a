"""Prints the tables of docs/results.md. It trains every model, and fits every number, anew."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from rulekit.experiments.plan import Dataset, Experiment, Study, Variant
from rulekit.experiments.results import Run
from rulekit.experiments.runner import run_experiment
from rulekit.formats.corpora.dialog_lines import write_dialogs
from rulekit.formats.corpora.opening import Corpus, open_corpus
from rulekit.language import resolved
from rulekit.tracker.settings import Settings
from rulekit.tracker.sources import load_program
from rulekit.tracker.tracker import Tracker, build

INPUTS = {
    "top-hyp": "acts",
    "hwu-original": "acts",
    "focus": "acts",
    "hwu": "acts",
    "yarbus": "acts",
    "tuned": "acts",
    "fuzzy": "words",
    "attention-paper": "words",
    "attention": "words",
    "hybrid": "acts, words",
}
TRAINED = ("attention-paper", "attention", "hybrid")
FITTED = ("tuned", "hybrid")
TIMED = 100
"""How many dialogs are timed."""
MANAGERS = ("S0", "S1")


def rulekit(*arguments: object) -> float:
    """Runs a command, and gives the CPU seconds that it took."""
    start = os.times().children_user
    command = [sys.executable, "-m", "rulekit", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=sys.stderr)
    return os.times().children_user - start


def prepared(name: str, train: Path, folder: Path) -> tuple[Variant, float]:
    """A tracker that has learned from `train`, and the seconds that this took."""
    rules, models, seconds = name, None, 0.0
    if name in TRAINED:
        models = folder / name
        seconds += rulekit("train", train, "--for", name, "-o", models)
    if name in FITTED:
        rules, bound = str(folder / f"{name}.rules"), ["--models", models] if models else []
        seconds += rulekit("fit", name, train, *bound, "-o", rules)
    return Variant(name, rules, Settings(models=models)), seconds


def runs(variants: Sequence[Variant], corpus: Corpus) -> list[Run]:
    """The scores of each, with intervals."""
    study = Study("trackers", tuple(variants))
    experiment = Experiment("results", (Dataset(corpus.name, corpus),), (study,))
    return run_experiment(experiment).studies[0].runs


def cells(run: Run) -> list[str]:
    """Joint accuracy and L2, and the accuracy of the method and requested slots, if tracked."""
    own = load_program(run.name).tracks
    wanted = ("goal", "accuracy"), ("goal", "l2"), ("method", "accuracy"), ("requested", "accuracy")
    found = (run.tracks[t].figures[figure] if t in own else None for t, figure in wanted)
    return [f"{e.value:.3f} ({e.low:.3f} to {e.high:.3f})" if e else "" for e in found]


def size(tracker: Tracker) -> str:
    """Its rules, its parameters and its models."""
    rules = sum(isinstance(node, resolved.Rule) for node in tracker.program.switches.values())
    count = len(tracker.parameters)
    parts = [f"{rules} rules", f"{count} parameter{'s' * (count != 1)}"]
    if models := tracker.settings.models:
        weights = sum(path.stat().st_size for path in Path(models).rglob("*.safetensors"))
        parts.append(f"{weights / 1e6:.1f} MB")
    return ", ".join(parts)


def milliseconds(tracker: Tracker, corpus: Corpus) -> float:
    """CPU time for a turn, stepping as a live system would. The first dialog loads the models."""
    seconds, turns = 0.0, 0
    for number, dialog in enumerate(islice(corpus.dialogs(labels=False), TIMED + 1)):
        start, state = time.process_time(), tracker.start()
        for turn in dialog.turns:
            state = tracker.step(state, turn)
        if number:
            seconds, turns = seconds + time.process_time() - start, turns + len(dialog.turns)
    return 1000 * seconds / turns


def row(*columns: object) -> None:
    """Prints one line of a table."""
    print("|", " | ".join(map(str, columns)), "|", flush=True)


def on_dev(names: Sequence[str], train: Corpus, dev: Corpus, folder: Path) -> None:
    """Each tracker learns from train, and is scored on dev."""
    variants, times = zip(*(prepared(name, train.path, folder) for name in names), strict=True)
    scored = runs(variants, dev)
    print("| Tracker | Joint accuracy | Joint L2 | Method | Requested |\n|---|---|---|---|---|")
    for run in scored:
        row(f"`{run.name}`", *cells(run))
    print("\n| Tracker | Reads | Size | A turn |\n|---|---|---|---|")
    for variant in variants:
        tracker = build(variant.rules, None, variant.settings, dev.ontology)
        turn = f"{milliseconds(tracker, dev):.2f} ms"
        row(f"`{variant.name}`", INPUTS[variant.name], size(tracker), turn)
    print()
    for name, seconds in zip(names, times, strict=True):
        if name in FITTED:
            print(f"`{name}` learned in {seconds:.0f} CPU seconds.")


def across_managers(names: Sequence[str], train: Corpus, dev: Corpus, folder: Path) -> None:
    """Each tracker learns from one dialog manager's calls, and is scored on the other's."""
    dialogs = [dialog for corpus in (train, dev) for dialog in corpus.dialogs()]
    ontology = str(next(train.path.parent.glob("ontology_*.json")).resolve())
    for manager in MANAGERS:
        own = (dialog for dialog in dialogs if manager in dialog.about["folder"])
        write_dialogs(folder / f"{manager}.jsonl", own, ontology)
    print("\n| Tracker | From, to | Joint accuracy | Joint L2 | Method | Requested |")
    print("|---|---|---|---|---|---|")
    for source, target in (MANAGERS, MANAGERS[::-1]):
        (folder / source).mkdir(exist_ok=True)
        variants = [
            prepared(name, folder / f"{source}.jsonl", folder / source)[0] for name in names
        ]
        for run in runs(variants, open_corpus(folder / f"{target}.jsonl")):
            row(f"`{run.name}`", f"{source}, {target}", *cells(run))


def main() -> None:
    """Prints the tables, with the commands' own output on standard error."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", default="dstc2_train", help="dstc2_train, or its .flist")
    parser.add_argument("--dev", default="dstc2_dev", help="dstc2_dev, or its .flist")
    parser.add_argument("--only", nargs="+", choices=INPUTS, default=INPUTS, help="trackers")
    options = parser.parse_args()
    train, dev, names = open_corpus(options.train), open_corpus(options.dev), list(options.only)
    with tempfile.TemporaryDirectory() as scratch:
        on_dev(names, train, dev, Path(scratch))
        if compared := [name for name in names if name in ("yarbus", *FITTED)]:
            across_managers(compared, train, dev, Path(scratch))


if __name__ == "__main__":
    main()
