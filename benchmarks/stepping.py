"""Prints the CPU seconds of each `step` over some dialogs. release.py runs it under each version.

It uses only the public API, so that it runs on every release.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import rulekit
from rulekit import Act, Hypothesis, Turn, Utterance


def as_data(turn: Turn) -> dict[str, Any]:
    """A turn as JSON, for `_turn` to build again under any version."""
    return {
        "system": sorted(([a.name, a.arguments] for a in turn.system), key=repr),
        "user": [[[[a.name, a.arguments] for a in h.acts], h.score] for h in turn.user],
        "words": [[utterance.text, utterance.score] for utterance in turn.words],
        "context": dict(turn.context),
    }


def _turn(data: dict[str, Any]) -> Turn:
    return Turn(
        system=[Act(*act) for act in data["system"]],
        user=[Hypothesis([Act(*act) for act in acts], score) for acts, score in data["user"]],
        words=[Utterance(*utterance) for utterance in data["words"]],
        context=data["context"],
    )


def main(rules: str, ontology: str, file: str) -> None:
    """Play each dialog as a bot does, on a tracker that has just been loaded."""
    tracker, times = rulekit.load(rules, ontology), []
    with Path(file).open(encoding="utf-8") as dialogs:
        for line in dialogs:
            state = tracker.start()
            for turn in map(_turn, json.loads(line)):
                start = time.process_time()
                state = tracker.step(state, turn)
                times.append(time.process_time() - start)
    print(json.dumps({"package": rulekit.__file__, "times": times}))


if __name__ == "__main__":
    main(*sys.argv[1:])
