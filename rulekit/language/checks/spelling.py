"""Warns of text that is compared as typed, and that the ontology spells another way."""

from rulekit.language import resolved
from rulekit.language.findings import Findings
from rulekit.language.program import Program
from rulekit.language.resolved import inside
from rulekit.model.act import spell
from rulekit.model.ontology import Ontology
from rulekit.model.sameness import same


def check(program: Program, ontology: Ontology, findings: Findings) -> None:
    """Look at the main file's comparisons, facts and calls, whose text is mapped to no spelling."""
    own = filter(program.in_main_file, (*program.matchers, *program.facts))
    takers = resolved.Compare | resolved.DefineCall | resolved.FactLookup | resolved.Fact
    words = (word for node in inside(own) if isinstance(node, takers) for word in node.children())
    for word in (word for word in words if isinstance(word, resolved.Text)):
        slots = ontology.slots.values()
        meanings = {ontology.slot_name(word.text), *(slot.resolve(word.text) for slot in slots)}
        others = [meaning for meaning in meanings if meaning]
        # A slot that takes any text, or one that happens to read this as a code, proves nothing.
        known = [m for m in others if m == ontology.slot_name(m) or any(s.lists(m) for s in slots)]
        if known and not any(same(meaning, word.text) for meaning in known):
            message = f"'{word.text}' is compared as typed, and a turn will have '{min(known)}'"
            meant = spell(min(known))
            findings.warning("other-spelling", message, word.place, f"write {meant}", meant)
