"""Checks the `format` and `version` with which a file of rulekit's own may begin."""

from rulekit.diagnostics import Place, error


def check_version(
    expected: str, newest: int, format: str | None, version: str | None, place: Place
) -> None:
    """Refuses another format or a later version. A file that people write may state neither."""
    if format not in (None, "", expected):
        raise error("bad-format", f"this is a '{format}' file, not '{expected}'", place)
    if version not in (None, "", *map(str, range(1, newest + 1))):
        message = f"this is version {version} of '{expected}', but rulekit reads up to {newest}"
        raise error("bad-version", message, place, "a later rulekit may read it")
