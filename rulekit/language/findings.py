"""Collects the diagnostics of one run over rule text."""

from collections.abc import Iterable
from typing import Literal

from rulekit import limits
from rulekit.diagnostics import Diagnostic, Fix, Place, RulekitError, closest, did_you_mean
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
        self, code: str, message: str, place: Place, hint: str | None = None, fix: str | None = None
    ) -> None:
        """Report an error. `fix` is the text that should stand at `place`, if that is plain."""
        self.report("error", code, message, place, hint, fix)

    def warning(
        self, code: str, message: str, place: Place, hint: str | None = None, fix: str | None = None
    ) -> None:
        """Report something that is allowed, but is probably not meant."""
        self.report("warning", code, message, place, hint, fix)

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
            known = list(known)
            meant = closest(name, known)
            best = did_you_mean(name, known) if meant or not hint else hint
            self.error(code, f"there is no {what} '{name}'", place, best, meant)

    def report(
        self,
        severity: Literal["error", "warning"],
        code: str,
        message: str,
        place: Place,
        hint: str | None = None,
        fix: str | None = None,
    ) -> None:
        """Report an error or a warning."""
        if not self.full and (code, place, message) not in self._found:
            edit = None if fix is None else Fix(place, fix)
            found = Diagnostic(code, message, place, hint, severity, self._line(place), edit)
            self._found[code, place, message] = found
            self._errors += severity == "error"

    def include(self, problem: RulekitError) -> None:
        """Report an error that was raised."""
        for found in problem.diagnostics:
            fix = found.fix.text if found.fix else None
            self.error(found.code, found.message, found.place, found.hint, fix)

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
