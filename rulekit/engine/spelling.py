"""Maps names and values to the ontology's spelling, and words to a form that can be searched."""

import unicodedata
from collections.abc import Mapping

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.engine.memo import Memo
from rulekit.model.act import Act, Argument
from rulekit.model.ontology import DONTCARE, Ontology, Slot, fold


class Spelling:
    """One ontology's spellings. What it does not know stays as typed."""

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.act = Memo(self._act)
        self.acts = Memo(self._acts)

    def slot(self, text: str) -> str:
        """A slot's name."""
        return self.ontology.slot_name(text) or text

    def slot_among(self, slots: Mapping[str, Slot], text: str) -> Slot | None:
        """The slot that a name means among a track's, whose own names come before aliases."""
        if found := slots.get(text):
            return found
        if name := self.ontology.slot_name(text):
            return slots.get(name)
        return next((slot for name, slot in slots.items() if fold(name) == fold(text)), None)

    def value(self, slot: str, text: str) -> str:
        """A value of a slot, which need not be the ontology's."""
        if known := self.ontology.slots.get(slot):
            return known.resolve(text) or text
        return DONTCARE if fold(text) == DONTCARE else text

    def _argument(self, slot: str, value: str | None) -> Argument:
        slot = self.slot(slot)
        return slot, value and self.value(slot, value)

    def _act(self, act: Act) -> Act:
        if not isinstance(act, Act) or not isinstance(act.name, str):
            raise error("bad-turn", f"{act!r} is not an Act")
        if len(act.arguments) > limits.ACTS:
            raise error("limit", f"an act has more than {limits.ACTS} arguments")
        for text in (act.name, *(text for argument in act.arguments for text in argument)):
            check_length(text or "", "a name or value")
        name = self.ontology.act_name(act.name)
        arguments = tuple(self._argument(*argument) for argument in act.arguments)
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
