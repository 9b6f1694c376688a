"""Checks the keys of a slot as it is made, and gives their values one spelling."""

from contextlib import suppress
from typing import TYPE_CHECKING, Final

from rulekit.diagnostics import Diagnostic, RulekitError, did_you_mean
from rulekit.model import typed_spellings, typed_values
from rulekit.model.folding import fold
from rulekit.model.typed_spellings import POINT_READERS, InvalidValue

if TYPE_CHECKING:
    from rulekit.model.slot import Slot

TODAY: Final = "today"
TYPES: Final = (*POINT_READERS, "code", "phone", "email", "name")


class BadSetting(RulekitError):
    """An error in one key of a slot or task, which a reader of files can give that key's place."""

    key = ""


def bad_setting(key: str, message: str, hint: str | None) -> BadSetting:
    """The error for a key, ready to raise."""
    problem = BadSetting(Diagnostic("bad-ontology", message, hint=hint))
    problem.key = key
    return problem


def settle(slot: "Slot", key: str, value: object) -> None:
    """Gives a field its final form, while the frozen slot is being made."""
    object.__setattr__(slot, key, value)


def check_keys(slot: "Slot") -> None:
    """Refuses an unknown type, shape or region, and keys that do not go together."""
    what = f"the slot '{slot.name}'"
    if slot.type is not None and slot.type not in TYPES:
        hint = f"choose from: {', '.join(TYPES)}; for any text, write open: true"
        close = did_you_mean(str(slot.type), TYPES) or ""
        message = f"{what} has the unknown type '{slot.type}'"
        raise bad_setting("type", message, close if close.startswith("did") else hint)
    if slot.type and slot.open:
        raise bad_setting("open", f"{what} has a type, so it cannot be open", "remove 'open'")
    if slot.numbers and slot.type not in (None, "number"):
        message = f"{what} is of type {slot.type}, but a range is of whole numbers"
        raise bad_setting("range", message, "remove 'range' or 'type'")
    for key, fits, types in (
        ("min", slot.ordered, "date, time, duration or number"),
        ("max", slot.ordered, "date, time, duration or number"),
        ("intervals", slot.ordered, "date, time, duration or number"),
        ("shape", slot.type == "code", "code"),
        ("region", slot.type == "phone", "phone"),
        ("exact", slot.type in (None, "name"), "name, or none"),
    ):
        if not fits and getattr(slot, key) not in (None, False, ()):
            hint = f"remove it, or give the slot the type {types}"
            raise bad_setting(key, f"'{key}' means nothing for {what}", hint)
    for shape in slot.shape:
        if not typed_spellings.is_shape(shape):
            hint = "write A for a letter, 9 for a digit and X for either, as in AA9999"
            raise bad_setting("shape", f"'{shape:.60}' is no shape for {what}", hint)
    if slot.region is not None:
        import phonenumbers

        settle(slot, "region", str(slot.region).upper())
        if slot.region not in phonenumbers.SUPPORTED_REGIONS:
            hint = "write a country's two-letter ISO code, such as US, GB or DE"
            raise bad_setting("region", f"{what} has the unknown region '{slot.region}'", hint)


def settle_bounds(slot: "Slot") -> None:
    """Spells `min` and `max`, which must be of the slot's type and in order."""
    for key, bound in (("min", slot.min), ("max", slot.max)):
        if bound is None:
            continue
        what = f"the {key} of '{slot.name}'"
        if slot.numbers:
            hint = "for whole numbers keep the range, and for any numbers keep min and max"
            raise bad_setting(key, f"{what} is given by its range already", hint)
        try:
            is_today = slot.type == "date" and fold(bound) == TODAY
            read = POINT_READERS[str(slot.type)]
            settle(slot, key, TODAY if is_today else typed_values.spell(read(fold(bound))))
        except InvalidValue as problem:
            hint = f"write one {slot.type}{', or today' * (slot.type == 'date')}"
            raise bad_setting(key, f"{what}, '{bound:.60}', {problem}", hint) from None
    low, high = slot.bounds()
    if low is not None and high is not None and typed_values.compare(low, ">", high):
        message = f"the max of '{slot.name}', {slot.max}, is less than its min, {slot.min}"
        raise bad_setting("max", message, "swap them, or remove one")


def settle_default(slot: "Slot") -> None:
    """Spells the default, which must be a value of the slot."""
    # A slot that takes nothing yet is made again when a table gives it values.
    if slot.default is None or not (slot.values or slot.value_type or slot.open):
        return
    if reason := slot.why_invalid(slot.default):
        hint = did_you_mean(slot.default, slot.values) or "give a value that the slot takes"
        message = f"the default of '{slot.name}', '{slot.default:.60}', {reason}"
        raise bad_setting("default", message, hint)
    settle(slot, "default", slot.resolve(slot.default))


def settle_expiry(slot: "Slot") -> None:
    """Makes `expires` a number of turns, or a duration in its one spelling."""
    if slot.expires is None:
        return None
    text = fold(str(slot.expires))
    if text.isdecimal() and len(text) < 10:
        return settle(slot, "expires", int(text))
    with suppress(InvalidValue):
        if typed_values.magnitude(length := POINT_READERS["duration"](text)):
            return settle(slot, "expires", typed_values.spell(length))
    hint = "write a number of turns, such as 3, or a duration, such as PT10M"
    raise bad_setting("expires", f"'{slot.name}' cannot expire after '{text:.60}'", hint)
