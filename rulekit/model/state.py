"""All that a tracker remembers between turns."""

import json
from collections.abc import Mapping
from itertools import islice
from typing import Any

import attrs

from rulekit.diagnostics import did_you_mean, error
from rulekit.model.act import Act, in_order
from rulekit.model.belief import Belief, Goal, Query

FORMAT = "rulekit-state"
VERSION = 2
"""The newest. Version 1 is written wherever it can hold the state."""


@attrs.frozen
class Notice:
    """Something that the last turn set aside, which a user should hear of."""

    code: str
    """`unknown-value` or `heavy-pruning`."""
    message: str


@attrs.frozen
class State:
    """The belief of each track, and the system's last acts."""

    beliefs: Mapping[str, Belief]
    system: frozenset[Act] = frozenset()
    notices: tuple[Notice, ...] = ()

    def belief(self, track: str = "goal") -> Belief:
        """One track's belief."""
        if track not in self.beliefs:
            hint = did_you_mean(track, self.beliefs)
            raise error("unknown-track", f"this state has no track '{track}'", hint=hint)
        return self.beliefs[track]

    def best(self, track: str = "goal") -> Goal:
        """The likeliest goal, without its unknown slots."""
        return self.belief(track).best()

    def top(self, n: int, track: str = "goal") -> list[tuple[Goal, float]]:
        """The `n` likeliest goals with their probabilities."""
        return list(islice(self.belief(track).likeliest(), max(n, 0)))

    def marginals(self, track: str = "goal") -> dict[str, dict[str, float]]:
        """For each slot that may be known, its values, likeliest first. The rest is unknown."""
        return self.belief(track).marginals()

    def probability(self, goal: Query, track: str = "goal") -> float:
        """The probability that the slots named have these values. `None` is unknown."""
        return self.belief(track).probability(goal)

    @property
    def version(self) -> int:
        """The first version of the formats of states and outputs that can hold its beliefs."""
        return 2 if any(belief.needs_factors for belief in self.beliefs.values()) else 1

    def as_data(self) -> dict[str, Any]:
        """What `to_json` writes, as lists and dicts."""
        return {
            "format": FORMAT,
            "version": self.version,
            "beliefs": {name: belief.as_data() for name, belief in self.beliefs.items()},
            "system": [
                {"act": act.name, "slots": list(map(list, act.arguments))}
                for act in in_order(self.system)
            ],
            "notices": [attrs.asdict(notice) for notice in self.notices],
        }

    def to_json(self) -> str:
        """The state as text that `Tracker.restore` reads back with no loss."""
        return json.dumps(self.as_data(), separators=(",", ":"))
