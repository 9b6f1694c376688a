"""Compares the CPU time of `step` with that of an earlier release, on the same dialogs."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import stepping
from figures import HEADER, Figure, ratios, side_by_side

import rulekit
from rulekit.formats.corpora.flist import ontology_file
from rulekit.formats.corpora.opening import Corpus, open_corpus

_HERE = Path(rulekit.__file__).resolve().parents[1]
_SIMULATED_DIALOGS = 200
_MEASURES: dict[str, Callable[[Sequence[float]], float]] = {
    "all turns": sum,
    "the median turn": statistics.median,
    "the 99th percentile": lambda times: statistics.quantiles(times, n=100)[98],
}


def _python(version: Path, folder: Path, *arguments: object) -> str:
    """The output of Python, run in `folder` with the rulekit that lies in `version`."""
    command = [sys.executable, *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(version)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed under {version}:\n{done.stderr}")
    return done.stdout


def _step_times(version: Path, rules: str, ontology: object, dialogs: Path) -> list[float]:
    found = json.loads(
        _python(version, dialogs.parent, stepping.__file__, rules, ontology, dialogs)
    )
    if Path(found["package"]).resolve().parents[1] != version:
        sys.exit(f"{version} holds no rulekit package")
    return found["times"]


def _compare(
    rules: str, ontology: object, corpus: Corpus, folder: Path, options: argparse.Namespace
) -> Iterator[Figure]:
    """Each round is a fresh process for each version, so that neither remembers a turn."""
    dialogs = islice(corpus.dialogs(labels=False), options.dialogs)
    lines = (json.dumps(list(map(stepping.as_data, dialog.turns))) for dialog in dialogs)
    (file := folder / "turns.jsonl").write_text("\n".join(lines), encoding="utf-8")
    runs = side_by_side(
        options.rounds,
        old=partial(_step_times, options.release.resolve(), rules, ontology, file),
        new=partial(_step_times, _HERE, rules, ontology, file),
    )
    for name, measure in _MEASURES.items():
        old, new = (list(map(measure, runs[side])) for side in ("old", "new"))
        scale, unit = (1, " s") if measure is sum else (1000, " ms")
        yield Figure(f"`{rules}` on {corpus.name}, {name}", [scale * t for t in new], unit)
        yield Figure("Its speed, against the release", ratios(old, new), "×")


def main() -> None:
    """Print a table for `assistant`, and for `sgd` and `yarbus` if their data is given."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="its checkout, or its `pip install --target`")
    parser.add_argument("--sgd", type=Path, help="the folder of Schema-Guided Dialogue's dev split")
    parser.add_argument("--dev", help="dstc2_dev, or its .flist")
    parser.add_argument("--dialogs", type=int, help="use only so many of each corpus")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    print(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # The release simulates, so that the dialogs stay the same when the simulator changes.
        simulate = "simulate", "outings", "--dialogs", _SIMULATED_DIALOGS, "-o", "outings.jsonl"
        _python(options.release.resolve(), folder, "-m", "rulekit", *simulate)
        work: list[tuple[str, object, Corpus]] = [
            ("assistant", "outings", open_corpus(folder / "outings.jsonl"))
        ]
        if options.sgd:
            work.append(("sgd", options.sgd.resolve() / "schema.json", open_corpus(options.sgd)))
        if options.dev:
            dev = open_corpus(options.dev)
            work.append(("yarbus", ontology_file(dev.path.resolve()), dev))
        for rules, ontology, corpus in work:
            for figure in _compare(rules, ontology, corpus, folder, options):
                print(figure, flush=True)


if __name__ == "__main__":
    main()
