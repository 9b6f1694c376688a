"""Writes a tracker's settings into the text of its rule file, and changes nothing else."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from rulekit.diagnostics import Place
from rulekit.language import syntax
from rulekit.language.parser import parse
from rulekit.language.program import Source
from rulekit.language.tokens import plain_lines, tokenize
from rulekit.tracker.sources import is_path
from rulekit.tracker.tracker import Tracker

_Edit = tuple[int, int, str]
"""The start and end of some text, and what takes its place."""


def spell_number(value: float) -> str:
    """The shortest spelling that reads back as this value."""
    return repr(value + 0.0).removesuffix(".0").replace("e-0", "e-")


def fitted_text(tracker: Tracker, output: Path) -> str:
    """The text of a file at `output` that is this tracker, with its switches and numbers."""
    program = tracker.program
    source = program.sources[0]
    text = plain_lines(source.text)
    tokens = _Tokens(text)
    edits = list(_moved_paths(source, text, tokens, output))
    lines = [f"disable {name}" for name in sorted(tracker.disabled - program.disabled)]
    lines += [f"enable {name}" for name in sorted(program.disabled - tracker.disabled)]
    for name, value in tracker.parameters.items():
        written = program.parameters[name].value
        if value == written.value:
            continue
        if written.place.file == source.name:
            _, end = tokens.span(written.place, "NUMBER")
            edits.append((tokens.span(written.place)[0], end, spell_number(value)))
        else:
            lines.append(f"set {name} = {spell_number(value)}")
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + _realigned(text[end:], len(new) - (end - start))
    return text.rstrip("\n") + "\n\n" + "\n".join(lines) + "\n" if lines else text


def _realigned(rest: str, growth: int) -> str:
    """The text after an edit. A comment that was set in a column stays in it, if there is room."""
    if not (gap := re.match(r'[^#"\n]*?( {3,})#', rest)):
        return rest
    return rest[: gap.start(1)] + " " * max(3, len(gap[1]) - growth) + rest[gap.end(1) :]


class _Tokens:
    def __init__(self, text: str) -> None:
        self._tokens = tokenize(text)
        self._numbers = {(t.line, t.column): number for number, t in enumerate(self._tokens)}

    def span(self, place: Place, kind: str | None = None) -> tuple[int, int]:
        """Where the first token of this kind lies, from a place on."""
        later = self._tokens[self._numbers[place.line, place.column] :]
        token = next(token for token in later if kind in (None, token.type))
        assert token.start_pos is not None and token.end_pos is not None
        return token.start_pos, token.end_pos


def _moved_paths(source: Source, text: str, tokens: _Tokens, output: Path) -> Iterator[_Edit]:
    """Paths are relative to the rule file, so a copy in another folder needs others."""
    folder = output.resolve().parent
    if folder == source.folder.resolve():
        return
    for node in parse(text, source.name).walk():
        match node:
            case syntax.Use(target) | syntax.OntologyLine(target) if is_path(target):
                span = tokens.span(node.place, "STRING")
            case syntax.Option("model", syntax.Text(target) as value):
                span = tokens.span(value.place)
            case _:
                continue
        if not Path(target).is_absolute():
            path = Path(os.path.relpath(source.folder.resolve() / target, folder)).as_posix()
            path = path if path.startswith("../") else f"./{path}"
            yield *span, json.dumps(path, ensure_ascii=False)
