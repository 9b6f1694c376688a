"""`rulekit init`: starts a project from an ontology."""

from pathlib import Path
from typing import Annotated

import typer

from rulekit.tracker.sources import find_ontology


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the project.")],
    ontology: Annotated[
        str,
        typer.Option("--ontology", metavar="FILE", help="An ontology in any format, such as CSV."),
    ],
) -> None:
    """Write a tracker for your ontology, with tests, dialogs and an experiment."""
    from rulekit.scaffold.project import next_steps, write_project

    found = find_ontology(ontology)
    written = write_project(folder, found, ontology)
    names = list(found.slots)
    print(f"slots: {', '.join(names[:12])}{f' and {len(names) - 12:,} more' * (len(names) > 12)}")
    print(f"wrote in {folder}: {', '.join(written)}")
    print("\nNext:", *next_steps(folder), sep="\n  ")
