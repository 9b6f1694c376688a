"""Lists every way to name the values, slots, domains and tasks of an ontology."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from rulekit.model.names import slot_names, spaced
from rulekit.model.ontology import DONTCARE, Ontology, Slot
from rulekit.reading.lexicon import (
    EXACT,
    INFLECTED,
    MISSPELT,
    Breaks,
    Lexicon,
    WordForms,
    name_words,
)

_FEW_VALUES: Final = 20
"""In a slot with no more values than this, one word of a longer value may stand for it: a rare last
word by itself, and any other with a cue. In a larger slot, only a rare word with a cue does."""
_MOST_WITH_INITIALS: Final = 200
"""In a slot with no more values than this, "LA" with a cue stands for "Los Angeles"."""
_MOST_SHARERS: Final = 3
"""A word that is part of more values than this stands for none of them."""
_LONGEST_BARE_NUMBER: Final = 3
_PUNCTUATION: Final = re.compile(r"[.,;:!?()–—]| - ")


class Named(NamedTuple):
    """What a name means."""

    kind: str
    """`value`, `slot`, `domain` or `task`."""
    text: str
    """What a variable is bound to."""
    slot: str = ""
    """The slot of a value."""
    distance: int = EXACT
    """More than `EXACT` for a name that the ontology does not give, such as a shortened one."""
    clear: bool = True
    """Whether the name means this even with no cue beside it."""


def ontology_lexicon(
    ontology: Ontology, forms: WordForms, synonyms: Iterable[Sequence[str]]
) -> Lexicon[Named]:
    """Indexes an ontology's names.

    Args:
        ontology: It gives the names.
        forms: The language's small and common words, endings and sounds.
        synonyms: Groups of texts that mean the same in the language.

    Returns:
        A lexicon of the names, their shortened forms and their synonyms.
    """
    lexicon = Lexicon[Named](forms)
    names = {s: slot_names(ontology, s) for s in (*ontology.slots, *ontology.requestable)}
    domains = {d: [spaced(d), *ontology.called.get(d, ())] for d in ontology.domains}
    tasks = {name: [spaced(name), *task.called] for name, task in ontology.tasks.items()}
    for kind, named in ("slot", names), ("domain", domains), ("task", tasks):
        for thing, called in named.items():
            for name in called:
                lexicon.add(name_words(name), Named(kind, thing), _breaks(name, kind))
            for part in _parts(name_words(called[0]), kind, forms):
                lexicon.add(
                    part, Named(kind, thing, distance=MISSPELT if kind == "task" else INFLECTED)
                )
    for slot in ontology.slots.values():
        called = [*names[slot.name], *domains.get(slot.domain or "", ())]
        _add_values(lexicon, slot, forms, {word for name in called for word in name_words(name)})

    groups = [[name_words(text) for text in group] for group in synonyms]
    # Collected before any is entered, so that lists do not chain.
    meant = [
        {
            m: None
            for words in group
            for m in lexicon.meanings("".join(words))
            if m.clear or m.distance < MISSPELT
        }
        for group in groups
    ]
    for group, meanings in zip(groups, meant, strict=True):
        for words in group:
            # One letter is a value only where the ontology says so.
            clear = _is_clear(words, forms) and len("".join(words)) > 1
            for meaning in meanings:
                lexicon.add(
                    words, meaning._replace(distance=max(meaning.distance, INFLECTED), clear=clear)
                )
    return lexicon


def _breaks(name: str, kind: str = "value") -> Breaks:
    return "small words" if kind == "task" else "marks" if _PUNCTUATION.search(name) else None


def _parts(words: list[str], kind: str, forms: WordForms) -> list[list[str]]:
    """What stands for a name of several words: `guests` for the slot `number_of_guests`, `check
    in` for `check_in_date`, and `cancel` or `order` for the task `cancel_order`."""
    if kind == "task":
        parts = [words[:1], words[-1:]]
    else:
        parts = [words[at : at + size] for size in (1, 2) for at in range(len(words) - size + 1)]
    return [p for p in parts if len(p) < len(words) and p[0] not in forms.small and p[0].isalpha()]


def _is_clear(words: Sequence[str], forms: WordForms) -> bool:
    bare_number = len(words) == 1 and words[0].isdecimal() and len(words[0]) <= _LONGEST_BARE_NUMBER
    return not bare_number and not forms.small.issuperset(words)


def _spellings(slot: Slot) -> Iterator[tuple[str, str]]:
    """Each listed spelling, with what it is bound as."""
    yield from ((value, value) for value in slot.values if value != DONTCARE)
    yield from slot.synonyms.items()
    yield from ((synonym, synonym) for synonym in slot.shared_synonyms)


def _add_values(lexicon: Lexicon[Named], slot: Slot, forms: WordForms, labels: set[str]) -> None:
    """`labels` are the words that name the slot or its domain, as "milk" does in "oat milk"."""
    parts: dict[str, dict[str, bool]] = defaultdict(dict)
    """For each word, the values that have it, and whether they end with it."""
    initials: dict[str, list[str]] = defaultdict(list)
    qualifiers = forms.small - forms.articles
    for spelling, value in _spellings(slot):
        words = name_words(spelling)
        breaks = _breaks(spelling)
        is_compound = len(words) > 1 and " " not in spelling  # Such as "one-off".
        named = Named("value", value, slot.name, EXACT, is_compound or _is_clear(words, forms))
        # A particle may stand apart from its verb: "drop it off".
        has_particle = len(words) == 2 and words[1] in forms.small and words[0] not in forms.small
        lexicon.add(words, named, breaks or ("small words" if has_particle else None))
        if len(words) < 2:
            continue
        if len(slot.values) <= _FEW_VALUES and spelling.islower():
            for clause in _as_clauses(words, forms):
                lexicon.add(clause, named._replace(distance=INFLECTED))
        # No word of "no sugar" means that value.
        has_parts = value == spelling and words[0] not in qualifiers
        for distance, droppable in ((EXACT, forms.articles), (INFLECTED, labels)):
            short = _stripped(words, droppable, both_ends=distance == INFLECTED)
            if short and short != words:
                words = short
                ordinary = all(map(forms.is_common, words)) and (len(words) == 1 or distance)
                clear = not ordinary and _is_clear(words, forms) and len("".join(words)) > 2
                lexicon.add(words, named._replace(distance=distance, clear=clear), breaks)
        if len(words) > 1 and has_parts:
            for word in words:
                parts[word][value] = word == words[-1]
            if len(slot.values) <= _MOST_WITH_INITIALS and spelling.istitle():
                initials["".join(word[0] for word in words)].append(value)
    for letters, named_so in initials.items():
        if len(named_so) == 1 and letters.isalpha() and letters not in forms.small:
            lexicon.add_part(letters, Named("value", named_so[0], slot.name, MISSPELT, clear=False))
    for word, values in parts.items():
        telling = (
            word.isalpha() and len(word) > 2 and word not in labels and word not in forms.small
        )
        if telling and len(values) <= _MOST_SHARERS:
            few, rare = len(slot.values) <= _FEW_VALUES, not forms.is_common(word)
            for value, is_last in values.items() if few or rare else ():
                clear = few and rare and is_last
                lexicon.add_part(word, Named("value", value, slot.name, MISSPELT, clear))


def _as_clauses(words: list[str], forms: WordForms) -> Iterator[list[str]]:
    """Two words as a verb and its object: "changed my mind", or "change the oil" for oil change."""
    if len(words) == 2 and forms.small.isdisjoint(words):
        for article in sorted(forms.articles):
            yield [words[0], article, words[1]]
            yield [words[1], article, words[0]]


def _stripped(words: list[str], droppable: set[str] | frozenset[str], both_ends: bool) -> list[str]:
    start, end = 0, len(words)
    while start < end and words[start] in droppable:
        start += 1
    while both_ends and start < end and words[end - 1] in droppable:
        end -= 1
    return words[start:end]
