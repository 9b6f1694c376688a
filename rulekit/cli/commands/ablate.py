"""`rulekit ablate`."""

from typing import Annotated

import typer

from rulekit.cli import corpus_options, options
from rulekit.cli.experiment_run import Output, run_and_show
from rulekit.diagnostics import error
from rulekit.experiments.plan import Dataset, Experiment, Study, Variant, family
from rulekit.formats.corpora.inputs import Input
from rulekit.formats.corpora.opening import open_corpus
from rulekit.tracker.settings import Settings
from rulekit.tracker.sources import load_program

Toggle = Annotated[
    list[str] | None,
    typer.Option(
        "--toggle",
        metavar="NAME",
        help="A rule or rewrite to vary. Repeatable. By default, the rules of `goal` that are on.",
    ),
]
LeaveOneOut = Annotated[
    bool, typer.Option("--leave-one-out", help="Turn each off alone, not every subset.")
]


@options.with_settings
def command(
    settings: Settings,
    rules: options.Rules,
    data: options.Data,
    toggle: Toggle = None,
    leave_one_out: LeaveOneOut = False,
    output: Output = None,
    as_json: options.Json = False,
    ontology: options.OntologyFile = None,
    input: corpus_options.InputOption = Input.acts,
    slu: corpus_options.Slu = None,
    jobs: corpus_options.Jobs = None,
    scheduler: corpus_options.Scheduler = None,
) -> None:
    """Measure what each rule is worth, by turning rules off in every combination."""
    settings = corpus_options.anchored(settings) if scheduler else settings
    program = load_program(rules, ontology)
    disabled = settings.disabled_in(program)
    goal_rules = program.tracks["goal"].rules if "goal" in program.tracks else ()
    usual = [rule.name for rule in goal_rules if rule.name not in disabled]
    if not (chosen := list(dict.fromkeys(options.names(toggle))) or usual):
        message = f"tracker '{program.name}' has no rule on in a track 'goal'"
        raise error("bad-option", message, hint="name the rules to vary with --toggle")
    if both := [name for name in chosen if name in settings.disable]:
        raise error("bad-option", f"'{both[0]}' is both toggled and disabled")

    base = Variant(program.name, rules, settings, input)
    variants = family(base, leave_one_out=chosen) if leave_one_out else family(base, chosen)
    corpus, title = open_corpus(data), f"Ablation of {program.name}"
    dataset = Dataset(corpus.name, corpus, ontology, corpus_options.feed(input, slu).slu)
    experiment = Experiment(title, (dataset,), (Study(title, tuple(variants)),))
    run_and_show(experiment, corpus_options.executor(jobs, scheduler), output, as_json)
