"""Prints what a turn costs with a large table, against a small one."""

import argparse
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from figures import HEADER, Figure, cpu_seconds_of_dialogs, ratios, side_by_side

import rulekit
from rulekit import Act, Hypothesis, Ontology, Slot, Table, Tracker, Turn

FOODS = [f"food{number}" for number in range(21)]
AREAS = [f"area{number}" for number in range(10)]

_JOIN = """
language 1
tracker join
use "yarbus"
track found separately over own slots name
  rule look-up:
    when goal has food = $f and goal has area = $a and venue($n, $f, $a)
    then support name = $n
end
"""


def _dialogs(draw: random.Random, values: dict[str, list[str]]) -> list[list[Turn]]:
    """Fifty dialogs of six turns, each with two guesses at one slot."""

    def turn() -> Turn:
        slot = draw.choice(list(values))
        guesses = zip(draw.sample(values[slot], 2), (0.8, 0.15), strict=True)
        return Turn(user=[Hypothesis([Act("inform", {slot: v})], p) for v, p in guesses])

    return [[turn() for _ in range(6)] for _ in range(50)]


def _player(tracker: Tracker, values: dict[str, list[str]]) -> Callable[[], float]:
    """Times new dialogs at each call. Some go first, untimed, so that the table is indexed."""
    draw = random.Random(0)
    cpu_seconds_of_dialogs(tracker, _dialogs(draw, values))
    return lambda: cpu_seconds_of_dialogs(tracker, _dialogs(draw, values))


def _assistant(size: int) -> Callable[[], float]:
    """`assistant` checks each goal against the table. Users name any of its venues."""
    rows = [(f"venue{n}", FOODS[n % len(FOODS)], AREAS[n % len(AREAS)]) for n in range(size)]
    values = {"name": [name for name, _, _ in rows], "food": FOODS, "area": AREAS}
    slots = [Slot(*item) for item in values.items()]
    ontology = Ontology(slots, tables={"venue": Table(list(values), rows)})
    return _player(rulekit.load("assistant", ontology), values)


def _join(rules: Path, size: int) -> Callable[[], float]:
    """One row matches each goal. Every other row has its food or its area, but never both."""
    pairs = [(food, area) for food in FOODS for area in AREAS]
    pairs += (
        (FOODS[n // 2 % len(FOODS)], "other") if n % 2 else ("other", AREAS[n // 2 % len(AREAS)])
        for n in range(size - len(pairs))
    )
    rows = [(f"venue{n}", *pair) for n, pair in enumerate(pairs)]
    values = {"food": FOODS, "area": AREAS}
    slots = [Slot("name", open=True), *(Slot(*item) for item in values.items())]
    tracker = rulekit.load(rules, Ontology(slots, facts={"venue": rows}))
    asked = Turn(user=[Hypothesis([Act("inform", {"food": FOODS[0], "area": AREAS[0]})], 1)])
    if tracker.step(tracker.start(), asked).best("found") != {"name": "venue0"}:
        raise SystemExit("the join did not find its row")
    return _player(tracker, values)


def figures(folder: Path, times: int, rounds: int) -> Iterator[Figure]:
    """The large tables have so many `times` the rows of the small ones."""
    runs = side_by_side(rounds, small=_assistant(200), large=_assistant(200 * times))
    name = f"Time of a turn of `assistant` with a table of {200 * times:,} rows, against 200"
    yield Figure(name, ratios(runs["large"], runs["small"]), "×", "≤ 1.5")

    rules = folder / "join.rules"
    rules.write_text(_JOIN, encoding="utf-8")
    runs = side_by_side(rounds, small=_join(rules, 210), large=_join(rules, 210 * times))
    name = f"Time of a turn that joins two slots with {210 * times:,} rows, against 210"
    yield Figure(name, ratios(runs["large"], runs["small"]), "×", "≤ 1.5")


def main() -> None:
    """Measure both ratios in CPU time."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1000, help="how much larger the large is")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print(HEADER)
    with tempfile.TemporaryDirectory() as folder:
        for figure in figures(Path(folder), options.times, options.rounds):
            print(figure, flush=True)


if __name__ == "__main__":
    main()
