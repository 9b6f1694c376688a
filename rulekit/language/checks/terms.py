"""`_` and `unknown` stand only where they mean something."""

from collections.abc import Iterable
from unicodedata import category

from rulekit.language import syntax
from rulekit.language.findings import Findings
from rulekit.language.linker import LinkedProgram
from rulekit.language.nodes import every, inside

_FOR_UNKNOWN: dict[type, str] = {
    syntax.Conclusion: "to make a slot unknown, write: forget SLOT",
    syntax.Case: "to make the slot unknown, write: forget",
    syntax.Compare: "no variable holds it; test 'TRACK had SLOT = unknown' or 'current is unknown'",
}


def check(program: LinkedProgram, findings: Findings) -> None:
    """Report `_` and `unknown` where a slot or a value is needed."""
    wheres = [condition for script in program.properties for condition in script.where]
    for node in inside([*program.behaviour, *wheres, *program.facts]):
        for child in node.children():
            testable = isinstance(node, syntax.Believes | syntax.Suggests | syntax.CurrentIs)
            if isinstance(child, syntax.Unknown) and not testable:
                hint = _FOR_UNKNOWN.get(type(node), 'for the text, write "unknown"')
                message = "'unknown' is the absence of a value, and a value is needed here"
                findings.error("value-needed", message, child.place, hint)
        match node:
            case syntax.Conclusion(slot=slot, value=value):
                _no_wildcard([slot, value], findings)
            case syntax.Case(value=term) | syntax.InList(item=term):
                _no_wildcard([term], findings)
            case (
                syntax.RewriteAction(acts=acts)
                | syntax.Meaning(acts)
                | syntax.Phrase(gathered=acts)
            ):
                _no_wildcard(acts, findings)
            case syntax.Fact(arguments=row) if set(row) != {syntax.Wildcard()}:
                _no_wildcard(row, findings)
            case syntax.Mentions(phrase) if all(category(c)[0] in "CPZ" for c in phrase):
                message = "this phrase has no word to look for"
                findings.error("value-needed", message, node.place, 'write one: "no thanks"')
    _no_wildcard(every(syntax.Expect, [*program.tests, *program.properties]), findings)


def _no_wildcard(nodes: Iterable[syntax.Node | None], findings: Findings) -> None:
    for wildcard in every(syntax.Wildcard, nodes):
        message = "'_' matches anything, but one slot or value is needed here"
        findings.error("value-needed", message, wildcard.place, "name it, or use a variable")
