"""Counts what a tracker set aside over a corpus, so that nothing is dropped in silence."""

from collections import Counter
from collections.abc import Iterator, Sequence

import attrs

from rulekit.diagnostics import Diagnostic, Place
from rulekit.model.dialog import Dialog
from rulekit.model.state import Notice, State
from rulekit.model.turn import Turn
from rulekit.tracker.conflicts import is_about_answer
from rulekit.tracker.tracker import Tracker

DialogNotices = list[tuple[str, int, Notice]]
"""The notices of one dialog, each with the dialog's id and its turn."""

EXAMPLES = 3
_NO_ACTS = Notice(
    "no-input",
    "the tracker reads no words, and the dialog has no acts of the user's; try --input gold",
)
_NO_WORDS = Notice(
    "no-input", "the tracker reads words, and the dialog has none and left every belief empty"
)


def notices_in(
    dialog: str, turns: Sequence[Turn], states: Sequence[State], tracker: Tracker
) -> DialogNotices:
    """The notices of a dialog's states, and one if the dialog has nothing for this tracker."""
    found = [
        (dialog, n, notice)
        for n, state in enumerate(states)
        for notice in state.notices
        if not is_about_answer(notice)
    ]
    if not turns:
        return found
    if not tracker.reads_words:
        if not any(turn.user or turn.suggestions for turn in turns):
            found.append((dialog, 0, _NO_ACTS))
    elif not any(turn.words for turn in turns):
        start = tracker.start().beliefs
        if all(state.beliefs == start for state in states):
            found.append((dialog, 0, _NO_WORDS))
    return found


def unknown_names(dialog: Dialog, tracker: Tracker) -> DialogNotices:
    """The slots, acts and facts that mean nothing to the tracker, each at its first turn."""
    first: dict[Notice, int] = {}
    for number, turn in enumerate(dialog.turns):
        for notice in tracker.vocabulary.notices(turn):
            first.setdefault(notice, number)
    return [(dialog.id, number, notice) for notice, number in first.items()]


@attrs.define
class Notices:
    """How often each kind of notice came, with its first few different messages."""

    counts: Counter[str] = attrs.field(factory=Counter)
    _examples: dict[str, dict[str, Place]] = attrs.field(factory=dict, init=False)

    def add(self, found: DialogNotices) -> None:
        """Count one more dialog's."""
        for dialog, turn, notice in found:
            self.counts[notice.code] += 1
            examples = self._examples.setdefault(notice.code, {})
            if len(examples) < EXAMPLES:
                examples.setdefault(notice.message, Place(dialog=dialog, turn=turn))

    def warnings(self, *codes: str) -> Iterator[str]:
        """What to tell the user of these kinds, or of all."""
        for code in codes or self._examples:
            examples = self._examples[code]
            for message, place in examples.items():
                yield str(Diagnostic(code, message, place, severity="warning"))
            if (more := self.counts[code] - len(examples)) > 0:
                yield f"  and {more:,} more of this kind, {self.counts[code]:,} in all"
