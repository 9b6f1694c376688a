"""Dialogs in an SQLite file, which any number of processes on one machine may share."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from rulekit.diagnostics import Place, RulekitError, error
from rulekit.formats.plain.versions import check_version
from rulekit.service.stores.records import PATIENCE, StoredDialog, StoreDown, StoredTurn

FORMAT: Final = "rulekit-store"
VERSION: Final = 1
"""Kept as the file's `user_version`."""
APPLICATION_ID: Final = int.from_bytes(b"rkit")

_SCHEMA: Final = (
    """CREATE TABLE dialogs (
        id TEXT PRIMARY KEY, expires REAL NOT NULL, revision TEXT NOT NULL,
        turns INTEGER NOT NULL, size INTEGER NOT NULL, state BLOB NOT NULL)""",
    """CREATE TABLE turns (
        dialog TEXT NOT NULL REFERENCES dialogs ON DELETE CASCADE, id TEXT NOT NULL,
        number INTEGER NOT NULL, turn BLOB NOT NULL, PRIMARY KEY (dialog, id))""",
    "CREATE INDEX expiry ON dialogs (expires)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)
_SWEPT: Final = 500
"""Dialogs at a time, so that no turn waits long behind a sweep."""


class _SharedConnection:
    """A connection that threads take turns at, which is fairer than SQLite's own polling."""

    def __init__(self, path: Path, begin: str) -> None:
        self._path, self._begin = path, begin
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        if not self._lock.acquire(timeout=PATIENCE):
            raise StoreDown("database is locked")
        try:
            if self._connection is None:
                self._connection = _connect(self._path)
                self._file = self._path.stat()
            # SQLite would go on writing to a file that nobody can open again.
            if not os.path.samestat(self._file, self._path.stat()):
                raise StoreDown("another file has taken its place")
            with self._connection as connection:
                connection.execute(self._begin)
                yield connection
        except sqlite3.Error as problem:
            raise StoreDown(str(problem)) from None
        except OSError as problem:
            raise StoreDown(problem.strerror) from None
        finally:
            self._lock.release()

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None


def _connect(path: Path) -> sqlite3.Connection:
    uri = f"{path.as_uri()}?mode=rw"
    connection = sqlite3.connect(
        uri, PATIENCE, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
    return connection


def _not_ours(path: Path, cause: str) -> RulekitError:
    hint = "name another file with --store"
    return error("bad-store", f"cannot keep dialogs here: {cause}", Place(str(path)), hint)


def _prepare(connection: sqlite3.Connection, path: Path) -> None:
    """Lay out an empty file. Any other is changed only if it is ours, and of this version."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not (application or version or tables):
            for statement in _SCHEMA:
                connection.execute(statement)
        elif application != APPLICATION_ID:
            raise _not_ours(path, "this is another program's database")
        else:
            check_version(FORMAT, VERSION, FORMAT, str(version), Place(str(path)))
    connection.execute("PRAGMA journal_mode = WAL")


def _head(connection: sqlite3.Connection, dialog: str) -> StoredDialog | None:
    query = "SELECT revision, turns, size, state FROM dialogs WHERE id = ? AND expires > ?"
    row = connection.execute(query, (dialog, time.time())).fetchone()
    return StoredDialog(*row) if row else None


class SqliteStore:
    """A `Store`. A turn is on the disk before `append` returns."""

    def __init__(self, path: Path, expiry: int) -> None:
        self.name, self._path, self._expiry = str(path), path, expiry
        self._reader, self._writer = (
            _SharedConnection(path, "BEGIN"),
            _SharedConnection(path, "BEGIN IMMEDIATE"),
        )

    def prepare(self) -> None:
        try:
            if not self._path.exists():
                self._path.touch(0o600)  # It will hold what users say.
            elif self._path.stat().st_size == 1:  # SQLite takes such a file for an empty one.
                raise _not_ours(self._path, "file is not a database")
            connection = _connect(self._path)
            try:
                _prepare(connection, self._path)
            finally:
                connection.close()
        except OSError as problem:
            raise _not_ours(self._path, problem.strerror or str(problem)) from None
        except sqlite3.Error as problem:
            raise _not_ours(self._path, str(problem)) from None

    def check(self) -> None:
        with self._writer.transaction() as connection:
            _head(connection, "")

    def read(self, dialog: str, turn_id: str = "") -> tuple[StoredDialog | None, StoredTurn | None]:
        query = "SELECT id, number, turn FROM turns WHERE dialog = ? AND id = ?"
        with self._reader.transaction() as connection:
            head = _head(connection, dialog)
            row = connection.execute(query, (dialog, turn_id)).fetchone()
        return head, StoredTurn(*row) if head and row else None

    def history(self, dialog: str) -> tuple[StoredDialog | None, list[StoredTurn]]:
        query = "SELECT id, number, turn FROM turns WHERE dialog = ? ORDER BY number"
        with self._reader.transaction() as connection:
            head = _head(connection, dialog)
            rows = connection.execute(query, (dialog,)).fetchall() if head else []
        return head, [StoredTurn(*row) for row in rows]

    def append(
        self, dialog: str, before: StoredDialog | None, entry: StoredTurn, after: StoredDialog
    ) -> bool:
        with self._writer.transaction() as connection:
            if _head(connection, dialog) != before:
                return False
            expires = time.time() + self._expiry
            row = (expires, after.revision, after.turns, after.size, after.state, dialog)
            columns = "expires, revision, turns, size, state"
            if before:
                statement = f"UPDATE dialogs SET ({columns}) = (?, ?, ?, ?, ?) WHERE id = ?"
            else:
                # An expired dialog of this id may not have been swept yet.
                connection.execute("DELETE FROM dialogs WHERE id = ?", (dialog,))
                statement = f"INSERT INTO dialogs ({columns}, id) VALUES (?, ?, ?, ?, ?, ?)"
            connection.execute(statement, row)
            connection.execute(
                "INSERT INTO turns VALUES (?, ?, ?, ?)",
                (dialog, entry.id, entry.number, entry.turn),
            )
        return True

    def delete(self, dialog: str) -> None:
        with self._writer.transaction() as connection:
            connection.execute("DELETE FROM dialogs WHERE id = ?", (dialog,))

    def sweep(self) -> None:
        with self._writer.transaction() as connection:
            connection.execute(
                "DELETE FROM dialogs WHERE id IN"
                " (SELECT id FROM dialogs WHERE expires <= ? LIMIT ?)",
                (time.time(), _SWEPT),
            )

    def close(self) -> None:
        self._reader.close()
        self._writer.close()
