"""What every store holds, and what it promises."""

from typing import Final, Protocol

import attrs

PATIENCE: Final = 2.0
"""Seconds after which a silent or locked store counts as down."""


class StoreDown(Exception):
    """The store cannot be used just now. A write that ends so may or may not have happened."""


@attrs.frozen
class StoredDialog:
    """A dialog as its last turn left it."""

    revision: str
    """Random, so that a dialog that was deleted and begun again is never taken for the old one."""
    turns: int
    size: int
    """The bytes of all its turns."""
    state: bytes


@attrs.frozen
class StoredTurn:
    """One turn of a dialog."""

    id: str
    number: int
    turn: bytes
    """As a turn of a dialog in JSON Lines."""


class Store(Protocol):
    """Each method is atomic, may block, may be called from any thread, and may raise `StoreDown`.

    An expired dialog is gone for all of them.
    """

    name: str
    """For people. It never holds a password."""

    def prepare(self) -> None:
        """Set it up, before any worker starts. One that will never do is a `RulekitError`."""

    def check(self) -> None:
        """Make sure that it can be written now."""

    def read(self, dialog: str, turn_id: str = "") -> tuple[StoredDialog | None, StoredTurn | None]:
        """A dialog's head, and its turn of this id."""

    def history(self, dialog: str) -> tuple[StoredDialog | None, list[StoredTurn]]:
        """A dialog's head, and all its turns in order."""

    def append(
        self, dialog: str, before: StoredDialog | None, entry: StoredTurn, after: StoredDialog
    ) -> bool:
        """Add a turn, unless the dialog's head is no longer `before`."""

    def delete(self, dialog: str) -> None:
        """Remove a dialog, if it is there."""

    def sweep(self) -> None:
        """Free the room of some expired dialogs."""

    def close(self) -> None:
        """Let go of the connections."""
