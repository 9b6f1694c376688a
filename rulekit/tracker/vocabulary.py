"""The slot names that mean something to a tracker, so that a misspelt one can be pointed out."""

from collections.abc import Iterable, Iterator

from rulekit.diagnostics import did_you_mean
from rulekit.language import syntax
from rulekit.language.program import Program
from rulekit.model.act import in_order
from rulekit.model.belief import Layout
from rulekit.model.ontology import Ontology, fold
from rulekit.model.state import Notice
from rulekit.model.turn import Turn


class Vocabulary:
    """Slots, the kinds that facts give them, and the names that rules write in acts."""

    def __init__(self, program: Program, ontology: Ontology, layouts: Iterable[Layout]) -> None:
        self._slots = {*ontology.slots, *ontology.requestable}
        self._slots.update(slot for layout in layouts for slot in layout.slots)
        names = {*self._slots, *ontology.slot_aliases}
        names.update(text for rows in ontology.facts.values() for row in rows for text in row)
        for part in (*program.facts, *program.defines.values(), *program.switches.values()):
            names.update(node.text for node in part.walk() if isinstance(node, syntax.Text))
        self._known = set(map(fold, names))

    def doubt(self, slot: str) -> tuple[str, str | None] | None:
        """A message and a hint, if the name means nothing to the tracker."""
        if fold(slot) in self._known:
            return None
        message = f"neither the ontology nor the rules know the slot '{slot}'"
        return message, did_you_mean(slot, self._slots)

    def notices(self, turn: Turn) -> Iterator[Notice]:
        """One for each such name that the user gave a value."""
        acts = in_order({act for guess in turn.user for act in guess.acts})
        for slot in dict.fromkeys(s for act in acts for s, value in act.arguments if value):
            if doubt := self.doubt(slot):
                yield Notice("unknown-slot", "; ".join(filter(None, doubt)))
