"""Decides who may ask: whoever has the token or, without one, programs on this machine."""

import hmac
import ipaddress
import re
from functools import lru_cache
from hashlib import sha256
from typing import Final

from starlette.types import ASGIApp, Receive, Scope, Send

from rulekit.service.errors import RequestError

PAGE_FILES: Final = "/docs/files"
OPEN_PATHS: Final = frozenset({"/health", "/ping", "/docs", "/openapi.json"})
"""Load balancers, and a browser that opens the page, cannot send a token."""

_HOST: Final = re.compile(r"(?:\[(.*)\]|([^:]*))(?::\d*)?")


@lru_cache(16)
def is_loopback(host: str) -> bool:
    """Whether a name or address surely means this machine. No name server is asked."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _from_elsewhere(headers: dict[bytes, bytes]) -> RequestError | None:
    """A web page can make a browser call loopback, from its own origin or by a rebound name."""
    host = headers.get(b"host", b"localhost")
    hint = "to serve other hosts or web pages, start with a token"
    named = _HOST.fullmatch(host.decode("latin-1"))
    if not named or not is_loopback(named[1] or named[2] or ""):
        return RequestError(403, "forbidden", "the Host header must name loopback", "Host", hint)
    if headers.get(b"origin") not in (None, b"http://" + host):
        return RequestError(403, "forbidden", "another site's pages may not ask", "Origin", hint)
    return None


class AccessCheck:
    """Middleware. It tells the routes whether the client is trusted, in `scope["trusted"]`."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        # Digests are all of one length, so the comparison gives away not even that.
        self._digest = sha256(token.encode()).digest() if token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        failure = self._refusal(scope) if scope["type"] == "http" else None
        if failure is None:
            await self._app(scope, receive, send)
        else:
            challenge = {"WWW-Authenticate": "Bearer"} if failure.status == 401 else None
            await failure.response(challenge)(scope, receive, send)

    def _refusal(self, scope: Scope) -> RequestError | None:
        headers, path = dict(scope["headers"]), scope["path"]
        if self._digest is None:
            if failure := _from_elsewhere(headers):
                return failure
            scope["trusted"] = True
        else:
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            same = hmac.compare_digest(sha256(given.strip()).digest(), self._digest)
            scope["trusted"] = same and scheme.lower() == b"bearer"
            if not (scope["trusted"] or path in OPEN_PATHS or path.startswith(f"{PAGE_FILES}/")):
                hint = "send the header Authorization: Bearer TOKEN"
                message = "the token is wrong" if given else "this route needs the token"
                return RequestError(401, "unauthorized", message, "Authorization", hint)
        # Routes see the path decoded, where the dialog `a/turns` would pass for the turns of `a`.
        if b"%2f" in scope["raw_path"].lower():
            return RequestError(422, "bad-id", "an id cannot hold a slash", "dialog")
        return None
