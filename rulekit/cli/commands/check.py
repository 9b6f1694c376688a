"""`rulekit check`: every error and warning in rule files."""

import json
import sys
from typing import Annotated

import typer

from rulekit.cli import options
from rulekit.cli.rule_files import with_folders_opened
from rulekit.counts import counted
from rulekit.diagnostics import Diagnostic
from rulekit.model.ontology import Ontology
from rulekit.model.turn import Turn
from rulekit.tracker.review import review
from rulekit.tracker.sources import find_ontology


def command(
    rules: Annotated[
        list[str], typer.Argument(metavar="RULES...", help="Rule files, folders or bundled names.")
    ],
    ontology: options.OntologyFile = None,
    data: Annotated[
        str | None,
        typer.Option("--data", metavar="DATA", help="Warn of acts that these dialogs never have."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Report all that is wrong in rule files. Warnings alone do not fail it."""
    rules = with_folders_opened(rules)
    turns, own_ontology = _sample(data) if data else (None, None)
    chosen = find_ontology(ontology) if ontology else None
    # Files that use the same file share its faults.
    reviews = (review(target, chosen, turns, own_ontology) for target in rules)
    found = list(dict.fromkeys(diagnostic for each in reviews for diagnostic in each))
    errors = sum(diagnostic.severity == "error" for diagnostic in found)
    if as_json:
        report = {"format": "rulekit-check", "version": 1, "diagnostics": list(map(_row, found))}
        print(json.dumps(report, indent=2))
    else:
        for diagnostic in found:
            print(diagnostic, end="\n\n", file=sys.stderr)
        warnings = len(found) - errors
        counts = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
        verdict = counts if errors else counted(warnings, "warning") if warnings else "ok"
        print(f"{rules[0] if len(rules) == 1 else counted(len(rules), 'file')}: {verdict}")
    if errors:
        raise typer.Exit(1)


def _sample(data: str) -> tuple[list[Turn], Ontology | None]:
    """Turns of the corpus that between them have each act it has, and its ontology."""
    from rulekit.formats.corpora.opening import open_corpus

    corpus = open_corpus(data)
    firsts: dict[tuple[str, str], Turn] = {}
    for dialog in corpus.dialogs(labels=False, words=False):
        for turn in dialog.turns:
            firsts.update({("system", act.name): turn for act in turn.system})
            firsts.update({("user", act.name): turn for guess in turn.user for act in guess.acts})
    return list(firsts.values()), corpus.ontology


def _row(found: Diagnostic) -> dict[str, object]:
    return {
        "file": found.place.file,
        "line": found.place.line,
        "column": found.place.column,
        "severity": found.severity,
        "code": found.code,
        "message": found.message,
        "hint": found.hint,
        "source": found.source,
    }
