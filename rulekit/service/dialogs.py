"""Stored dialogs: applies each turn once and in order, and explains by replaying.

Everything here may block. No lock is held while a turn is tracked: the result is stored only if
the dialog is still as it was read, and is otherwise worked out again.
"""

import math
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Final

import msgspec

from rulekit import limits
from rulekit.diagnostics import Place, RulekitError
from rulekit.explain import Explanation, WhyNot
from rulekit.formats.plain.text import too_large
from rulekit.model.state import State
from rulekit.model.turn import Turn
from rulekit.service import answers
from rulekit.service.errors import RequestError, request_error
from rulekit.service.loading import LoadedTracker
from rulekit.service.requests import DialogTurn, parse, stepped, turn_of
from rulekit.service.stored_turns import SentTurn, read_turn
from rulekit.service.stores.records import Store, StoredDialog, StoredTurn
from rulekit.tracker.clock import missing_now
from rulekit.tracker.tracker import Tracker

_ATTEMPTS: Final = 8
_FULL: Final = "go on under another dialog id, or with POST /step, which keeps nothing"

Explainer = Callable[[Tracker, Sequence[Turn]], Explanation | WhyNot]


def _unknown(dialog: str) -> RequestError:
    hint = "a dialog begins with its first turn, and ends when it expires or is deleted"
    return RequestError(404, "unknown-dialog", f"there is no dialog '{dialog}'", "dialog", hint)


def _sent(dialog: str, entry: StoredTurn) -> SentTurn:
    return read_turn(entry.turn, Place(dialog=dialog, turn=entry.number))


def _replayed(tracker: Tracker, turns: Sequence[Turn]) -> State:
    state = tracker.start()
    for state in tracker.track(turns):  # noqa: B007
        pass
    return state


def _is_current(state: State) -> bool:
    """Whether the slots still have every value that it holds."""
    return all(
        state.beliefs[track].layout.slots[slot].resolve(value) == value
        for track, slots in answers.marginals_of(state).items()
        for slot, values in slots.items()
        for value in values
    )


def _state(store: Store, tracker: Tracker, dialog: str, head: StoredDialog | None) -> State:
    if head is None:
        return tracker.start()
    with suppress(RulekitError):
        if _is_current(state := tracker.restore(head.state)):
            return state
    # An edit has changed the tracks, or taken a slot or a value away, so the turns tell it again.
    _, entries = store.history(dialog)
    return _replayed(tracker, [_sent(dialog, entry).tracked for entry in entries[: head.turns]])


def _advanced(head: StoredDialog | None, turn: bytes, state: State) -> StoredDialog:
    turns, size = (head.turns, head.size) if head else (0, 0)
    after = StoredDialog(
        secrets.token_hex(16), turns + 1, size + len(turn), msgspec.json.encode(state.as_data())
    )
    if after.turns > limits.DIALOG_TURNS:
        message = f"the dialog has {turns:,} turns, which is the limit"
        raise RequestError(409, "limit", message, "dialog", _FULL)
    for what, used, limit in (
        ("the dialog", after.size, limits.DIALOG_BYTES),
        ("its state", len(after.state), limits.STATE_BYTES),
    ):
        if used > limit:
            raise request_error(too_large(f"with this turn, {what}", limit, Place()), "dialog", 409)
    return after


def post(store: Store, loaded: LoadedTracker, dialog: str, body: bytes) -> answers.Acknowledged:
    """Add a turn to a dialog, unless it has one of that id."""
    posted, tracker = parse(body, DialogTurn), loaded.tracker
    turn = turn_of(posted, loaded.adapter)
    turn_id = secrets.token_hex(16) if posted.id is None else str(posted.id)
    for _ in range(_ATTEMPTS):
        head, entry = store.read(dialog, turn_id)
        if entry and not _sent(dialog, entry).is_repeated_by(turn):
            message = f"turn {entry.number} has the id '{turn_id}', and is not this turn"
            hint = "give each turn of a dialog its own id, and change nothing in a retry"
            raise RequestError(409, "id-reused", message, "id", hint)
        state = _state(store, tracker, dialog, head)
        applied = not (head and entry)
        if not (head and entry):
            sent = SentTurn(turn, missing_now(tracker, state, turn))
            state, text = stepped(loaded, state, sent.tracked), sent.encode()
            before, head = head, _advanced(head, text, state)
            entry = StoredTurn(turn_id, head.turns - 1, text)
            if not store.append(dialog, before, entry, head):
                continue
        return answers.Acknowledged(
            **answers.tracked(state, loaded),
            dialog=dialog,
            turns=head.turns,
            turn=entry.number,
            applied=applied,
        )
    message = f"other turns reached the dialog first, {_ATTEMPTS} times in a row"
    raise RequestError(409, "busy", message, "dialog", "send it again")


def read(store: Store, loaded: LoadedTracker, dialog: str) -> answers.Dialog:
    """A dialog after all its turns."""
    head, _ = store.read(dialog)
    if head is None:
        raise _unknown(dialog)
    state = _state(store, loaded.tracker, dialog, head)
    fields = answers.tracked(state, loaded)
    return answers.Dialog(**fields, dialog=dialog, turns=head.turns)


def _alike(one: State, other: State) -> bool:
    """Up to rounding, since a scorer rounds a batch of turns otherwise than a single one."""
    first, second = (
        {
            (track, slot, value): p
            for track, slots in answers.marginals_of(state).items()
            for slot, values in slots.items()
            for value, p in values.items()
        }
        for state in (one, other)
    )
    return all(
        math.isclose(first.get(key, 0), second.get(key, 0), abs_tol=1e-5) for key in first | second
    )


def inquire(
    store: Store, tracker: Tracker, dialog: str, after: int | None, explainer: Explainer
) -> answers.Explained:
    """Explain a dialog as it stood after one of its turns, by default the last."""
    head, entries = store.history(dialog)
    if head is None:
        raise _unknown(dialog)
    if after is not None and after >= head.turns:
        hint = f"its turns are 0 to {head.turns - 1}"
        raise RequestError(404, "unknown-turn", f"the dialog has no turn {after}", "turn", hint)
    turns = [_sent(dialog, entry).tracked for entry in entries]
    matches = _alike(_replayed(tracker, turns), _state(store, tracker, dialog, head))
    try:
        result = explainer(tracker, turns[: None if after is None else after + 1])
    except RulekitError as problem:
        fields = {"unknown-track": "track", "unknown-slot": "slot", "bad-query": "value"}
        raise request_error(problem, fields.get(problem.diagnostics[0].code)) from None
    note = "The rules have changed since this dialog began. This is what they would believe now."
    return answers.Explained(
        str(result) if matches else f"{note}\n\n{result}", result.as_data(), matches
    )
