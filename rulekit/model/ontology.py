"""What a user can want: slots, their values, and the other spellings of both."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import attrs

from rulekit.diagnostics import error
from rulekit.model.frozen import EMPTY, freeze

DONTCARE = "dontcare"
LISTS = ("informable", "requestable", "domains")


def fold(text: str) -> str:
    """The form in which two spellings are compared: no case, composed marks, single spaces."""
    return " ".join(unicodedata.normalize("NFC", text.casefold()).split())


def _texts(given: Iterable[str]) -> tuple[str, ...]:
    texts = tuple(dict.fromkeys(given))
    if wrong := given if isinstance(given, str) else [t for t in texts if not isinstance(t, str)]:
        raise error("bad-ontology", f"expected a list of texts, but found {wrong!r:.60}")
    return texts


@attrs.frozen
class Slot:
    """Something that the user may give a value."""

    name: str
    """In full: `hotel.area`."""
    values: tuple[str, ...] = attrs.field(default=(), converter=_texts)
    synonyms: Mapping[str, str] = attrs.field(default=EMPTY, converter=freeze, kw_only=True)
    """From another spelling to the value."""
    numbers: range | None = attrs.field(default=None, kw_only=True)
    """Whole numbers that are values too."""
    open: bool = attrs.field(default=False, kw_only=True)
    """It takes any value."""
    many: bool = attrs.field(default=False, kw_only=True)
    """It holds a set of values."""
    domain: str | None = attrs.field(default=None, kw_only=True)
    description: str = attrs.field(default="", kw_only=True)
    dontcare: bool = attrs.field(default=True, kw_only=True)
    """False only for the slot of an `as one of` or `as any of` track."""

    @cached_property
    def _listed(self) -> dict[str, None]:
        listed = dict.fromkeys((*self.values, DONTCARE) if self.dontcare else self.values)
        return {value: None for value in listed if self._number(value) != value}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        folded = {fold(value): value for value in reversed(self._listed)}
        synonyms = {fold(other): value for other, value in self.synonyms.items()}
        return synonyms | folded

    def _number(self, text: str) -> str | None:
        if self.numbers is None or len(text) > 20 or not text.removeprefix("-").isdecimal():
            return None
        return str(int(text)) if int(text) in self.numbers else None

    def resolve(self, text: str) -> str | None:
        """The slot's own spelling of a value, or `None` if it has no such value."""
        if text in self._listed:
            return text
        folded = fold(text)
        known = self._spellings.get(folded) or self._number(folded)
        return known or (text if self.open and folded else None)

    def lists(self, value: str) -> bool:
        """Whether `listed` gives this very value."""
        return value in self._listed or self._number(value) == value

    def listed(self) -> Iterator[str]:
        """Every value that can be named, `dontcare` included."""
        yield from self._listed
        yield from map(str, self.numbers or ())

    @property
    def size(self) -> int:
        """How many values `listed` gives."""
        return len(self._listed) + len(self.numbers or ())


def _by_name(slots: Mapping[str, Slot] | Iterable[Slot]) -> Mapping[str, Slot]:
    given = list(slots.values() if isinstance(slots, Mapping) else slots)
    for slot in given:
        if not isinstance(slot, Slot):
            hint = 'write Ontology([Slot("size", ["small", "large"])])'
            raise error("bad-ontology", f"an ontology holds Slots, not {slot!r:.60}", hint=hint)
    return freeze((slot.name, slot) for slot in given)


@attrs.frozen
class Ontology:
    """The slots of one application, and constant facts about them."""

    slots: Mapping[str, Slot] = attrs.field(converter=_by_name)
    """The informable slots."""
    requestable: tuple[str, ...] = attrs.field(default=(), converter=_texts, kw_only=True)
    facts: Mapping[str, tuple[tuple[str, ...], ...]] = attrs.field(
        default=EMPTY, converter=freeze, kw_only=True
    )
    """The rows of each relation."""
    slot_aliases: Mapping[str, str] = attrs.field(default=EMPTY, converter=freeze, kw_only=True)
    """From another name to that of an informable or requestable slot."""
    act_aliases: Mapping[str, str] = attrs.field(default=EMPTY, converter=freeze, kw_only=True)
    """From another name to the one that rules use."""

    @cached_property
    def domains(self) -> tuple[str, ...]:
        """The domains that have a slot."""
        return _texts(slot.domain for slot in self.slots.values() if slot.domain)

    @cached_property
    def _slot_names(self) -> dict[str, str]:
        names = {fold(name): name for name in (*self.requestable, *self.slots)}
        return {fold(alias): name for alias, name in self.slot_aliases.items()} | names

    @cached_property
    def _act_names(self) -> dict[str, str]:
        return {fold(alias): fold(name) for alias, name in self.act_aliases.items()}

    def named_list(self, name: str) -> tuple[str, ...]:
        """One of `LISTS`."""
        lists = (tuple(self.slots), self.requestable, self.domains)
        return lists[LISTS.index(name)]

    def slot_name(self, text: str) -> str | None:
        """The ontology's spelling of an informable or requestable slot, if it has the slot."""
        return text if text in self.slots else self._slot_names.get(fold(text))

    def act_name(self, text: str) -> str:
        """The name by which rules know an act: lower case, with aliases resolved."""
        folded = fold(text)
        return self._act_names.get(folded, folded)
