"""Times single turns, as a bot plays them."""

import random
import statistics
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from commands import baseline
from figures import Figure, process, ratios, seconds, side_by_side

import rulekit
from rulekit import Act, Hypothesis, Ontology, Slot, State, Suggestion, Tracker, Turn
from rulekit.formats.corpora.opening import open_corpus

SLOTS = [f"slot{number}" for number in range(9)]

_SCORED = """
scorer words = given()
extend goal
  rule heard: when words suggests $slot = $value then support $slot = $value
end
"""


def _tracker(folder: Path, values: int, more: str = "", floor: float = 0.01) -> Tracker:
    path = folder / "extended.rules"
    path.write_text(f'language 1 tracker extended "" use "yarbus" {more}')
    ontology = Ontology(Slot(slot, map(str, range(values))) for slot in SLOTS)
    return rulekit.load(path, ontology, parameters={"floor": floor})


def _inform(draw: random.Random, slots: Sequence[str], values: int) -> Act:
    return Act("inform", {draw.choice(slots): str(draw.randrange(values))})


def _noisy(count: int) -> list[Turn]:
    """Three guesses a turn, over four slots of 100 values."""
    draw = random.Random(0)
    return [
        Turn(user=[Hypothesis([_inform(draw, SLOTS[:4], 100)], p) for p in (0.8, 0.15, 0.05)])
        for _ in range(count)
    ]


def _steps(tracker: Tracker, turns: Sequence[Turn], state: State) -> tuple[list[float], State]:
    times = []
    for turn in turns:
        start = time.perf_counter()
        state = tracker.step(state, turn)
        times.append(time.perf_counter() - start)
    return times, state


def live(dev: Path, rounds: int) -> Iterator[Figure]:
    """Every turn of dstc2_dev through `step`, on a tracker that has just been loaded."""
    corpus = open_corpus(dev)
    dialogs = list(corpus.dialogs(labels=False, words=False))
    cuts = []
    for _ in range(rounds):
        tracker = rulekit.load("yarbus", corpus.ontology)
        times = [t for dialog in dialogs for t in _steps(tracker, dialog.turns, tracker.start())[0]]
        cuts.append(statistics.quantiles(times, n=100))
    yield Figure("Median `step` on dev", [1e6 * cut[49] for cut in cuts], " µs")
    yield Figure("99th percentile of `step` on dev", [1e6 * cut[98] for cut in cuts], " µs")


def long_dialog(folder: Path, rounds: int) -> Iterator[Figure]:
    """The same 500 turns, played from the state after turn 10 and from that after turn 10,000."""
    tracker, turns = _tracker(folder, 100), _noisy(10_500)
    states = list(tracker.track(turns))

    def play(state: State) -> float:
        return sum(_steps(tracker, turns[10_000:], state)[0])

    runs = side_by_side(rounds, early=partial(play, states[9]), late=partial(play, states[9_999]))
    yield Figure(
        "Time of turns after 10,000, against after 10",
        ratios(runs["late"], runs["early"]),
        "×",
        "≈ 1",
    )
    early, late = (
        statistics.mean(len(s.to_json()) for s in states[at : at + 500]) for at in (9, 9_999)
    )
    yield Figure("Size of those states", [late / early], "×", "≈ 1")


def growth(folder: Path, rounds: int) -> Iterator[Figure]:
    """More values, and more rules. Each round loads afresh, so that it remembers no turn."""
    turns = _noisy(1000)
    idle = " ".join(
        f"rule r{n}: when user says act{n}($slot = $value) then support $slot = $value"
        for n in range(500)
    )

    def play(values: int, more: str = "") -> float:
        tracker = _tracker(folder, values, more)
        return statistics.median(_steps(tracker, turns, tracker.start())[0])

    runs = side_by_side(
        rounds,
        plain=partial(play, 100),
        values=partial(play, 100_000),
        rules=partial(play, 100, f"extend goal {idle} end"),
    )
    for key, name in ("values", "100,000 values a slot, against 100"), ("rules", "500 idle rules"):
        yield Figure(f"Time of a turn with {name}", ratios(runs[key], runs["plain"]), "×", "< 1.5")


def _hard(draw: random.Random, odds: Sequence[float]) -> Turn:
    picks = [
        Suggestion(slot, str(value), p * draw.uniform(0.95, 1))
        for slot in SLOTS
        for value, p in zip(draw.sample(range(100), 5), odds, strict=True)
    ]
    guesses = [Hypothesis([_inform(draw, SLOTS, 100)], 0.5**rank) for rank in range(1, 11)]
    return Turn(user=guesses, suggestions={"words": tuple(picks)})


def hard_turns(dev: Path, folder: Path, rounds: int) -> Iterator[Figure]:
    """A 10-best list, and a scorer with 5 values for each of 9 slots, twice in a row."""
    tracker, draw = _tracker(folder, 100, _SCORED), random.Random(0)
    reading = process(folder, *baseline(dev))
    scorers = {"sure": (0.8, 0.08, 0.04, 0.02, 0.01), "unsure": (0.4, 0.2, 0.15, 0.1, 0.05)}
    for name, odds in scorers.items():
        shares: list[list[float]] = []
        for _ in range(rounds):
            times, _ = _steps(tracker, [_hard(draw, odds), _hard(draw, odds)], tracker.start())
            whole = reading().seconds
            shares.append([time / whole for time in times])
        for turn, samples in zip(("First", "Second"), zip(*shares, strict=True), strict=True):
            title = f"{turn} hard turn, {name} scorer, against the baseline on dev"
            yield Figure(title, samples, "×", "< 0.1")


def unpruned(folder: Path, rounds: int) -> Iterator[Figure]:
    """One more turn on 1,000 goals and on 10,000."""
    tracker = _tracker(folder, 100, floor=0)
    spread = [
        Turn(user=[Hypothesis([Act("inform", {slot: str(value)})], 0.1) for value in range(10)])
        for slot in SLOTS[:4]
    ]
    *_, small, large = tracker.track(spread)
    turn = Turn(user=[Hypothesis([Act("inform", {SLOTS[4]: value})], 0.5) for value in "01"])
    runs = side_by_side(
        3 * rounds,
        small=partial(seconds, partial(tracker.step, small, turn)),
        large=partial(seconds, partial(tracker.step, large, turn)),
    )
    name = "Time of a turn on 10,000 unpruned goals, against 1,000"
    yield Figure(name, ratios(runs["large"], runs["small"]), "×", "≈ 10")


def factors(rounds: int) -> Iterator[Figure]:
    """`assistant` hears each of 40 slots once, at 0.85 with a rival at 0.1."""
    slots = [f"slot{number}" for number in range(40)]
    tracker = rulekit.load("assistant", Ontology(Slot(slot, ["a", "b"]) for slot in slots))
    turns = [
        Turn(user=[Hypothesis([Act("inform", {slot: v})], p) for v, p in (("a", 0.85), ("b", 0.1))])
        for slot in slots
    ]
    states = list(tracker.track(turns))
    drift = max(abs(values["a"] - 0.85) for values in states[-1].marginals().values())
    yield Figure("Largest drift of 40 slots, each heard once", [drift], "", "< 0.01")
    sizes = len(states[39].to_json()) / len(states[9].to_json())
    yield Figure("Size of the state with 40 slots heard, against 10", [sizes], "×", "≤ 4")

    def play(state: State) -> float:
        return statistics.median(_steps(tracker, turns[:1], state)[0][0] for _ in range(100))

    runs = side_by_side(rounds, few=partial(play, states[9]), many=partial(play, states[39]))
    name = "Time of a turn with 40 slots heard, against 10"
    yield Figure(name, ratios(runs["many"], runs["few"]), "×", "≤ 4")
