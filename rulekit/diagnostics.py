"""Errors and warnings, each with a stable code, a place and a hint."""

import warnings
from collections.abc import Iterable
from typing import Literal, Self

import attrs


@attrs.frozen
class Place:
    """Where something is: in a file's text, in a dialog, or both. What is not known is `None`.

    Attributes:
        file: The file's name, as it was given.
        line: Counted from 1.
        column: Counted from 1, in characters.
        dialog: The dialog's id.
        turn: Counted from 0, as in the challenges' logs.
        end_line: In a rule file, the line on which it ends.
        end_column: The column just past its last character.
    """

    file: str | None = None
    line: int | None = None
    column: int | None = None
    dialog: str | None = None
    turn: int | None = None
    end_line: int | None = attrs.field(default=None, eq=False, repr=False, kw_only=True)
    end_column: int | None = attrs.field(default=None, eq=False, repr=False, kw_only=True)

    def __str__(self) -> str:
        parts = [":".join(str(p) for p in (self.file, self.line, self.column) if p is not None)]
        if self.dialog is not None:
            parts.append(f"dialog {self.dialog}")
        if self.turn is not None:
            parts.append(f"turn {self.turn}")
        return ", ".join(filter(None, parts))


NOWHERE = Place()


@attrs.frozen
class Fix:
    """An edit that is likely to mend a fault.

    Attributes:
        place: The text to replace, from its start to its end.
        text: What to write there.
    """

    place: Place
    text: str


@attrs.frozen
class Diagnostic:
    """One thing that is wrong, or may be. It prints as the commands show it.

    Attributes:
        code: Its kind, such as `unknown-slot`. Codes stay the same, while messages may change.
        message: What is wrong.
        place: Where it is.
        hint: What to do about it, if that is known.
        severity: `error` or `warning`.
        source: The text of the line that `place` names.
        fix: An edit that is likely to mend it, if there is one.
    """

    code: str
    message: str
    place: Place = NOWHERE
    hint: str | None = None
    severity: Literal["error", "warning"] = "error"
    source: str | None = None
    fix: Fix | None = None

    def __str__(self) -> str:
        where = f"{self.place}: " if self.place != NOWHERE else ""
        lines = [f"{where}{self.severity}: {self.message} [{self.code}]"]
        if self.source is not None:
            lines += _excerpt(self.source, self.place.column)
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join(lines)


def _excerpt(source: str, column: int | None, reach: int = 80) -> list[str]:
    """The line around the column, with a caret below."""
    offset = (column or 1) - 1
    start = max(0, offset - reach)
    shown = "".join(c if c.isprintable() else " " for c in source[start : offset + reach])
    caret = [f"  | {' ' * (offset - start)}^"] if column else []
    return [f"  | {shown.rstrip()}", *caret]


class RulekitError(Exception):
    """Bad input. Its text is the whole message for the user.

    Its methods serve rulekit itself, and may change.

    Attributes:
        diagnostics: Each fault, with its code, its place and its hint.
    """

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    def within(self, place: Place) -> Self:
        """The same error, with the parts of its places that are missing taken from `place`."""

        def filled(inner: Place) -> Place:
            return attrs.evolve(
                inner if inner.file else place,
                dialog=place.dialog if inner.dialog is None else inner.dialog,
                turn=place.turn if inner.turn is None else inner.turn,
            )

        return type(self)(*(attrs.evolve(d, place=filled(d.place)) for d in self.diagnostics))


class RulekitWarning(UserWarning):
    """Something doubtful in the input that does not stop the work."""


def error(code: str, message: str, place: Place = NOWHERE, hint: str | None = None) -> RulekitError:
    """An error of one diagnostic, ready to raise."""
    return RulekitError(Diagnostic(code, message, place, hint))


def warn(doubt: Diagnostic, stacklevel: int = 1) -> None:
    """Tell of it as a warning, whatever its severity. `stacklevel` is as for `warnings.warn`."""
    text = str(attrs.evolve(doubt, severity="warning"))
    warnings.warn(text, RulekitWarning, stacklevel=stacklevel + 1)


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name that this one may be a misspelling of."""
    from rapidfuzz import fuzz, process  # Only a failing run pays for this import.

    found = process.extractOne(
        name, sorted(set(known)), scorer=fuzz.ratio, processor=str.casefold, score_cutoff=60
    )
    return found[0] if found else None


def did_you_mean(name: str, known: Iterable[str]) -> str | None:
    """A hint that names the closest known name, or all of them if they are few."""
    names = sorted(set(known))
    if meant := closest(name, names):
        return f"did you mean '{meant}'?"
    return f"choose from: {', '.join(names)}" if 0 < len(names) <= 12 else None


def missing_extra(need: str, extra: str) -> RulekitError:
    """The error for a feature whose optional packages are not installed."""
    return error(
        "missing-extra",
        f"{need} needs the '{extra}' extra",
        hint=f'in a clone of rulekit, run: pip install ".[{extra}]"',
    )
