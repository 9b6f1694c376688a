"""The time of day, for a chat or a service to put in a turn. A tracker itself never reads it."""

from datetime import datetime

import attrs

from rulekit.model.state import State
from rulekit.model.turn import Turn
from rulekit.model.typed_values import parse_now
from rulekit.tracker.tracker import Tracker


def missing_now(tracker: Tracker, state: State, turn: Turn) -> str | None:
    """The local time, if the turn has no `now` and the tracker has a use for one.

    It is never earlier than the dialog's last, which another machine's clock may have given.
    """
    if "now" in turn.context:
        return None
    if not (tracker.ontology.needs_now or "now" in tracker.engine.reads.turn):
        return None
    now = datetime.now().replace(microsecond=0)
    return max(now, parse_now(state.now or "") or now).isoformat()


def with_now(turn: Turn, now: str | None) -> Turn:
    """The turn with this `now` in its context, if there is one to add."""
    return attrs.evolve(turn, context={**turn.context, "now": now}) if now else turn
