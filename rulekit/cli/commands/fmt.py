"""`rulekit fmt`: lays out rule files in one style."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulekit import limits
from rulekit.cli.rule_files import rule_files_in
from rulekit.diagnostics import RulekitError
from rulekit.formats.plain.atomic import replacing
from rulekit.formats.plain.text import exists, read_text
from rulekit.language.formatter import format_text


def command(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILES...", help="Rule files, or folders to search for them."),
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a file would change.")
    ] = False,
) -> None:
    """Lay out rule files in the standard style, keeping their comments and their meaning."""
    failed = False
    for given in files:
        for path in rule_files_in(given) if exists(given) and given.is_dir() else [given]:
            try:
                changed = _format(path, write=not check)
            except RulekitError as problem:
                print(problem, file=sys.stderr)
                failed = True
                continue
            if changed:
                print(f"{path}: {'failed: not in the standard style' if check else 'formatted'}")
                failed |= check
    if failed:
        raise typer.Exit(1)


def _format(path: Path, write: bool) -> bool:
    text = read_text(path, limits.RULE_FILE_BYTES)
    formatted = format_text(text, str(path))
    if write and formatted != text:
        with replacing(path, edit=True) as file:
            file.write(formatted)
    return formatted != text
