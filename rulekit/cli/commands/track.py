"""`rulekit track`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rulekit.cli import corpus_options, options
from rulekit.cli.progress import over_dialogs
from rulekit.counts import counted, counted_dialogs
from rulekit.evaluation.tracking import write_output
from rulekit.formats.corpora.inputs import Input
from rulekit.formats.corpora.opening import open_corpus
from rulekit.tracker.settings import Settings
from rulekit.tracker.tracker import build

Output = Annotated[
    Path,
    typer.Option(
        "--output", "-o", metavar="OUT", help="OUT.json is the challenge's format, OUT.jsonl ours."
    ),
]


@options.with_settings
def command(
    settings: Settings,
    rules: options.Rules,
    data: options.Data,
    output: Output,
    ontology: options.OntologyFile = None,
    input: corpus_options.InputOption = Input.acts,
    slu: corpus_options.Slu = None,
    jobs: corpus_options.Jobs = None,
    scheduler: corpus_options.Scheduler = None,
) -> None:
    """Track recorded dialogs, and write the belief after each turn."""
    settings = corpus_options.anchored(settings) if scheduler else settings
    corpus = open_corpus(data)
    tracker = build(rules, ontology, settings, corpus.ontology)
    feed, executor = corpus_options.feed(input, slu), corpus_options.executor(jobs, scheduler)
    written = write_output(tracker, corpus, output, feed, executor, over_dialogs)
    corpus_options.report_notices(written.notices)
    dialogs = counted_dialogs(written.dialogs, written.simulated)
    print(f"wrote {counted(written.turns, 'turn')} of {dialogs} to {output}", file=sys.stderr)
