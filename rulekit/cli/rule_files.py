"""Finds the rule files in the folders that a command is given."""

from collections.abc import Iterable
from pathlib import Path

from rulekit.diagnostics import Place, error
from rulekit.formats.plain.text import exists
from rulekit.tracker.sources import bundled_names


def with_folders_opened(names: Iterable[str]) -> list[str]:
    """The names, with each folder's rule files in its place. A bundled name is never a folder."""
    found: list[str] = []
    for name in names:
        is_folder = (
            name and exists(Path(name)) and Path(name).is_dir() and name not in bundled_names()
        )
        found += map(str, rule_files_in(Path(name))) if is_folder else [name]
    return found


def rule_files_in(folder: Path) -> list[Path]:
    """At any depth, but for hidden folders: a `.venv` has the bundled trackers in it."""
    paths = [
        path
        for path in sorted(folder.rglob("*.[rR][uU][lL][eE][sS]"))
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not paths:
        raise error("unknown-file", "this folder has no .rules file", Place(str(folder)))
    return paths
