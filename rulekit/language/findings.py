"""Collects the diagnostics of one run over rule text."""

import re
from collections.abc import Iterable
from typing import Literal

from rulekit import limits
from rulekit.diagnostics import Diagnostic, Place, RulekitError, did_you_mean
from rulekit.language.tokens import plain_lines


class Findings:
    """Diagnostics, each once, with the lines that they point at."""

    def __init__(self) -> None:
        self._texts: dict[str | None, str] = {}
        self._lines: dict[str | None, list[str]] = {}
        self._found: dict[tuple[str, Place, str], Diagnostic] = {}
        self._errors = 0
        self.skipped: set[str] = set()
        """The words of statements that did not parse. Any of them may have been declared there."""
        self.file_missing = False
        """Whether a file could not be read, so that any name at all may have been declared."""

    def add_text(self, file: str | None, text: str) -> None:
        """Remember a file's text, to quote from."""
        self._texts[file] = text

    @property
    def failed(self) -> bool:
        """Whether there is an error."""
        return self._errors > 0

    @property
    def full(self) -> bool:
        """Whether no more errors are taken."""
        return self._errors >= limits.DIAGNOSTICS

    def error(
        self, code: str, message: str, place: Place, hint: str | None = None, word: str = ""
    ) -> None:
        """Report an error. It points at `word`, if that stands on the line after the place."""
        self.report("error", code, message, place, hint, word)

    def warning(
        self, code: str, message: str, place: Place, hint: str | None = None, word: str = ""
    ) -> None:
        """Report something that is allowed, but is probably not meant."""
        self.report("warning", code, message, place, hint, word)

    def unknown(
        self,
        code: str,
        what: str,
        name: str,
        known: Iterable[str],
        place: Place,
        hint: str | None = None,
    ) -> None:
        """Report a name that nothing declares. `hint` serves where no known name is close."""
        if name not in self.skipped and not self.file_missing and not self.full:
            close = did_you_mean(name, known)
            best = close if close and (close.endswith("?") or not hint) else hint
            self.error(code, f"there is no {what} '{name}'", place, best, name)

    def report(
        self,
        severity: Literal["error", "warning"],
        code: str,
        message: str,
        place: Place,
        hint: str | None = None,
        word: str = "",
    ) -> None:
        """Report an error or a warning."""
        if self.full or (code, place, message) in self._found:
            return
        line, pointed = self._line(place), place
        if word and line and place.column:
            whole = re.compile(rf"(?<![\w.-]){re.escape(word)}(?![\w.-])")
            if match := whole.search(line, place.column - 1):
                pointed = Place(place.file, place.line, match.start() + 1)
        self._found[code, place, message] = Diagnostic(code, message, pointed, hint, severity, line)
        self._errors += severity == "error"

    def include(self, problem: RulekitError) -> None:
        """Report an error that was raised."""
        for found in problem.diagnostics:
            self.error(found.code, found.message, found.place, found.hint)

    def diagnostics(self) -> list[Diagnostic]:
        """All of them, in the order of the text."""
        files = {file: number for number, file in enumerate(self._texts)}
        return sorted(
            self._found.values(),
            key=lambda d: (files.get(d.place.file, -1), d.place.line or 0, d.place.column or 0),
        )

    def raise_errors(self) -> None:
        """Raise all the errors as one, if there are any."""
        if self.failed:
            raise RulekitError(*(d for d in self.diagnostics() if d.severity == "error"))

    def _line(self, place: Place) -> str | None:
        if place.file not in self._texts or place.line is None:
            return None
        if place.file not in self._lines:
            self._lines[place.file] = plain_lines(self._texts[place.file]).split("\n")
        return self._lines[place.file][place.line - 1]
