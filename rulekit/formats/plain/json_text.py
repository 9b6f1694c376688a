"""Decodes JSON into typed shapes, and says where it is wrong."""

import os
import re
from codecs import BOM_UTF8
from functools import cache
from os import PathLike
from types import UnionType
from typing import Any, TypeVar, overload

import attrs
import msgspec

from rulekit.diagnostics import Place, RulekitError, error
from rulekit.formats.plain.text import not_utf8, read_bytes

T = TypeVar("T")

Scalar = str | int | float | bool
"""What corpora give as a value."""


def as_typed(value: Scalar) -> str:
    """A value as the text that stands for it in JSON."""
    return str(value).lower() if isinstance(value, bool) else str(value)


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape)


def _malformed(data: bytes, cause: str, place: Place) -> RulekitError:
    found = re.search(r" \(byte (\d+)\)$", cause)
    offset = int(found[1]) if found else len(data.rstrip())
    line = (place.line or 1) + data.count(b"\n", 0, offset)
    try:
        data.decode()
    except UnicodeDecodeError as problem:
        return not_utf8(place.file, (place.line or 1) + data.count(b"\n", 0, problem.start))
    if data.startswith((b"NaN", b"Infinity"), offset):
        cause = "a number must be finite, not NaN or Infinity"
    elif data.startswith((b"```", b"//", b"/*", b"#"), offset):
        cause = "JSON can hold no comment or Markdown fence"
    elif found:
        cause = cause[: found.start()].replace("JSON is malformed", "this is not JSON")
    else:
        cause = "the JSON ends too early" if data.strip() else "it is empty"
    column = offset - data.rfind(b"\n", 0, offset)
    return error("bad-json", cause, attrs.evolve(place, line=line, column=column))


@overload
def decode(data: bytes, shape: type[T], place: Place) -> T: ...
@overload
def decode(data: bytes, shape: UnionType, place: Place) -> Any: ...
def decode(data: bytes, shape: Any, place: Place) -> Any:
    """JSON as a value of this shape. `place` is where the data starts."""
    data = data.removeprefix(BOM_UTF8)
    try:
        return _decoder(shape).decode(data)
    except msgspec.ValidationError as problem:
        cause = str(problem)
        raise error("bad-shape", cause[0].lower() + cause[1:], place) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as problem:
        raise _malformed(data, str(problem), place) from None
    except RecursionError:
        raise error("limit", "the JSON is nested too deeply", place) from None


def read_json(path: str | PathLike[str], shape: type[T], limit: int) -> T:
    """A file of at most `limit` bytes as a value of this shape."""
    return decode(read_bytes(path, limit), shape, Place(os.fspath(path)))
