"""The part of a turn that is the same whatever the user said."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any, NamedTuple

from rulekit.model.act import Act, Argument

Order = tuple[tuple[Argument, ...], ...]
"""The arguments of each of the system's acts, as they were given. Empty if that is not known."""


class Setting(NamedTuple):
    """What rules can read of a turn, besides the user's acts and words."""

    system: frozenset[Act] = frozenset()
    order: Order = ()
    context: tuple[tuple[str, str], ...] = ()
    today: date | None = None
    now: datetime | None = None
    ages: tuple[tuple[str, str, str, str], ...] = ()
    """A track, a slot that expires, a value that it holds, and its age."""
    facts: Mapping[str, Any] | None = None
    """The engine's tables of the rows that came with the turn, by relation.

    A setting that has any cannot be hashed, so nothing is remembered of it.
    """
