"""`rulekit simulate`: makes up labelled dialogs for an ontology."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from rulekit.cli.progress import progress
from rulekit.counts import counted_dialogs
from rulekit.diagnostics import Place, error
from rulekit.formats.corpora.dialog_lines import write_dialogs
from rulekit.simulate import read_templates, simulate
from rulekit.simulate.dialogs import CHANGE_RATE, ERROR_RATE
from rulekit.tracker.sources import find_ontology, is_path

_OUR_LINE = re.compile(rb'^\{"format":"rulekit-dialogs"|"about":\{"simulated":')


def _keep_real_dialogs(output: Path) -> None:
    """Simulated dialogs can be made again, and others cannot."""
    if not output.is_file():
        return
    with output.open("rb") as file:
        if all(not line.strip() or _OUR_LINE.search(line) for line in file):
            return
    message = "it holds something other than simulated dialogs, so it is not written over"
    raise error("exists", message, Place(str(output)), "name another file")


def command(
    ontology: Annotated[
        str, typer.Argument(metavar="ONTOLOGY", help="An ontology file, or a bundled name.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .jsonl file to write.")
    ],
    dialogs: Annotated[int, typer.Option(metavar="N", help="How many to make.")] = 200,
    error_rate: Annotated[
        float, typer.Option(metavar="P", help="The share of turns whose first guess is wrong.")
    ] = ERROR_RATE,
    change_rate: Annotated[
        float, typer.Option(metavar="P", help="The chance that a turn changes an earlier wish.")
    ] = CHANGE_RATE,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other dialogs.")] = 0,
    templates: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Phrases to use, in any language.")
    ] = None,
) -> None:
    """Make up labelled dialogs, to evaluate and train on before there are real ones."""
    if output.suffix.lower() != ".jsonl":
        message = "dialogs are written as JSON Lines, so the name must end in .jsonl"
        raise error("bad-option", message, Place(str(output)))
    _keep_real_dialogs(output)
    found = find_ontology(ontology)
    made = simulate(
        found,
        dialogs,
        error_rate=error_rate,
        change_rate=change_rate,
        seed=seed,
        templates=read_templates(templates, found) if templates else None,
    )
    if is_path(ontology):  # The dialogs name it from their own folder.
        source = Path(ontology).parent.resolve() / Path(ontology).name
        ontology = Path(os.path.relpath(source, output.parent.resolve())).as_posix()
    write_dialogs(output, progress(made, dialogs, output.name), ontology)
    print(f"{output}: {counted_dialogs(dialogs, simulated=True)}")
