"""The probabilities at which a value is accepted or put to the user, and their file."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Self

import attrs
import yaml

from rulekit.diagnostics import NOWHERE, Place, RulekitError, did_you_mean, error
from rulekit.formats.plain.atomic import replacing
from rulekit.formats.plain.versions import check_version
from rulekit.formats.plain.yaml_text import Fields, as_fields, as_text, load_yaml, optional_text
from rulekit.model.frozen import EMPTY, freeze

FORMAT = "rulekit-thresholds"
VERSION = 1

_NAMES = ("accept", "choose", "confirm")


def _checked(name: str, number: object, place: Place = NOWHERE) -> float:
    if isinstance(number, bool) or not isinstance(number, int | float) or not 0 <= number <= 1:
        message = f"'{name}' must be a number from 0 to 1, such as 0.9, not {number!r:.40}"
        raise error("bad-threshold", message, place)
    return float(number)


def _overrides(slots: Mapping[str, Mapping[str, float]]) -> Mapping[str, Mapping[str, float]]:
    if not isinstance(slots, Mapping):
        message = "'slots' takes thresholds by slot, such as {'name': {'accept': 0.99}}"
        raise error("bad-threshold", message)
    for slot, own in slots.items():
        if not isinstance(own, Mapping):
            message = f"slot '{slot}' takes thresholds by name, such as {{'accept': 0.99}}"
            raise error("bad-threshold", message)
        for name in own.keys() - _NAMES:
            message = f"slot '{slot}' has no threshold '{name}'"
            raise error("bad-threshold", message, hint=did_you_mean(name, _NAMES))
    return freeze((slot, freeze(own)) for slot, own in slots.items())


def _numbers(fields: Fields) -> dict[str, float]:
    numbers = {}
    for name in filter(fields.__contains__, _NAMES):
        text = as_text(fields[name], f"'{name}'")
        try:
            numbers[name] = _checked(name, float(text), text.place)
        except ValueError:
            _checked(name, str(text), text.place)
    return numbers


@attrs.frozen(kw_only=True)
class Thresholds:
    """The least probability for each action. Below them all, the bot asks.

    Args:
        accept: For taking the likeliest value without a question.
        choose: For offering two close values, whose probabilities are added.
        confirm: For asking whether the likeliest value is right.
        slots: For some slots, thresholds by name that take the place of those above.

    Raises:
        RulekitError: `bad-threshold`, if one is not from 0 to 1, or `confirm` is above `accept`.
    """

    accept: float = 0.9
    choose: float = 0.6
    confirm: float = 0.3
    slots: Mapping[str, Mapping[str, float]] = attrs.field(default=EMPTY, converter=_overrides)

    def __attrs_post_init__(self) -> None:
        for slot, own in ((None, EMPTY), *self.slots.items()):
            where = "" if slot is None else f"slots.{slot}."
            accept, _, confirm = (
                _checked(where + name, own.get(name, getattr(self, name))) for name in _NAMES
            )
            if confirm > accept:
                message = f"'{where}confirm' is {confirm:g}, above '{where}accept' at {accept:g}"
                hint = "a value is confirmed while it is too unsure to accept: lower 'confirm'"
                raise error("bad-threshold", message, hint=hint)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read thresholds from a file.

        Args:
            path: A YAML file, such as `save` and `rulekit thresholds` write.

        Returns:
            Its thresholds. Those that it leaves out keep their defaults.

        Raises:
            RulekitError: If the file cannot be read, or holds anything but valid thresholds.
        """
        root = as_fields(load_yaml(path), "a file of thresholds")
        if not root:
            raise error("bad-threshold", "this file of thresholds is empty", root.place)
        stated = optional_text(root, "format"), optional_text(root, "version")
        check_version(FORMAT, VERSION, *stated, root.place)
        as_fields(root, "a file of thresholds", ("format", "version", *_NAMES, "slots"))
        listed = as_fields(root["slots"], "'slots'") if "slots" in root else Fields()
        slots = {
            str(slot): _numbers(as_fields(own, f"the slot '{slot}'", _NAMES))
            for slot, own in listed.items()
        }
        try:
            return cls(**_numbers(root), slots=slots)
        except RulekitError as problem:
            raise problem.within(Place(root.place.file)) from None

    def as_data(self) -> dict[str, Any]:
        """The thresholds in their stored form.

        Returns:
            What `save` writes, as a dict.
        """
        numbers = {name: float(getattr(self, name)) for name in _NAMES}
        slots = {s: {name: float(own[name]) for name in own} for s, own in self.slots.items()}
        header = {"format": FORMAT, "version": VERSION}
        return header | numbers | ({"slots": slots} if slots else {})

    def save(self, path: str | PathLike[str]) -> None:
        """Write the file that `load` reads, whole or not at all.

        Args:
            path: The file to make or replace. Missing folders are made.

        Raises:
            RulekitError: `file`, if it cannot be written.
        """
        with replacing(path) as file:
            yaml.safe_dump(self.as_data(), file, sort_keys=False, allow_unicode=True)
