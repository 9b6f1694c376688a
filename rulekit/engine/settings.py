"""Makes the setting of a turn: its context, the time, the order of its acts, and its own facts."""

from collections.abc import Mapping
from datetime import datetime

from rulekit.diagnostics import error
from rulekit.engine.ages import ages_at
from rulekit.engine.conditions import ConditionCompiler
from rulekit.language.resolved import Reads
from rulekit.model.act import ActSet, as_given
from rulekit.model.setting import Order, Setting
from rulekit.model.state import State
from rulekit.model.turn import Turn
from rulekit.model.typed_values import parse_now

_BLANK = Setting()


class SettingMaker:
    """Works out no more of a setting than one tracker's rules read."""

    def __init__(self, compiler: ConditionCompiler, reads: Reads) -> None:
        self._spelling, self._relations, self._reads = (
            compiler.spelling,
            compiler.relations,
            reads.turn,
        )
        self._needs_now = compiler.spelling.ontology.needs_now or "now" in reads.turn

    def of(self, state: State, turn: Turn) -> Setting:
        """The setting, less the system's acts, which have yet to be rewritten."""
        if not (self._reads or self._needs_now or turn.facts):
            return _BLANK
        now = self._now(state, turn) if self._needs_now else None
        context = turn.context
        if now and "now" not in context:
            context = {**context, "now": now.isoformat()}
        return Setting(
            order=self._order(turn) if "order" in self._reads else (),
            context=_pairs(context) if context and "context" in self._reads else (),
            today=now and now.date(),
            now=now,
            ages=ages_at(now, state.supported) if state.supported else (),
            facts=(self._relations.of_turn(turn.facts) or None) if turn.facts else None,
        )

    def _now(self, state: State, turn: Turn) -> datetime | None:
        if (text := turn.context.get("now", state.now)) is None:
            return None
        if isinstance(text, str) and (now := parse_now(text)):
            return now
        message = f"the context's 'now' is {text!r:.60}, which is no ISO date and time"
        if isinstance(text, datetime):
            raise error("bad-now", "the context's 'now' must be text", hint="call its isoformat()")
        raise error("bad-now", message, hint='write it as in: now = "2027-03-04T10:00"')

    def _order(self, turn: Turn) -> Order:
        """It matters only where the system names a slot twice."""
        if not isinstance(turn.system, ActSet):
            return ()
        spelled = self._spelling.acts[turn.system]
        slots = [slot for act in spelled for slot, value in act.arguments if value]
        if len(set(slots)) == len(slots):
            return ()
        return tuple(self._spelling.arguments(arguments) for _, arguments in as_given(turn.system))


def _pairs(context: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    for key, value in context.items():
        if not isinstance(key, str) or not isinstance(value, str):
            raise error("bad-turn", f"the context maps text to text, not {key!r} to {value!r}")
    return tuple(sorted(context.items()))
