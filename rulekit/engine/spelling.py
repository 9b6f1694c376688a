"""Maps names and values to the ontology's spelling, and words to a form that can be searched."""

import unicodedata
from collections.abc import Iterable, Mapping

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.engine.memo import Memo
from rulekit.language import resolved
from rulekit.model.act import Act, Argument
from rulekit.model.ontology import DONTCARE, Ontology, Slot, fold
from rulekit.model.sameness import same


class Spelling:
    """One ontology's spellings. What it does not know stays as typed."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.act = Memo(self._act)
        self.acts = Memo(self._acts)
        self.exact_slots = frozenset(name for name, slot in ontology.slots.items() if slot.is_exact)
        self.free_slots = frozenset(
            name for name, s in ontology.slots.items() if s.free_text and not s.is_exact
        )
        """Those in which one value may come in several spellings."""

    def slot(self, text: str) -> str:
        """A slot's name."""
        return self.ontology.slot_name(text) or text

    def slot_term(self, term: resolved.Term) -> resolved.Term:
        """A term that stands for a slot, with a literal in the ontology's spelling."""
        return resolved.Text(self.slot(term.text)) if isinstance(term, resolved.Text) else term

    def slot_among(self, slots: Mapping[str, Slot], text: str, aliases: bool = True) -> Slot | None:
        """The slot that a name means among a track's, whose own names come before aliases."""
        if found := slots.get(text):
            return found
        if name := self.ontology.slot_name(text):
            return slots.get(name) if aliases or same(name, text) else None
        own = (slot for name, slot in slots.items() if name not in self.ontology.slots)
        return next((slot for slot in own if same(slot.name, text)), None)

    def value(self, slot: str, text: str) -> str:
        """A value of a slot, which need not be the ontology's."""
        if known := self.ontology.slots.get(slot):
            return known.resolve(text) or text
        return DONTCARE if fold(text) == DONTCARE else text

    def arguments(self, given: Iterable[Argument]) -> tuple[Argument, ...]:
        """An act's arguments, in their order. A shared synonym gives all its values."""
        spelled: list[Argument] = []
        for name, text in given:
            slot = self.ontology.slots.get(name := self.slot(name))
            if text and slot and slot.shared_synonyms and (meanings := slot.meanings(text)):
                spelled += [(name, value) for value in meanings]
            else:
                spelled.append((name, text and self.value(name, text)))
        return tuple(spelled)

    def _act(self, act: Act) -> Act:
        if not isinstance(act, Act) or not isinstance(act.name, str):
            raise error("bad-turn", f"{act!r} is not an Act")
        if len(act.arguments) > limits.ACTS:
            raise error("limit", f"an act has more than {limits.ACTS} arguments")
        for text in (act.name, *(text for argument in act.arguments for text in argument)):
            check_length(text or "", "a name or value")
        name = self.ontology.act_name(act.name)
        arguments = self.arguments(act.arguments)
        return act if (name, arguments) == (act.name, act.arguments) else Act(name, arguments)

    def _acts(self, acts: frozenset[Act]) -> frozenset[Act]:
        if len(acts) > limits.ACTS:
            raise error("limit", f"a hypothesis or system turn has more than {limits.ACTS} acts")
        return frozenset([self.act[act] for act in acts])


def check_length(text: str, what: str) -> None:
    """Refuse a text that is past the limit."""
    if len(text) > limits.TEXT_CHARACTERS:
        message = f"{what} has {len(text):,} characters; the limit is {limits.TEXT_CHARACTERS:,}"
        raise error("limit", message)


def _spaced(code: int) -> str:
    character = chr(code)
    category = unicodedata.category(character)
    if character in "'’":
        return "'"
    # Scripts that write no spaces, and symbols, count each character as a word.
    if category[0] == "S" or (category == "Lo" and unicodedata.east_asian_width(character) == "W"):
        return character if "HANGUL" in unicodedata.name(character, "") else f" {character} "
    return character if category[0] in "LMN" else " "


_SPACED = Memo(_spaced)


def searchable(text: str) -> str:
    """The words alone, each between spaces, so that `in` finds whole words in any letter case."""
    words = (word.strip("'") for word in fold(text).translate(_SPACED).split())
    return f" {' '.join(filter(None, words))} "
