"""Keeps the control characters in users' text from acting on the terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

from rulekit.formats.plain.text import escape_controls


class _EscapingStream:
    """Passes text on to a stream, with its control characters escaped."""

    def __init__(self, stream: TextIO) -> None:
        self.rich_proxied_file = stream
        """Rich writes straight to this, colours and all. So escape any text that you give rich."""

    def write(self, text: str) -> int:
        self.rich_proxied_file.write(escape_controls(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.rich_proxied_file, name)


@contextmanager
def escaping_output() -> Iterator[None]:
    """In the block, nothing that is printed holds a raw control character."""
    with (
        redirect_stdout(cast(TextIO, _EscapingStream(sys.stdout))),
        redirect_stderr(cast(TextIO, _EscapingStream(sys.stderr))),
    ):
        yield
