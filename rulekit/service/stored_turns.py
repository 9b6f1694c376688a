"""A turn as the stores keep it: as it was sent, with the `now` that the service gave it."""

from typing import Final, NamedTuple

import attrs
import msgspec

from rulekit.diagnostics import Place
from rulekit.formats.corpora.turn_json import TurnShape
from rulekit.formats.plain.json_text import decode
from rulekit.formats.plain.versions import check_version
from rulekit.model.act import ActSet, as_given
from rulekit.model.turn import Turn
from rulekit.tracker.clock import with_now

FORMAT: Final = "rulekit-stored-turn"
VERSION: Final = 2
"""Version 1 has no facts, no `now` and no order of acts. It is written where it loses nothing."""


class _Shape(TurnShape):
    version: int = 1
    now: str | None = None


class _Version(msgspec.Struct):
    version: int = 1


class SentTurn(NamedTuple):
    """A turn that a client sent, and the `now` that was added to it."""

    turn: Turn
    now: str | None

    @property
    def tracked(self) -> Turn:
        """What the tracker was given."""
        return with_now(self.turn, self.now)

    def is_repeated_by(self, retry: Turn) -> bool:
        """Whether that is the same turn, with the system's acts in the same order if it has one."""
        system = self.turn.system
        ordered = isinstance(system, ActSet) and _may_list_options(self.turn)
        if ordered and _by_slot(self.turn) != _by_slot(retry):
            return False
        return retry == self.turn

    def encode(self) -> bytes:
        """The JSON to store."""
        shape = _Shape.from_turn(self.turn)
        if self.now or self.turn.facts or _may_list_options(self.turn):
            shape.version, shape.now = VERSION, self.now
        return msgspec.json.encode(shape)


def _may_list_options(turn: Turn) -> bool:
    return sum(value is not None for act in turn.system for _, value in act.arguments) > 1


def _by_slot(turn: Turn) -> list[object]:
    """The system's acts in their order, whatever that of the keys of a JSON object."""
    return [
        (name, sorted(pairs, key=lambda pair: pair[0])) for name, pairs in as_given(turn.system)
    ]


def read_turn(text: bytes, place: Place) -> SentTurn:
    """The turn that `encode` wrote, in any version."""
    check_version(FORMAT, VERSION, FORMAT, str(decode(text, _Version, place).version), place)
    shape = decode(text, _Shape, place)
    turn = shape.to_turn()
    if shape.version == 1:
        turn = attrs.evolve(turn, system=frozenset(turn.system))
    return SentTurn(turn, shape.now)
