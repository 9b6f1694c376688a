"""A slot: the values that it takes, and the one spelling of each."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Final

import attrs

from rulekit import limits
from rulekit.diagnostics import NOWHERE, Diagnostic, Place, RulekitError, did_you_mean, error
from rulekit.model import typed_spellings, typed_values
from rulekit.model.folding import fold, lacks_only_accents, unaccented
from rulekit.model.frozen import EMPTY, freeze
from rulekit.model.typed_spellings import POINT_PARSERS, InvalidValue, TooShort
from rulekit.model.typed_values import Duration, Interval, Point, Value

DONTCARE: Final = "dontcare"
_UNLISTED = InvalidValue("is not one of its values")
TODAY: Final = "today"
TYPES: Final = (*POINT_PARSERS, "code", "phone", "email", "name")


class BadSetting(RulekitError):
    """An error in one key of a slot or task, to which a file's loader adds that key's place."""

    key = ""


def bad_setting(key: str, message: str, hint: str | None) -> BadSetting:
    """The error for a key, ready to raise."""
    problem = BadSetting(Diagnostic("bad-ontology", message, hint=hint))
    problem.key = key
    return problem


def texts(given: Iterable[str]) -> tuple[str, ...]:
    """An attrs converter to distinct texts."""
    found = tuple(dict.fromkeys(given))
    if wrong := given if isinstance(given, str) else [t for t in found if not isinstance(t, str)]:
        raise error("bad-ontology", f"expected a list of texts, but found {wrong!r:.60}")
    return found


@attrs.frozen
class SlotPhrase:
    """A pattern of words around a slot's value, such as `from $value`, and where it was written."""

    text: str
    place: Place = attrs.field(default=NOWHERE, eq=False, repr=False)


def _phrases(given: Iterable[str | SlotPhrase]) -> tuple[SlotPhrase, ...]:
    listed = texts(given) if isinstance(given, str) else given
    return tuple(p if isinstance(p, SlotPhrase) else SlotPhrase(texts([p])[0]) for p in listed)


def _shared(given: Mapping[str, Iterable[str]]) -> Mapping[str, tuple[str, ...]]:
    return freeze((other, tuple(sorted(texts(values)))) for other, values in given.items())


def _shapes(given: str | Iterable[str]) -> tuple[str, ...]:
    listed = texts([given] if isinstance(given, str) else given)
    bare = map(typed_spellings.bare_code, listed)
    # What is no shape stays as it was written, for the error to quote.
    return texts(b if typed_spellings.is_shape(b) else s for s, b in zip(listed, bare, strict=True))


def _optional_text(given: object) -> str | None:
    return None if given is None else str(given)


@lru_cache(limits.MEMO_ENTRIES)
def _read(type: str, text: str, shapes: tuple[str, ...], region: str | None) -> str | InvalidValue:
    """The one spelling of a text of a type, whatever the bounds, or why it has none."""
    try:
        match type:
            case "code":
                return typed_spellings.read_code(fold(text), shapes)
            case "phone":
                return typed_spellings.read_phone(fold(text), region)
            case "email":
                return typed_spellings.read_email(fold(text))
            case "name":
                is_name = any(map(str.isalpha, text))
                return " ".join(text.split()) if is_name else InvalidValue("is no name")
        return typed_values.spell(typed_spellings.read_ordered(type, fold(text)))
    except InvalidValue as problem:
        return problem.with_traceback(None)


@attrs.frozen(cache_hash=True)
class Slot:
    """Something that the user may give a value.

    Its arguments are the attributes below. Bounds, a default and an expiry may be written in any
    unambiguous way, and are kept in their one spelling. `resolve` spells a value. Its other methods
    and properties serve the engine, and may change.

    Raises:
        RulekitError: If a type, bound, shape, region, default or expiry is wrong.
    """

    name: str
    """In full: `hotel.area`."""
    values: tuple[str, ...] = attrs.field(default=(), converter=texts)
    """The values that it lists."""
    synonyms: Mapping[str, str] = attrs.field(default=EMPTY, converter=freeze, kw_only=True)
    """From another spelling to the value."""
    numbers: range | None = attrs.field(default=None, kw_only=True)
    """Whole numbers that are values too."""
    open: bool = attrs.field(default=False, kw_only=True)
    """It takes any value."""
    many: bool = attrs.field(default=False, kw_only=True)
    """It holds a set of values."""
    domain: str | None = attrs.field(default=None, kw_only=True)
    """The domain or service that it belongs to, such as `hotel`."""
    description: str = attrs.field(default="", kw_only=True)
    """Words for people and scorers."""
    dontcare: bool = attrs.field(default=True, kw_only=True)
    """False only for the slot of an `as one of` or `as any of` track."""
    shared_synonyms: Mapping[str, tuple[str, ...]] = attrs.field(
        default=EMPTY, converter=_shared, kw_only=True
    )
    """From a spelling to the several values that it may mean."""
    type: str | None = attrs.field(default=None, kw_only=True)
    """One of `TYPES`. The slot takes any value of that type, besides those that it lists."""
    min: str | None = attrs.field(default=None, converter=_optional_text, kw_only=True)
    """The least value, or `today`."""
    max: str | None = attrs.field(default=None, converter=_optional_text, kw_only=True)
    """The greatest value, or `today`."""
    intervals: bool = attrs.field(default=False, kw_only=True)
    """It also takes intervals, such as `14:00/16:00`, that reach within its bounds."""
    shape: tuple[str, ...] = attrs.field(default=(), converter=_shapes, kw_only=True)
    """The shapes that a code may have, where `A` is a letter, `9` a digit and `X` either."""
    region: str | None = attrs.field(default=None, kw_only=True)
    """The country of a phone number that names none, such as `US`."""
    exact: bool = attrs.field(default=False, kw_only=True)
    """Spellings that differ in letter case or accents are different values."""
    default: str | None = attrs.field(default=None, converter=_optional_text, kw_only=True)
    """What a task takes if the user gives no value. It is no belief."""
    expires: int | str | None = attrs.field(default=None, kw_only=True)
    """How long a value lasts after it was last supported: a number of turns, or a duration."""
    called: tuple[str, ...] = attrs.field(default=(), converter=texts, kw_only=True)
    """What users call it, besides its name."""
    phrases: tuple[SlotPhrase, ...] = attrs.field(default=(), converter=_phrases, kw_only=True)
    """Words that mark a value as this slot's, such as `from $value`."""

    def __attrs_post_init__(self) -> None:
        _check_keys(self)
        _settle_bounds(self)
        if self.type not in (None, "name"):
            self._settle_values()
        _settle_default(self)
        _settle_expiry(self)

    def _settle_values(self) -> None:
        """A listed value that is of the slot's type gets the type's spelling. Others stay words."""

        def spelled(value: str) -> str:
            typed = self.typed_spelling(value)
            return typed if isinstance(typed, str) and value != DONTCARE else value

        shared = {other: map(spelled, values) for other, values in self.shared_synonyms.items()}
        _settle(self, "values", texts(map(spelled, self.values)))
        _settle(self, "synonyms", freeze((other, spelled(v)) for other, v in self.synonyms.items()))
        _settle(self, "shared_synonyms", _shared(shared))

    @property
    def value_type(self) -> str | None:
        """Its `type`, or `number` if it has a range of `numbers`."""
        return self.type or ("number" if self.numbers else None)

    @property
    def ordered(self) -> bool:
        """Whether its values are numbers, dates, times or durations."""
        return self.value_type in POINT_PARSERS

    @property
    def free_text(self) -> bool:
        """Whether it takes values as they are written, so that one value has many spellings."""
        return self.open or self.type == "name"

    @cached_property
    def _listed(self) -> dict[str, None]:
        listed = dict.fromkeys((*self.values, DONTCARE) if self.dontcare else self.values)
        if self.numbers:
            return {value: None for value in listed if not self._in_range(value)}
        return listed

    @cached_property
    def _spellings(self) -> dict[str, tuple[str, ...]]:
        """From each listed spelling, folded unless the slot is exact, to what it may mean."""
        key = str if self.exact else fold
        return (
            {key(other): values for other, values in self.shared_synonyms.items()}
            | {key(other): (value,) for other, value in self.synonyms.items()}
            | {key(value): (value,) for value in reversed(self._listed)}
        )

    @cached_property
    def _accented(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for spelling in () if self.exact else self._spellings:
            if not spelling.isascii():
                found.setdefault(unaccented(spelling), []).append(spelling)
        return found

    def _in_range(self, text: str) -> bool:
        if not self.numbers or len(text) > 20 or not text.removeprefix("-").isdecimal():
            return False
        return int(text) in self.numbers and str(int(text)) == text

    def _listed_meanings(self, text: str) -> tuple[str, ...]:
        if text in self._listed:
            return (text,)
        key = text if self.exact else fold(text)
        if found := self._spellings.get(key):
            return found
        near = self._accented.get(unaccented(key), ()) if self._accented else ()
        meant = {self._spellings[full] for full in near if lacks_only_accents(key, full)}
        return meant.pop() if len(meant) == 1 else ()

    @cached_property
    def is_exact(self) -> bool:
        """Whether letter case tells its values apart: it is `exact`, or lists both `m` and `M`."""
        return self.exact or len(set(map(fold, self.values))) < len(self.values)

    def listed_value(self, text: str) -> str | None:
        """The one listed value that a text spells, or of which it is a synonym."""
        meanings = self._listed_meanings(text)
        return meanings[0] if len(meanings) == 1 else None

    def bounds(self, today: date | None = None) -> tuple[Point | None, Point | None]:
        """The least and the greatest value, where there is one. The bound `today` needs a date."""
        if self.numbers:
            low, high = sorted((self.numbers[0], self.numbers[-1]))
            return Decimal(low), Decimal(high)

        def point(bound: str | None) -> Point | None:
            value = today if bound == TODAY else typed_values.parse(bound or "")
            return None if isinstance(value, Interval) else value

        return point(self.min), point(self.max)

    def _misfit(self, value: Value, today: date | None) -> str | None:
        if isinstance(value, Interval) and not self.intervals:
            return "is an interval, where one value is needed"
        before, past = ("below", "above") if self.value_type == "number" else ("before", "after")
        if isinstance(value, Duration):
            before, past = "shorter than", "longer than"
        low, high = self.bounds(today)
        if low is not None and typed_values.compare(value, "<", low):
            return f"is {before} {typed_values.spell(low)}"
        if high is not None and typed_values.compare(value, ">", high):
            return f"is {past} {typed_values.spell(high)}"
        if self.numbers:
            ends = typed_values.start(value), typed_values.end(value)
            if any(isinstance(end, Decimal) and end != int(end) for end in ends):
                return "is not a whole number"
            if isinstance(value, Decimal) and int(value) not in self.numbers:
                return "is not one of its numbers"
        return None

    def typed_spelling(self, text: str) -> str | InvalidValue:
        """A text as the slot's type spells it, whatever the bounds, or why it has none."""
        if self.value_type is None:
            return _UNLISTED
        return _read(self.value_type, text, self.shape, self.region)

    def _unlisted(self, text: str, today: date | None) -> str | InvalidValue:
        if self._in_range(text):
            return text
        spelled = self.typed_spelling(text)
        if isinstance(spelled, str) and self.ordered:
            value = typed_values.parse(spelled)
            if value is not None and (misfit := self._misfit(value, today)):
                spelled = InvalidValue(misfit)
        return text if self.open and text.strip() and not isinstance(spelled, str) else spelled

    def meanings(self, text: str, today: date | None = None) -> tuple[str, ...]:
        """Every value that a text may mean: none, one, or those that share it as a synonym."""
        if listed := self._listed_meanings(text):
            return listed
        value = self._unlisted(text, today)
        return (value,) if isinstance(value, str) else ()

    def resolve(self, text: str, today: date | None = None) -> str | None:
        """The slot's own spelling of a value.

        Args:
            text: A listed value or synonym, or any unambiguous way to write a typed value.
            today: What the bound `today` stands for. Without it, that bound does not bind.

        Returns:
            The spelling, or `None` if the text is no value of the slot, or may mean several.
        """
        if text in self._listed:
            return text
        meanings = self.meanings(text, today)
        return meanings[0] if len(meanings) == 1 else None

    def why_invalid(self, text: str, today: date | None = None) -> str | None:
        """Why `resolve` gives nothing, in words that follow the value: `is before 08:00`."""
        meanings = self.meanings(text, today)
        if not meanings:
            return str(self._unlisted(text, today))
        return f"may mean {' or '.join(meanings)}" if len(meanings) > 1 else None

    def piece(self, text: str) -> str | None:
        """The spelling of a text that starts a code or phone number, if it is still too short."""
        problem = None if self._listed_meanings(text) else self.typed_spelling(text)
        return problem.piece if isinstance(problem, TooShort) else None

    def dictated(self, value: str) -> str:
        """A value's characters as its owner would give them: a phone's without its own country."""
        is_phone = self.type == "phone" and value.startswith("+")
        return typed_spellings.national_digits(value, self.region) if is_phone else value

    def lists(self, value: str) -> bool:
        """Whether `listed` gives this very value."""
        return value in self._listed or self._in_range(value)

    def listed(self) -> Iterator[str]:
        """Every value that is listed or in the range, `dontcare` included."""
        yield from self._listed
        yield from map(str, self.numbers or ())

    @property
    def size(self) -> int:
        """How many values `listed` gives."""
        return len(self._listed) + len(self.numbers or ())


def _settle(slot: Slot, key: str, value: object) -> None:
    """Gives a field its final form, while the frozen slot is being made."""
    object.__setattr__(slot, key, value)


def _check_keys(slot: Slot) -> None:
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

        _settle(slot, "region", str(slot.region).upper())
        if slot.region not in phonenumbers.SUPPORTED_REGIONS:
            hint = "write a country's two-letter ISO code, such as US, GB or DE"
            raise bad_setting("region", f"{what} has the unknown region '{slot.region}'", hint)


def _settle_bounds(slot: Slot) -> None:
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
            read = POINT_PARSERS[str(slot.type)]
            _settle(slot, key, TODAY if is_today else typed_values.spell(read(fold(bound))))
        except InvalidValue as problem:
            hint = f"write one {slot.type}{', or today' * (slot.type == 'date')}"
            raise bad_setting(key, f"{what}, '{bound:.60}', {problem}", hint) from None
    low, high = slot.bounds()
    if low is not None and high is not None and typed_values.compare(low, ">", high):
        message = f"the max of '{slot.name}', {slot.max}, is less than its min, {slot.min}"
        raise bad_setting("max", message, "swap them, or remove one")


def _settle_default(slot: Slot) -> None:
    """Spells the default, which must be a value of the slot."""
    # A slot that takes nothing yet is made again when a table gives it values.
    if slot.default is None or not (slot.values or slot.value_type or slot.open):
        return
    if reason := slot.why_invalid(slot.default):
        hint = did_you_mean(slot.default, slot.values) or "give a value that the slot takes"
        message = f"the default of '{slot.name}', '{slot.default:.60}', {reason}"
        raise bad_setting("default", message, hint)
    _settle(slot, "default", slot.resolve(slot.default))


def _settle_expiry(slot: Slot) -> None:
    """Makes `expires` a number of turns, or a duration in its one spelling."""
    if slot.expires is None:
        return None
    text = fold(str(slot.expires))
    if text.isdecimal() and len(text) < 10:
        return _settle(slot, "expires", int(text))
    with suppress(InvalidValue):
        if typed_values.magnitude(length := POINT_PARSERS["duration"](text)):
            return _settle(slot, "expires", typed_values.spell(length))
    hint = "write a number of turns, such as 3, or a duration, such as PT10M"
    raise bad_setting("expires", f"'{slot.name}' cannot expire after '{text:.60}'", hint)
