"""What all explanations share: how they cite a rule file, print a number and become JSON."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

import attrs

from rulekit.diagnostics import Place
from rulekit.model.act import spell
from rulekit.model.options import readable


def figure(number: float) -> str:
    """A number to three decimals, or to two digits where that would show a zero."""
    if 0 < abs(number) < 0.0005 or abs(number) >= 1e6:
        return f"{number:.2g}"
    return f"{number:.3f}".rstrip("0").rstrip(".")


def unless_sure(probability: float) -> str:
    """` at 0.6`, or nothing for what would print as 1."""
    return f" at {figure(probability)}" if probability < 0.9995 else ""


def heading(track: str, slot: str, value: str, probability: float) -> str:
    """`goal(food = thai) at 0.6`: the first line of what is said about one value."""
    return f"{track}({spell(slot)} = {readable(value)}) at {figure(probability)}"


def optional(default: Any = ()) -> Any:
    """A field that JSON leaves out while it is empty."""
    return attrs.field(default=default, metadata={"optional": True})


def data_of(result: Any) -> dict[str, Any]:
    """A result as the lists and dicts that JSON would give back."""

    def plain(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: plain(value) for key, value in item.items()}
        return list(map(plain, item)) if isinstance(item, tuple | list) else item

    data = attrs.asdict(result, filter=lambda field, v: bool(v) or "optional" not in field.metadata)
    return dict(plain(data))


@attrs.frozen
class Citation:
    """A rule, a rewrite, a phrase or a piece of an update. The default update has no line."""

    text: str
    file: str | None
    line: int | None

    @classmethod
    def of(cls, text: str, place: Place) -> "Citation":
        """What stands at this place."""
        return cls(text, place.file, place.line)

    @property
    def place(self) -> str:
        """The file's name, without its folder, and the line."""
        return f"{PurePath(self.file or '').name}:{self.line}"

    def __str__(self) -> str:
        return self.text if self.line is None else f"{self.text} ({self.place})"


def named(kind: str, citations: Iterable[Citation]) -> str:
    """`rule a (file:1)`, or `rules a (file:1), b (file:2)`."""
    names = list(map(str, citations))
    return f"{kind}{'s' * (len(names) > 1)} {', '.join(names)}"
