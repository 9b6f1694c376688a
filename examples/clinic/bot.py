"""A clinic's bot. Each line of its input is a sentence. An argument may give the date and time."""

import sys
from datetime import datetime
from pathlib import Path

import rulekit
from rulekit import Act, Turn
from rulekit.decide import NextStep, next_step

TIMES = "09:00", "11:30", "15:00"
diary: list[tuple[str, ...]] = []


def reply(step: NextStep, state: rulekit.State) -> tuple[str, list[Act]]:
    """What to say, in words and as acts. A real bot would do the task at `ready`."""
    known, values = state.best(), " or ".join(step.values)
    goal = ", ".join(f"{slot} {value}" for slot, value in step.goal.items())
    if step.action == "ask" and step.slot == "time":
        free = [t for t in TIMES if (known.get("doctor"), known.get("day"), t) not in diary]
        offers = [Act("offer", {"time": time}) for time in free]  # In order, for "the second".
        return f"What time? I have {' or '.join(free) or 'little left'}.", [*offers, *step.acts]
    if step.action == "ready" and step.task == "book":
        diary.append(tuple(str(step.goal[slot]) for slot in ("doctor", "day", "time")))
    words = {
        "invalid": f"Sorry, {values} {step.reason}. Which {step.slot}?",
        "conflict": f"I cannot do {goal}. Which {step.slot} instead?",
        "confirm": f"{values}, is that right?",
        "choose": f"{values}?",
        "ask": f"{values}, and then?" if values else f"Which {step.slot}?",
        "ready": f"Done: {step.task}, {goal}.",
    }
    return words[step.action], list(step.acts)


tracker = rulekit.load(Path(__file__).with_name("bot.rules"))
state, system = tracker.start(), list[Act]()
for line in sys.stdin:
    turn = Turn(
        system=system,
        words=line.strip(),
        context={"now": sys.argv[1] if sys.argv[1:] else datetime.now().isoformat()},
        facts={"taken": diary},
    )
    state = tracker.step(state, turn)
    words, system = reply(next_step(tracker, state), state)
    print(words)
