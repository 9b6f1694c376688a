"""Warns of text that is compared as typed, and that the ontology spells another way."""

from rulekit.language import syntax
from rulekit.language.checks.expressions import is_number
from rulekit.language.checks.sites import inside, matchers
from rulekit.language.findings import Findings
from rulekit.language.program import Program
from rulekit.model.act import spell
from rulekit.model.ontology import Ontology


def check(program: Program, ontology: Ontology, findings: Findings) -> None:
    """Look at the main file's comparisons, facts and calls, whose text is mapped to no spelling."""
    own = [
        n for n in (*matchers(program), *program.facts) if n.place.file == program.sources[0].name
    ]
    for node in inside(own):
        if not isinstance(node, syntax.Compare | syntax.Holds | syntax.Fact):
            continue
        for word in node.children():
            if not isinstance(word, syntax.Text | syntax.Name) or is_number(word.text, program):
                continue
            values = (slot.resolve(word.text) for slot in ontology.slots.values())
            listed = any(slot.lists(word.text) for slot in ontology.slots.values())
            others = {ontology.slot_name(word.text), *values} - {None, word.text}
            if others and not listed and ontology.slot_name(word.text) != word.text:
                meant = min(map(str, others))
                message = f"'{word.text}' is compared as typed, and a turn will have '{meant}'"
                hint = f"write {spell(meant)}"
                findings.warning("other-spelling", message, word.place, hint)
