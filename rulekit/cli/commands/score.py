"""`rulekit score`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulekit.cli import corpus_options, options
from rulekit.cli.progress import over_dialogs
from rulekit.cli.score_summary import Csv, print_scores, table_file
from rulekit.diagnostics import Diagnostic, Place, RulekitError
from rulekit.evaluation.scoring import score_output
from rulekit.formats.corpora.opening import Corpus, open_corpus
from rulekit.model.ontology import Ontology
from rulekit.tracker.sources import find_ontology

Output = Annotated[
    Path,
    typer.Argument(metavar="OUT", help="A tracker's output: .json or .jsonl, or either with .gz."),
]


def _ontology(given: str | None, corpus: Corpus) -> Ontology:
    if found := find_ontology(given) if given else corpus.ontology:
        return found
    place, hint = Place(str(corpus.path)), "give the tracker's ontology with --ontology"
    if corpus.protocol == "dstc2":
        message = "the challenge's scorer needs an ontology, and none lies beside the data"
        raise RulekitError(Diagnostic("no-ontology", message, place, hint))
    message = "the data names no ontology, so a label matches no synonym"
    print(Diagnostic("no-ontology", message, place, hint, "warning"), file=sys.stderr)
    return Ontology(())


def command(
    output: Output,
    data: options.Data,
    as_json: options.Json = False,
    csv: Csv = None,
    ontology: options.OntologyFile = None,
) -> None:
    """Score the output of any tracker against the labels of the dialogs that it tracked."""
    corpus = open_corpus(data)
    with table_file(csv) as table:
        scores = score_output(output, corpus, _ontology(ontology, corpus), over_dialogs, table)
    corpus_options.report_notices(scores.notices)
    print_scores(scores, as_json)
