"""`rulekit init`: starts a project from an ontology."""

from pathlib import Path
from typing import Annotated

import typer

from rulekit.tracker.sources import find_ontology


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the project.")],
    ontology: Annotated[
        str,
        typer.Option(
            "--ontology", metavar="FILE", help="An ontology in any format, or a Rasa folder."
        ),
    ],
    language: Annotated[
        str, typer.Option("--language", metavar="CODE", help="What it reads: en, de or it.")
    ] = "en",
) -> None:
    """Write a tracker that reads words for your ontology, with tests, dialogs and an experiment."""
    from rulekit.formats.ontologies.opening import bundled_ontologies
    from rulekit.scaffold.project import next_steps, write_project
    from rulekit.scaffold.proposals import propose

    if ontology in bundled_ontologies():
        found, notes = find_ontology(ontology), list[str]()
    else:
        path = Path(ontology)
        found, notes = propose(
            find_ontology(path if ontology and path.is_dir() else ontology), path
        )
    written = write_project(folder, found, ontology, language.lower())
    names = list(found.slots)
    print(f"slots: {', '.join(names[:12])}{f' and {len(names) - 12:,} more' * (len(names) > 12)}")
    if notes:
        print(f"proposed, for you to check in {folder / 'ontology.yaml'}:", *notes, sep="\n  ")
    print(f"wrote in {folder}: {', '.join(written)}")
    print("\nNext:", *next_steps(folder), sep="\n  ")
