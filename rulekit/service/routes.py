"""The routes. Their docstrings are what the OpenAPI page says of them."""

import asyncio
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Final
from weakref import WeakValueDictionary

from fastapi import FastAPI, Path, Query, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.concurrency import run_in_threadpool

from rulekit import explain, limits
from rulekit.diagnostics import RulekitError
from rulekit.service import answers, dialogs
from rulekit.service.errors import json_response
from rulekit.service.loading import LoadedTracker
from rulekit.service.openapi import operation
from rulekit.service.requests import DialogTurn, Step, located, parse, read_body, stepped, turn_of
from rulekit.service.worker import Worker
from rulekit.tracker.clock import missing_now, with_now

_QUICK_BYTES: Final = 8 * limits.KIB
"""Plain rules track a body this small in less time than it takes to hand it to a thread."""

DialogId = Annotated[
    str,
    Path(
        description="Any text without a slash or a control character.",
        max_length=limits.ID_CHARACTERS,
        # U+FFFD is what all escapes that are not UTF-8 decode to, so such ids would collide.
        pattern="^[^/\\x00-\\x1f\ufffd]+$",
        examples=["call-1"],
    ),
]
TurnNumber = Annotated[
    int | None, Query(ge=0, description="After this turn, counted from 0. By default, the last.")
]
SlotName = Annotated[str, Query(max_length=limits.QUERY_CHARACTERS, examples=["food"])]
Value = Annotated[str, Query(max_length=limits.QUERY_CHARACTERS, examples=["turkish"])]
Track = Annotated[
    str | None,
    Query(max_length=limits.QUERY_CHARACTERS, description="By default, `goal` if it has the slot."),
]


def _step(loaded: LoadedTracker, body: bytes) -> Response:
    posted, tracker = parse(body, Step), loaded.tracker
    turn, text = turn_of(posted.turn, loaded.adapter, "turn"), posted.state_text()
    try:
        state = tracker.start() if text is None else tracker.restore(text)
    except RulekitError as problem:
        raise located(problem, "state") from None
    state = stepped(loaded, state, with_now(turn, missing_now(tracker, state, turn)), "turn")
    return json_response(answers.tracked(state, loaded))


def add_stateless(app: FastAPI, worker: Worker) -> None:
    """The routes that need no store."""

    @app.post("/step", **operation("step", answers.Tracked, takes=Step))
    async def step(request: Request) -> Response:
        """Track one turn from a state that the client keeps. Nothing is stored."""
        body, loaded = await read_body(request), worker.rules.loaded
        if len(body) <= _QUICK_BYTES and not loaded.tracker.engine.scorers:
            return _step(loaded, body)
        return await run_in_threadpool(_step, loaded, body)

    @app.get("/ping", status_code=204, **operation("ping", None))
    async def ping() -> Response:
        """Answer with nothing, as long as the process runs."""
        return Response(status_code=204)

    @app.get("/metrics", response_class=PlainTextResponse, **operation("metrics", None))
    def metrics() -> Response:
        """Give the counts of all workers, for Prometheus."""
        return Response(worker.metrics.text(), media_type=CONTENT_TYPE_LATEST)


def add_stored(app: FastAPI, worker: Worker) -> None:
    """The routes that use the store. FastAPI runs those that are not `async` in a thread."""
    store, rules = worker.store, worker.rules
    queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @app.post(
        "/dialogs/{dialog}/turns",
        **operation("post_turn", answers.Acknowledged, 404, 409, 503, takes=DialogTurn),
    )
    async def post_turn(dialog: DialogId, request: Request) -> Response:
        """Add a turn to a dialog, which begins with its first. It is stored before the answer."""
        body = await read_body(request)
        # The store keeps order. This only spares turns that meet in one worker from racing there.
        async with queues.setdefault(dialog, asyncio.Lock()):
            answer = await run_in_threadpool(dialogs.post, store, rules.loaded, dialog, body)
        worker.metrics.turns.labels("applied" if answer.applied else "repeated").inc()
        return json_response(answer)

    @app.get("/dialogs/{dialog}", **operation("read_dialog", answers.Dialog, 404, 409, 422, 503))
    def read_dialog(dialog: DialogId) -> Response:
        """Give a dialog's state, and what to do next."""
        return json_response(dialogs.read(store, rules.loaded, dialog))

    @app.delete(
        "/dialogs/{dialog}", status_code=204, **operation("delete_dialog", None, 404, 422, 503)
    )
    def delete_dialog(dialog: DialogId) -> Response:
        """Forget a dialog with its turns and their ids, if it is there."""
        store.delete(dialog)
        return Response(status_code=204)

    @app.get(
        "/dialogs/{dialog}/explain", **operation("explain", answers.Explained, 404, 409, 422, 503)
    )
    def explain_dialog(dialog: DialogId, turn: TurnNumber = None) -> Response:
        """Show where each value's probability came from."""
        tracker = rules.loaded.tracker
        return json_response(dialogs.inquire(store, tracker, dialog, turn, explain.explain))

    @app.get(
        "/dialogs/{dialog}/why-not", **operation("why_not", answers.Explained, 404, 409, 422, 503)
    )
    def why_not(
        dialog: DialogId, slot: SlotName, value: Value, track: Track = None, turn: TurnNumber = None
    ) -> Response:
        """Name what kept a value out."""
        explainer = partial(explain.why_not, slot=slot, value=value, track=track)
        return json_response(dialogs.inquire(store, rules.loaded.tracker, dialog, turn, explainer))

    @app.get("/health", **operation("health", answers.Health, 503))
    def health(request: Request) -> Response:
        """Say whether the store takes turns, and whether the last edit is being served."""
        store.check()
        problem = rules.problem
        return json_response(
            answers.Health(
                status="stale" if problem else "ok",
                tracker=rules.loaded.tracker.program.name,
                loaded=datetime.fromtimestamp(rules.loaded_at, UTC).isoformat(
                    timespec="milliseconds"
                ),
                problem=problem if request.scope["trusted"] else None,
            )
        )
