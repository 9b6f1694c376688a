"""Dialogs in Redis, which any number of replicas may share.

A dialog is one hash, so it expires or is deleted as a whole. Its fields are `format`, `version`,
those of a `Head`, and for each turn `turn:ID`, which holds its number, a space and its JSON.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from rulekit.diagnostics import Place, RulekitError, error
from rulekit.formats.plain.versions import check_version
from rulekit.service.stores.records import PATIENCE, StoredDialog, StoreDown, StoredTurn

FORMAT: Final = "rulekit-stored-dialog"
VERSION: Final = 1
PREFIX: Final = "rulekit:dialog:"

_FIELDS: Final = (b"format", b"version", b"revision", b"turns", b"size", b"state")
_TURN: Final = b"turn:"
_APPEND: Final = """
if (redis.call('HGET', KEYS[1], 'revision') or '') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], unpack(ARGV, 3))
redis.call('EXPIRE', KEYS[1], ARGV[2])
return 1
"""


def _bad_url() -> RulekitError:
    # What the parsers say of a URL may quote its password.
    hint = "write redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], and percent-encode the password"
    return error("bad-option", "--store is not a valid Redis URL", hint=hint)


def _head(dialog: str, fields: Sequence[Any]) -> StoredDialog | None:
    if not any(fields):
        return None
    place = Place(dialog=dialog)
    format, version = ((field or b"").decode(errors="replace") for field in fields[:2])
    check_version(FORMAT, VERSION, format, version, place)
    revision, turns, size, state = fields[2:]
    return StoredDialog(revision.decode(), int(turns), int(size), state)


def _entry(turn_id: str, stored: bytes) -> StoredTurn:
    number, turn = stored.split(b" ", 1)
    return StoredTurn(turn_id, int(number), turn)


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as problem:
        raise StoreDown(str(problem)) from problem


class RedisStore:
    """A `Store`. How soon a turn is on a disk is Redis's own setting."""

    def __init__(self, url: str, expiry: int) -> None:
        try:
            parts = urlsplit(url)
            # A bare / ? or # in a password ends the address early, and makes a host of the rest.
            stray = "@" in parts.path + parts.query + parts.fragment
            if stray or not parts.hostname or not re.fullmatch(r"/?\d*", parts.path):
                raise _bad_url()
            self._redis: Any = redis.Redis.from_url(
                url,
                socket_timeout=PATIENCE,
                socket_connect_timeout=PATIENCE,
                # Only the caller knows whether a turn that got no answer may be sent again.
                retry=Retry(NoBackoff(), 0),
            )
        except ValueError:
            raise _bad_url() from None
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        self._append = self._redis.register_script(_APPEND)
        self._expiry = expiry

    def prepare(self) -> None:
        try:
            self.check()
        except (TypeError, ValueError, AttributeError):  # An option that redis-py does not know.
            raise _bad_url() from None
        except StoreDown as down:
            if isinstance(down.__cause__, redis.AuthenticationError | redis.ResponseError):
                message = f"cannot keep dialogs here: {down}"
                hint = "give its password as in redis://:PASSWORD@HOST, through RULEKIT_STORE"
                locked = isinstance(down.__cause__, redis.AuthenticationError)
                raise error(
                    "bad-store", message, Place(self.name), hint if locked else None
                ) from None
            raise

    def check(self) -> None:
        # A Redis that is full, or is a read-only replica, would still answer a PING.
        with _reaching():
            self._redis.set("rulekit:health", "", ex=1)

    def read(self, dialog: str, turn_id: str = "") -> tuple[StoredDialog | None, StoredTurn | None]:
        with _reaching():
            *fields, turn = self._redis.hmget(PREFIX + dialog, [*_FIELDS, _TURN + turn_id.encode()])
        return _head(dialog, fields), _entry(turn_id, turn) if turn else None

    def history(self, dialog: str) -> tuple[StoredDialog | None, list[StoredTurn]]:
        with _reaching():
            stored = self._redis.hgetall(PREFIX + dialog)
        head = _head(dialog, [stored.get(field) for field in _FIELDS])
        entries = (
            _entry(field.removeprefix(_TURN).decode(), turn)
            for field, turn in stored.items()
            if field.startswith(_TURN)
        )
        return head, sorted(entries, key=lambda entry: entry.number)

    def append(
        self, dialog: str, before: StoredDialog | None, entry: StoredTurn, after: StoredDialog
    ) -> bool:
        values = (FORMAT, VERSION, after.revision, after.turns, after.size, after.state)
        arguments: list[Any] = [
            before.revision if before else "",
            self._expiry,
            *(part for pair in zip(_FIELDS, values, strict=True) for part in pair),
            _TURN + entry.id.encode(),
            b"%d %b" % (entry.number, entry.turn),
        ]
        with _reaching():
            return bool(self._append([PREFIX + dialog], arguments))

    def delete(self, dialog: str) -> None:
        with _reaching():
            self._redis.delete(PREFIX + dialog)

    def sweep(self) -> None:
        """Redis does this by itself."""

    def close(self) -> None:
        self._redis.close()
