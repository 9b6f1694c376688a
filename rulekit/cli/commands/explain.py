"""`rulekit explain`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from rulekit.cli import corpus_options, options
from rulekit.diagnostics import Place, RulekitError, did_you_mean, error
from rulekit.formats.corpora.inputs import Input
from rulekit.tracker.settings import Settings

if TYPE_CHECKING:
    from rulekit.formats.corpora.opening import Corpus
    from rulekit.model.dialog import Dialog


def _find(corpus: "Corpus", wanted: str | None, labels: bool, words: bool) -> "Dialog":
    """The dialog of this id or, if none is named, the only one."""
    seen: list[str] = []
    only = None
    for dialog in corpus.dialogs(labels=labels, words=words):
        if dialog.id == wanted:
            return dialog
        seen.append(dialog.id)
        only = dialog
        if wanted is None and len(seen) > 1:
            hint = f"name one, as in: --dialog {seen[0]}"
            raise error("bad-option", "it has several dialogs", Place(str(corpus.path)), hint)
    if wanted is None and only:
        return only
    message = f"it has no dialog '{wanted}'" if seen else "it has no dialogs"
    closest = did_you_mean(wanted or "", seen) or (f"the first is '{seen[0]}'" if seen else None)
    raise error("unknown-dialog", message, Place(str(corpus.path)), closest)


@options.with_settings
def command(
    settings: Settings,
    rules: options.Rules,
    data: options.Data,
    dialog: Annotated[
        str | None,
        typer.Option("--dialog", metavar="ID", help="The dialog, unless the data has only one."),
    ] = None,
    turn: Annotated[
        int | None,
        typer.Option("--turn", metavar="N", min=0, help="Counted from 0. By default, the last."),
    ] = None,
    why_not: Annotated[
        str | None,
        typer.Option(
            "--why-not",
            metavar="SLOT=VALUE",
            help="Name what kept this value out. For another track: 'TRACK(SLOT=VALUE)'.",
        ),
    ] = None,
    as_json: options.Json = False,
    ontology: options.OntologyFile = None,
    input: corpus_options.InputOption = Input.acts,
    slu: corpus_options.Slu = None,
) -> None:
    """Show where each value's probability came from, or why a value is missing."""
    from rulekit import explain
    from rulekit.cli.asked_value import parse_asked_value
    from rulekit.formats.corpora.opening import open_corpus
    from rulekit.tracker.tracker import build

    asked = None if why_not is None else parse_asked_value(why_not)
    corpus = open_corpus(data)
    tracker = build(rules, ontology, settings, corpus.ontology)
    # The words are read even if no rule needs them now: one that is off may.
    found = _find(corpus, dialog, input.needs_labels, words=True)
    place = Place(str(corpus.path), dialog=found.id)
    if turn is not None and turn >= len(found.turns):
        hint = f"its turns are 0 to {len(found.turns) - 1}" if found.turns else None
        raise error("unknown-turn", f"it has no turn {turn}", place, hint)
    try:
        turns = corpus_options.feed(input, slu).turns(found)[: None if turn is None else turn + 1]
        result = (
            explain.why_not(tracker, turns, *asked) if asked else explain.explain(tracker, turns)
        )
    except RulekitError as problem:
        in_a_turn = problem.diagnostics[0].place.turn is not None
        raise (problem.within(place) if in_a_turn else problem) from None
    if as_json:
        print(json.dumps({**result.as_data(), "dialog": found.id}, indent=2))
    else:
        when = f"after turn {result.turn}" if turns else "which has no turns"
        print(f"{tracker.program.name} on dialog {found.id}, {when}\n\n{result}")
