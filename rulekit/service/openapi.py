"""Describes the routes in OpenAPI. FastAPI cannot, since msgspec reads and writes the bodies."""

from typing import Any, Final

import msgspec
from fastapi import FastAPI

from rulekit.service import answers, requests
from rulekit.service.access import OPEN_PATHS
from rulekit.service.errors import Refused

_SHAPES: Final = (
    requests.DialogTurn,
    requests.Step,
    answers.Tracked,
    answers.Dialog,
    answers.Acknowledged,
    answers.Explained,
    answers.Health,
    Refused,
)
_REFERENCE: Final = "#/components/schemas/{name}"
_MEANINGS: Final = {
    400: "The body is not JSON.",
    401: "The token is missing or wrong.",
    403: "There is no token, and the request came by another host name or from another site.",
    404: "There is no such dialog or turn.",
    409: "The request is at odds with the stored dialog.",
    413: "The body is too large.",
    422: "A field is wrong.",
    503: "The store is down. Send the same request again.",
}
_TURN: Final = {
    "system": [{"act": "request", "slots": {"food": None}}],
    "user": [
        {"acts": [{"act": "inform", "slots": {"food": "thai"}}], "score": 0.6},
        {"acts": [{"act": "inform", "slots": {"food": "turkish"}}], "score": 0.1},
        {"acts": [], "score": 0.3},
    ],
}
_EXAMPLES: Final = {requests.DialogTurn: {"id": "t1", **_TURN}, requests.Step: {"turn": _TURN}}


def _content(shape: type) -> dict[str, Any]:
    example = {"example": _EXAMPLES[shape]} if shape in _EXAMPLES else {}
    schema = {"$ref": _REFERENCE.format(name=shape.__name__)}
    return {"content": {"application/json": {"schema": schema, **example}}}


def operation(
    name: str, gives: type | None, *errors: int, takes: type | None = None
) -> dict[str, Any]:
    """The arguments with which FastAPI declares one route."""
    responses = {
        status: {"description": _MEANINGS[status], **_content(Refused)}
        for status in sorted({*errors, 401, 403, *((400, 413, 422) if takes else ())})
    }
    if gives:
        responses[200] = {"description": (gives.__doc__ or ""), **_content(gives)}
    body = {"requestBody": {"required": True, **_content(takes)}} if takes else None
    return {"operation_id": name, "name": name, "responses": responses, "openapi_extra": body}


def complete(app: FastAPI, token: bool) -> None:
    """Add the shapes and the token to the description, once all routes are declared."""
    description = app.openapi()
    _, schemas = msgspec.json.schema_components(_SHAPES, ref_template=_REFERENCE)
    schemas["Step"]["properties"]["state"] = {"type": ["object", "null"]}
    description["components"] = {"schemas": schemas}
    if token:
        description["components"]["securitySchemes"] = {
            "token": {"type": "http", "scheme": "bearer"}
        }
        for path in description["paths"].keys() - OPEN_PATHS:
            for route in description["paths"][path].values():
                route["security"] = [{"token": []}]
