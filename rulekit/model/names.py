"""The words by which users may name a slot, a domain or a task."""

import re
from typing import Final

from rulekit.model.folding import fold
from rulekit.model.ontology import Ontology

_BETWEEN_WORDS: Final = re.compile(r"[\s_./-]+|(?<=[a-z])(?=[A-Z])")


def spaced(name: str) -> str:
    """A name as people say it: `party_size` and `partySize` are `party size`."""
    return fold(_BETWEEN_WORDS.sub(" ", name))


def own_name(ontology: Ontology, slot: str) -> str:
    """The name of an informable or requestable slot as people say it, without its domain."""
    words = spaced(slot)
    known = ontology.slots.get(slot)
    domains = filter(None, [known.domain]) if known else ontology.domains
    return min((words.removeprefix(f"{spaced(d)} ") for d in domains), key=len, default=words)


def slot_names(ontology: Ontology, slot: str) -> list[str]:
    """A slot's own name, then its aliases and what it is called."""
    aliases = [alias for alias, name in ontology.slot_aliases.items() if name == slot]
    called = ontology.slots[slot].called if slot in ontology.slots else ()
    return [own_name(ontology, slot), *map(spaced, aliases), *map(fold, called)]


def slots_named_like(ontology: Ontology, texts: list[str]) -> list[str]:
    """The informable and requestable slots that have a name with one of these texts in it."""
    wanted = [f" {spaced(text)} " for text in texts]
    return [
        slot
        for slot in dict.fromkeys((*ontology.slots, *ontology.requestable))
        if any(text in f" {name} " for name in slot_names(ontology, slot) for text in wanted)
    ]
