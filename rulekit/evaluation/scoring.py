"""Scores a corpus: from a tracker, or from the output that one wrote."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import IO, Any, NamedTuple

import attrs

from rulekit.diagnostics import Place, RulekitError, error
from rulekit.evaluation import challenge, frame_table
from rulekit.evaluation.executors import HERE, Executor
from rulekit.evaluation.feed import LIVE, Feed
from rulekit.evaluation.mismatches import mismatches_in
from rulekit.evaluation.notices import DialogNotices
from rulekit.evaluation.protocols import Dstc2, Dstc5, Protocol, labels_of, protocol_of
from rulekit.evaluation.scores import Scores, Tally, tally
from rulekit.evaluation.tracking import Watch, output_format, tracked, unwatched
from rulekit.formats.corpora.opening import Corpus
from rulekit.formats.outputs import dstc5_output, dstc_output, output_lines
from rulekit.formats.outputs.dstc_output import OutputTurn
from rulekit.formats.outputs.output_files import Session
from rulekit.model.dialog import Dialog
from rulekit.model.ontology import Ontology
from rulekit.model.state import State
from rulekit.tracker.tracker import Tracker


class _ScoredDialog(NamedTuple):
    tally: Tally
    simulated: bool
    turns: int
    notices: DialogNotices
    table_part: Any


def _judged(
    protocol: Protocol,
    dialog: Dialog,
    answers: Sequence[State | OutputTurn],
    notices: DialogNotices,
    for_table: bool,
) -> _ScoredDialog:
    part: Any = None
    if isinstance(protocol, Dstc2):
        outputs = [dstc_output.output_turn(a) if isinstance(a, State) else a for a in answers]
        scored_items = challenge.judge(
            protocol.truth(dialog), outputs, tuple(protocol.ontology.slots)
        )
        if for_table:
            from rulekit.evaluation.challenge_table import dialog_items  # It needs numpy.

            part = dialog_items(dialog, labels_of(dialog), outputs, protocol.ontology)
    else:
        states = [a if isinstance(a, State) else dstc_output.state_of(a) for a in answers]
        scored_items = protocol.judge(dialog, states)
        if for_table and isinstance(protocol, Dstc5):
            part = frame_table.dialog_counts(dialog, scored_items)
    return _ScoredDialog(tally(scored_items), dialog.simulated, len(answers), notices, part)


@attrs.frozen
class _Evaluating:
    tracker: Tracker
    feed: Feed
    protocol: Protocol
    for_table: bool
    labels: bool = True

    @property
    def words(self) -> bool:
        return self.tracker.reads_words

    def __call__(self, dialog: Dialog) -> _ScoredDialog:
        states, notices = tracked(self.tracker, self.feed, dialog)
        notices += mismatches_in(dialog, self.protocol, self.tracker)
        return _judged(self.protocol, dialog, states, notices, self.for_table)


def nothing_scored(corpus: Corpus) -> RulekitError:
    """The error for labels that leave nothing to score."""
    message = "no turn has a label for any of the tracker's tracks"
    return error("no-labels", message, Place(str(corpus.path)))


def _total(
    results: Iterable[_ScoredDialog],
    corpus: Corpus,
    protocol: Protocol,
    table: IO[str] | None,
    wall_time: float | None = None,
    timed: bool = False,
) -> Scores:
    began = time.perf_counter()
    scores, parts, turns = Scores(corpus.name, protocol.name), [], 0
    for result in results:
        scores.add(result.tally, result.simulated)
        scores.notices.add(result.notices)
        turns += result.turns
        if result.table_part is not None:
            parts.append(result.table_part)
    if not scores.tracks:
        raise nothing_scored(corpus)
    if table:
        from rulekit.evaluation.score_table import write_table  # It needs numpy.

        seconds = time.perf_counter() - began if timed else wall_time
        write_table(table, protocol, parts, scores, turns, seconds)
    return scores


def evaluate(
    tracker: Tracker,
    corpus: Corpus,
    feed: Feed = LIVE,
    executor: Executor = HERE,
    watch: Watch = unwatched,
    table: IO[str] | None = None,
) -> Scores:
    """Track and score every dialog. `table` gets the official table, as CSV."""
    protocol = protocol_of(corpus, tracker.ontology)
    protocol.check(tracker.layouts)
    job = _Evaluating(tracker, feed, protocol, for_table=table is not None)
    with closing(executor.run(job, corpus)) as results:
        return _total(watch(results, corpus), corpus, protocol, table, timed=True)


def score_output(
    path: Path,
    corpus: Corpus,
    ontology: Ontology,
    watch: Watch = unwatched,
    table: IO[str] | None = None,
) -> Scores:
    """Score a file of tracker output, which may be packed with gzip."""
    protocol = protocol_of(corpus, ontology)
    form = output_format(path, Path(path.name.lower().removesuffix(".gz")).suffix, corpus)
    sessions, wall_time = (
        (form.read(path, ontology), None) if form is output_lines else form.read(path)
    )

    def results() -> Iterator[_ScoredDialog]:
        for dialog, session in _matched(corpus, sessions, path):
            answers = session.turns
            if form is dstc5_output:
                answers = dstc5_output.states_of(session, dialog)
            try:
                if form is output_lines:
                    for state in answers:
                        protocol.check({name: b.layout for name, b in state.beliefs.items()})
            except RulekitError as problem:
                raise problem.within(session.place) from None
            try:
                yield _judged(
                    protocol, dialog, answers, mismatches_in(dialog, protocol), table is not None
                )
            except RulekitError as problem:
                raise problem.within(Place(str(corpus.path))) from None

    return _total(watch(results(), corpus), corpus, protocol, table, wall_time)


def _matched(
    corpus: Corpus, sessions: Iterator[Session[Any]], path: Path
) -> Iterator[tuple[Dialog, Session[Any]]]:
    """Each dialog with its output, which must come in the same order."""
    hint = f"was it tracked on other data than {corpus.name}?"
    session = next(sessions, None)
    for dialog in corpus.dialogs(labels=True, words=False):
        start = Place(str(path), dialog=dialog.id, turn=0)
        if not dialog.turns and (session is None or session.place.dialog != dialog.id):
            yield dialog, Session(start, [])  # It has no line in JSON Lines.
            continue
        if session is None:
            raise error("output-mismatch", "the output ends before this dialog", start, hint)
        if session.place.dialog != dialog.id:
            place = attrs.evolve(session.place, turn=0)
            raise error("output-mismatch", f"the data has '{dialog.id}' here", place, hint)
        if (count := len(session.turns)) != len(dialog.turns):
            place = attrs.evolve(session.place, turn=min(count, len(dialog.turns)))
            message = (
                f"the dialog has {count} turns in the output, and {len(dialog.turns)} in the data"
            )
            raise error("output-mismatch", message, place, hint)
        yield dialog, session
        session = next(sessions, None)
    if session is not None:
        place = attrs.evolve(session.place, turn=0)
        raise error("output-mismatch", "the data ends before this dialog", place, hint)
