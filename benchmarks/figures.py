"""Repeats measurements side by side, and reports each figure with its spread."""

import gc
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from rulekit import Tracker, Turn

T = TypeVar("T")

HEADER = "| Figure | Median | Range | Target |\n|---|---|---|---|"

# A child's peak memory starts from its parent's, so a bare interpreter starts each command.
_LAUNCHER = """
import json, os, sys, time
start = time.perf_counter()
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([time.perf_counter() - start, megabytes]))
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Figure(NamedTuple):
    """One measure, once for each round."""

    name: str
    samples: Sequence[float]
    unit: str
    target: str = ""

    def __str__(self) -> str:
        low, middle, high = min(self.samples), statistics.median(self.samples), max(self.samples)
        return (
            f"| {self.name} | {middle:.3g}{self.unit} | {low:.3g} to {high:.3g} | {self.target} |"
        )


class Usage(NamedTuple):
    """What a whole process took. Of several processes, the memory is the largest one's."""

    seconds: float
    megabytes: float


def process(folder: Path, *command: object) -> Callable[[], Usage]:
    """Runs a command in a folder."""

    def run() -> Usage:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, cwd=folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr}")
        return Usage(*json.loads(done.stdout))

    return run


def seconds(work: Callable[[], object]) -> float:
    """How long one call takes."""
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cpu_seconds_of_dialogs(tracker: Tracker, dialogs: Sequence[Sequence[Turn]]) -> float:
    """The CPU time of playing each turn through `step`, as a bot does."""
    gc.collect()
    start = time.process_time()
    for turns in dialogs:
        state = tracker.start()
        for turn in turns:
            state = tracker.step(state, turn)
    return time.process_time() - start


def side_by_side(rounds: int, **measures: Callable[[], T]) -> Mapping[str, list[T]]:
    """Each measure once a round, so that a slow spell of the machine hits all alike."""
    results: dict[str, list[T]] = {name: [] for name in measures}
    for _ in range(rounds):
        for name, measure in measures.items():
            results[name].append(measure())
    return results


def ratios(above: Sequence[float], below: Sequence[float]) -> list[float]:
    """Round by round."""
    return [a / b for a, b in zip(above, below, strict=True)]
