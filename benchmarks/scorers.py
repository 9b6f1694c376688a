"""Prints the figures of docs/scorers.md. Each model is trained and scored by the command line."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from figures import Figure, ratios, side_by_side

import rulekit
from rulekit.formats.corpora.opening import open_corpus

Figures = dict[str, float]
Study = Callable[[Path, int], Figures]
"""Takes a folder for its model, and a seed."""

SEEDS = 0, 1, 2
ENCODERS = {
    True: "sentence-transformers/all-MiniLM-L6-v2",
    False: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
"""By whether the language is English."""


def command(*arguments: object) -> tuple[str, float]:
    """What a `rulekit` command prints, and its CPU seconds."""
    line = [sys.executable, "-m", "rulekit", *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        _, status, usage = os.wait4(subprocess.Popen(line, stdout=out, stderr=err).pid, 0)
        out.seek(0), err.seek(0)
        if status:
            sys.exit(f"{line} failed:\n{err.read()}")
        return out.read(), usage.ru_utime + usage.ru_stime


def scores(rules: str, data: Path, *options: object) -> Figures:
    """The main figures of `rulekit eval`."""
    found = json.loads(command("eval", rules, data, "--json", "--jobs", 1, *options)[0])
    others = {name: found[name]["accuracy"] for name in ("requested", "method") if name in found}
    goal = found["goal"]
    return {"joint": goal["accuracy"], "L2": goal["l2"], "ECE": goal["calibration_error"], **others}


def default(
    train: Sequence[object], dev: Path, options: Sequence[str], model: Path, seed: int
) -> Figures:
    """The default model. Training never sees `dev`."""
    seconds = command("train", *train, "--seed", seed, "-o", model)[1]
    figures = scores("attention", dev, "--scorer", f"words={model}", *options)
    return {**figures, "training CPU s": seconds}


def paper(train: Path, dev: Path, model: Path, seed: int) -> Figures:
    """The paper's model, with its own gate and with both."""
    seconds = command("train", train, "--preset", "paper", "--seed", seed, "-o", model)[1]
    gated = partial(scores, "attention-paper", dev, "--scorer", f"words={model}")
    return {
        "joint, entropy gate": gated()["joint"],
        "joint, both gates": gated("--set=max-entropy=1.3", "--set=regular-similarity=0.9")[
            "joint"
        ],
        "training CPU s": seconds,
    }


def unseen(woz: Path, model: Path, seed: int) -> Figures:
    """Training has neither every third food, nor any dialog whose labels have one of those."""
    ontology = json.loads((woz / "ontology_dstc2_en.json").read_bytes())
    foods = ontology["informable"]["food"]
    hidden = set(foods[::3])
    ontology["informable"]["food"] = [food for food in foods if food not in hidden]
    dialogs = [
        dialog
        for dialog in json.loads((woz / "woz_train_en.json").read_bytes())
        if not any(value in hidden for t in dialog["dialogue"] for _, value in t["turn_label"])
    ]
    (data := model.with_name(f"{model.name}-data")).mkdir(exist_ok=True)
    (data / "ontology_dstc2_en.json").write_text(json.dumps(ontology))
    (data / "woz_train_en.json").write_text(json.dumps(dialogs))
    command("train", data / "woz_train_en.json", "--seed", seed, "-o", model)

    dev = woz / "woz_validate_en.json"
    corpus = open_corpus(dev)
    tracker = rulekit.load("attention", corpus.ontology, scorers={"words": model})
    found = [
        state.best().get("food") in label.goal["food"]
        for dialog in corpus.dialogs()
        for state, label in zip(tracker.track(dialog.turns), dialog.labels, strict=True)
        if hidden.intersection(label.goal.get("food", ()))
    ]
    return {
        "joint": scores("attention", dev, "--scorer", f"words={model}")["joint"],
        "recall": statistics.mean(found),
        "turns with such a food": len(found),
        "training dialogs": len(dialogs),
    }


def studies(woz: Path, dstc2: Path | None, device: str | None) -> Iterator[tuple[str, Study]]:
    """By name, the slowest first."""
    if dstc2:
        lists = [dstc2 / "dstc2_train.flist"], dstc2 / "dstc2_dev.flist"
        yield "dstc2", partial(default, *lists, ["--input", "words"])
    lapse = "--enable", "lapse"
    for language in "en", "de", "it":
        train, dev = (woz / f"woz_{split}_{language}.json" for split in ("train", "validate"))
        yield language, partial(default, [train], dev, lapse)
        if device:
            tuning = train, "--encoder", ENCODERS[language == "en"], "--device", device
            yield f"encoder-{language}", partial(default, tuning, dev, lapse)
        yield f"fuzzy-{language}", lambda model, seed, dev=dev: scores("fuzzy", dev)
        if language == "en":
            yield "paper", partial(paper, train, dev)
    yield "unseen", partial(unseen, woz)


def turn_cost(small: Path, large: Path, folder: Path) -> Iterator[Figure]:
    """Live turns of simulated dialogs over each ontology, with a model trained on others."""
    for name, ontology in ("small", small), ("large", large):
        for seed, count in (0, 300), (1, 60):
            data = folder / f"{name}-{seed}.jsonl"
            command("simulate", ontology, "--dialogs", count, "--seed", seed, "-o", data)
        command("train", folder / f"{name}-0.jsonl", "--epochs", 8, "-o", folder / name)

    def cost(rules: str, name: str) -> float:
        corpus = open_corpus(folder / f"{name}-1.jsonl")
        models = {"words": folder / name} if rules == "attention" else {}
        tracker = rulekit.load(rules, corpus.ontology, scorers=models)  # Afresh: nothing is cached.
        tracker.step(tracker.start(), rulekit.Turn(words="hello"))
        dialogs, start = list(corpus.dialogs()), time.process_time()
        for dialog in dialogs:
            state = tracker.start()
            for turn in dialog.turns:
                state = tracker.step(state, turn)
        return 1000 * (time.process_time() - start) / sum(len(d.turns) for d in dialogs)

    for rules in "attention", "fuzzy":
        times = side_by_side(5, **{name: partial(cost, rules, name) for name in ("small", "large")})
        yield Figure(f"{rules}, a turn over WOZ's ontology", times["small"], " ms")
        yield Figure(f"{rules}, DSTC5's over WOZ's", ratios(times["large"], times["small"]), "×")


def main() -> None:
    """Run the studies that the given data allows."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("woz", type=Path, help="the folder of WOZ 2.0's files and ontologies")
    parser.add_argument("--dstc2", type=Path, help="the folder of DSTC2's .flist files")
    parser.add_argument("--dstc5", type=Path, help="ontology_dstc5.json")
    parser.add_argument("--encoders", metavar="DEVICE", help="also tune encoders, as on cuda")
    parser.add_argument("--only", nargs="+", help="names of studies, such as de, paper or cost")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, help="a folder in which the models stay")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        (folder := options.keep or Path(scratch)).mkdir(exist_ok=True)
        running = {
            name: [pool.submit(study, folder / f"{name}-{seed}", seed) for seed in SEEDS]
            for name, study in studies(options.woz, options.dstc2, options.encoders)
            if name in (options.only or [name])
        }
        for name, seeds in running.items():
            results = [seed.result() for seed in seeds]
            for figure in results[0]:
                each = [result[figure] for result in results]
                spread = f"{min(each):.3f} to {max(each):.3f}"
                print(f"| {name}, {figure} | {statistics.mean(each):.3f} | {spread} |", flush=True)
        if options.dstc5 and "cost" in (options.only or ["cost"]):
            for figure in turn_cost(options.woz / "ontology_dstc2_en.json", options.dstc5, folder):
                print(figure, flush=True)


if __name__ == "__main__":
    main()
