"""Finds the stretches of a text that name a value, slot, domain, task, number or the like."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import takewhile
from typing import Final, NamedTuple

from rulekit import limits
from rulekit.model.ontology import Ontology, Slot
from rulekit.reading.lexicon import EXACT, INFLECTED, MISSPELT, Found, WordForms, read_tokens
from rulekit.reading.names import Named, ontology_lexicon
from rulekit.reading.tokens import Token
from rulekit.reading.typed.finder import TypedFinder
from rulekit.reading.typed.mention import TypedMention
from rulekit.reading.typed.narrowing import is_named, narrow

_SLOT_FREE: Final = {
    "number": "number",
    "ordinal": "ordinal",
    "duration": "duration",
    "code": "characters",
}
"""The kind of mention that a type gives, whatever the slots."""
_QUOTED: Final = re.compile(r'["“„«][^"“”»]{1,500}["“”»]')
_LEAST_CLEAR: Final = 0.35
"""A typed value that scores less than this with no cue needs one."""
_MOST_VALUES_TO_TYPE: Final = 200
"""In a list no longer than this, "7 pm" finds the listed `19:00`, and "two" the listed `2`."""


class Mention(NamedTuple):
    """One meaning of some tokens. Where they start is the key under which it is kept."""

    end: int
    text: str
    """What the variable is bound to."""
    slot: str = ""
    """The slot of a value."""
    form: str = ""
    """For a value: `listed`, `open` or its type."""
    score: float = 1.0
    """Where a cue says what to expect."""
    clear_score: float = 1.0
    """Where none does. At 0, it needs a cue."""
    distance: int = EXACT
    implied: tuple[tuple[str, str], ...] = ()
    """Other slots and values that the same words give, as "in an hour" gives a date too."""


Mentions = Mapping[str, Mapping[int, Sequence[Mention]]]
"""By kind, and by the index of their first token."""


def _nearest(mentions: list[Mention]) -> list[Mention]:
    """What each stretch names most exactly. An ending or a synonym leaves no doubt of a name."""
    least = {m.end: m.distance for m in sorted(mentions, key=lambda m: -m.distance)}
    nearest = (m for m in mentions if m.distance == least[m.end])
    return [m._replace(distance=EXACT) if m.distance == INFLECTED else m for m in nearest]


def _less_known_names(
    values: list[Mention], slots: Sequence[Mention], has_no_capitals: bool
) -> list[Mention]:
    """The values without those that look like no person's name, though `names` may give them.

    Those are listed values, slots, and lower-case words from a user who otherwise types capitals.
    """
    known = {mention.end for mention in values if mention.form == "listed" and mention.clear_score}
    known.update(mention.end for mention in slots if not mention.distance)
    return [
        mention
        for mention in values
        if mention.form != "name"
        or (mention.end not in known and (has_no_capitals or not mention.text.islower()))
    ]


def _uncued(typed: TypedMention) -> float:
    return typed.score if typed.score >= _LEAST_CLEAR else 0.0


def _needs_no_slot(typed: TypedMention) -> bool:
    """False for "my wife and I" as a number, and for a plain word as a code."""
    return not typed.counts and (typed.cued_score > 0.5 or len(typed.values[0][0]) == 1)


class MentionFinder:
    """Finds the mentions of one ontology in one language."""

    def __init__(
        self,
        ontology: Ontology,
        forms: WordForms,
        synonyms: Sequence[Sequence[str]],
        typed: TypedFinder | None,
    ) -> None:
        self._ontology, self._forms, self._typed = ontology, forms, typed
        self._lexicon = ontology_lexicon(ontology, forms, synonyms)
        self._typed_slots: dict[str, list[Slot]] = defaultdict(list)
        self._listed: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
        """From a type and a value of it to the slots and listed values that spell it."""
        for slot in ontology.slots.values():
            if slot.value_type:
                self._typed_slots[slot.value_type].append(slot)
            elif len(slot.values) <= _MOST_VALUES_TO_TYPE:
                self._type_listed_values(slot)
        self._types = {"number", "ordinal", "duration", *self._typed_slots}
        self._types.update(type for type, _ in self._listed)
        if "phone" in self._types:
            self._types.add("code")

    def _type_listed_values(self, slot: Slot) -> None:
        for value in slot.values if self._typed else ():
            tokens = read_tokens(value)
            whole = [
                found
                for found in self._typed_mentions(tokens, None, {"number", "time", "duration"})
                if (found.start, found.end) == (0, len(tokens))
            ]
            if whole:
                best = max(whole, key=lambda found: (found.type == "number", found.score))
                exact = value in dict(best.values)
                for spelling in [value] if exact else dict(best.values):
                    self._listed[best.type, spelling].append((slot.name, value))

    def _typed_mentions(
        self, tokens: list[Token], now: datetime | None, types: set[str]
    ) -> list[TypedMention]:
        return self._typed.mentions(tokens, now, types) if self._typed else []

    def find(self, text: str, tokens: list[Token], now: datetime | None) -> Mentions:
        """All mentions but open values and those of `names`. They may overlap."""
        found: dict[str, dict[int, list[Mention]]] = defaultdict(lambda: defaultdict(list))
        numerals = defaultdict(list)
        all_typed = self._typed_mentions(tokens, now, self._types)
        plain_numbers = {one.start for one in all_typed if one.type == "number" and not one.counts}
        for typed in all_typed:
            if (kind := _SLOT_FREE.get(typed.type)) and _needs_no_slot(typed):
                found[kind][typed.start] += [
                    Mention(typed.end, value, score=share)
                    for value, share in typed.values
                    if "/" not in value
                ]
            if typed.type == "number" and tokens[typed.start].kind == "word" and not typed.counts:
                numerals[typed.start].append((typed.end, typed.values[0][0]))
            if values := [*self._typed_values(typed, now), *self._listed_values(typed)]:
                found["value"][typed.start] += values
            elif typed.counts and plain_numbers.isdisjoint(range(typed.start, typed.end)):
                # "Just me" answers a question about any count.
                answer = typed._replace(counts=frozenset(), score=0)
                found["value"][typed.start] += self._typed_values(answer, now)
        for start, name in self._lexicon.find(tokens, numerals):
            written = text[tokens[start].start : tokens[name.end - 1].end]
            for kind, mention in self._named(name, written):
                found[kind][start].append(mention)
        if "name" in self._typed_slots:
            for at, values in found["value"].items():
                values[:] = _less_known_names(values, found["slot"].get(at, ()), text.islower())
        for kind in found.keys() & {"slot", "domain", "task"}:
            found[kind] = {start: _nearest(mentions) for start, mentions in found[kind].items()}
        return found

    def _typed_values(self, typed: TypedMention, now: datetime | None) -> Iterator[Mention]:
        slots = self._typed_slots.get(typed.type, ())
        fits = [(slot, fitting) for slot in slots if (fitting := narrow(typed, slot, now))]
        # With no cue, "yesterday" is not for a slot that looks ahead, if another slot takes it.
        takers = []
        if typed.type == "date" and len(fits) > 1 and now:
            takers = [s.name for s, fitting in fits if s.resolve(fitting.values[0][0], now.date())]
        for slot, fitting in fits:
            implied = self._implied(fitting, slot, now)
            uncued = 0.0 if takers and slot.name not in takers else _uncued(fitting)
            for value, share in fitting.values:
                scores = share * fitting.cued_score, share * uncued
                yield Mention(fitting.end, value, slot.name, typed.type, *scores, EXACT, implied)

    def _implied(
        self, typed: TypedMention, beside: Slot, now: datetime | None
    ) -> tuple[tuple[str, str], ...]:
        """The implied value, if just one slot of the same domain takes it."""
        if typed.implied is None:
            return ()
        takers = [
            (slot.name, fitting.values[0][0])
            for slot in self._typed_slots.get(typed.implied.type, ())
            if slot.domain == beside.domain and (fitting := narrow(typed.implied, slot, now))
        ]
        return tuple(takers) if len(takers) == 1 else ()

    def _listed_values(self, typed: TypedMention) -> Iterator[Mention]:
        """Of what a typed mention may mean, the values that a slot lists."""
        shares: dict[str, dict[str, float]] = defaultdict(dict)
        for reading in (typed, *typed.fallbacks) if self._listed else ():
            for spelling, share in reading.values:
                for slot, value in self._listed.get((typed.type, spelling), ()):
                    if not typed.counts or is_named(self._ontology.slots[slot], typed.counts):
                        shares[slot][value] = shares[slot].get(value, 0.0) + share
        for slot, values in shares.items():
            for value, share in values.items():
                share /= sum(values.values())
                scores = share * typed.cued_score, share * _uncued(typed)
                yield Mention(typed.end, value, slot, typed.type, *scores)

    def _named(self, name: Found[Named], written: str) -> Iterator[tuple[str, Mention]]:
        meanings = name.meanings
        if len(meanings) > 1:  # Spellings such as `m2` and `m²` have one key.
            slots = self._ontology.slots
            spelled = {m.slot: slots[m.slot].listed_value(written) for m in meanings if m.slot}
            meanings = [m for m in meanings if spelled.get(m.slot) in (None, m.text)]
        # "US" and "IN" are no small words where they are written as listed.
        capitals = written.isupper() and len(written) > 1
        for meaning in meanings:
            if name.distance and meaning.distance == MISSPELT and meaning.kind == "task":
                continue  # "Checked" is two guesses away from `check_status`.
            clear = meaning.clear or (capitals and written == meaning.text)
            distance = max(name.distance, meaning.distance)
            form = "listed" if meaning.slot else ""
            yield (
                meaning.kind,
                Mention(name.end, meaning.text, meaning.slot, form, 1.0, clear, distance),
            )

    def names(self, tokens: list[Token], start: int, now: datetime | None) -> list[Mention]:
        """A person's name that may start at a token, as a value of each slot of that type.

        Its first word is one too, so that a phrase can part a first name from a surname.
        """
        if not (self._typed and "name" in self._typed_slots):
            return []
        found = self._typed.name_at(tokens, start)
        if not found:
            return []
        names = [found]
        end = next((at for at in range(start + 1, found.end) if tokens[at].gap == " "), start)
        first = "".join(token.gap + token.written for token in tokens[start:end]).strip()
        if found.values[0][0].startswith(f"{first} "):
            names.append(found._replace(end=end, values=((first, 1),)))
        return [mention for name in names for mention in self._typed_values(name, now)]

    def open_ends(
        self, text: str, tokens: Sequence[Token], start: int, found: Mentions
    ) -> Iterator[tuple[int, int, bool]]:
        """Where an open value may end, how many words it then explains, and if it breaks off."""
        last = min(start + limits.OPEN_VALUE_WORDS, len(tokens))
        if start < last and (quoted := _QUOTED.match(text, max(tokens[start].start - 1, 0))):
            inside = [token for token in tokens[start:last] if token.end < quoted.end()]
            yield from [(start + len(inside), len(inside), False)] if inside else []
            return
        small, telling, trailing = self._forms.small, 0, 0
        for end in range(start + 1, last + 1):
            if tokens[end - 1].ends_clause:
                return
            trailing = trailing + 1 if tokens[end - 1].text in small else 0
            telling += not trailing
            if telling and (end == len(tokens) or tokens[end].ends_clause):
                yield end, telling + trailing, False
            elif not trailing:
                # It may stop before "in the north" or "tomorrow", less readily before "tulips".
                following = tokens[end].text
                is_joint = following in small and following not in self._forms.articles
                values = found.get("value", {}).get(end, ())
                is_typed = any(value.clear_score and value.form != "listed" for value in values)
                yield end, telling, not (is_joint or is_typed)

    def proper_ends(self, tokens: Sequence[Token], start: int) -> Iterator[tuple[int, int, bool]]:
        """As `open_ends`, for a whole run of capitalised words that are not all everyday ones."""

        def is_proper(token: Token) -> bool:
            return token.written[0].isupper() and token.text not in self._forms.small

        run = list(takewhile(is_proper, tokens[start : start + limits.OPEN_VALUE_WORDS]))
        is_whole = start == 0 or not is_proper(tokens[start - 1])
        if is_whole and not all(self._forms.is_common(token.text) for token in run):
            yield start + len(run), len(run), False
