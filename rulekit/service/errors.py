"""The answers that say no: each has a status, a code, and the field at fault."""

from collections.abc import Mapping

import msgspec
from starlette.responses import Response

from rulekit.diagnostics import RulekitError


class Problem(msgspec.Struct):
    """Why a request was refused."""

    code: str
    message: str
    field: str | None = None
    hint: str | None = None


class Refused(msgspec.Struct):
    """The body of every 4xx and 5xx answer."""

    error: Problem


class RequestError(Exception):
    """Ends a request."""

    def __init__(
        self,
        status: int,
        code: str,
        message: str,
        field: str | None = None,
        hint: str | None = None,
    ) -> None:
        super().__init__(message)
        self.status, self.problem = status, Problem(code, message, field, hint)

    def response(self, headers: Mapping[str, str] | None = None) -> Response:
        """The answer to send."""
        return json_response(Refused(self.problem), self.status, headers)


def json_response(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """An answer in JSON."""
    return Response(msgspec.json.encode(body), status, headers, "application/json")


def request_error(problem: RulekitError, field: str | None, status: int = 422) -> RequestError:
    """Blames an error on this field of the request."""
    first = problem.diagnostics[0]
    # An error may quote the input, and an escape in it may spell text that UTF-8 cannot hold.
    message = first.message.encode(errors="backslashreplace").decode()
    return RequestError(status, first.code, message, field, first.hint)
