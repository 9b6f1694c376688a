"""Warns of names that are declared and never read."""

from collections import Counter

from rulekit.language import syntax
from rulekit.language.binding import report_of, variables
from rulekit.language.checks.sites import behaviour, every, inside, matchers
from rulekit.language.checks.variables import lacks_dollar
from rulekit.language.findings import Findings
from rulekit.language.program import Program


def check(program: Program, findings: Findings) -> None:
    """Warn of the main file's unused declarations and lone variables."""
    main = program.sources[0].name
    for matcher in matchers(program):
        if matcher.place.file == main:
            _check_variables(matcher, findings)
    for script in program.tests + program.properties:
        if not every(syntax.Expect, script.steps):
            hint = "add a line such as: expect goal(food = thai) at 1"
            findings.warning(
                "no-expect", "this expects nothing, so it cannot fail", script.place, hint
            )
    # A file with no track is a library, whose names are for the files that use it.
    if not program.tracks:
        return

    nodes = list(inside([*behaviour(program), *program.properties]))
    numbers = {node.text for node in nodes if isinstance(node, syntax.Name)}
    scorers = {node.scorer for node in nodes if isinstance(node, syntax.Suggests)} | numbers
    scorers |= {report[0] for name in numbers if (report := report_of(name, program.scorers))}
    relations = {node.name for node in nodes if isinstance(node, syntax.Holds)}
    facts = {fact.name: fact for fact in reversed(program.facts)}
    unused: list[tuple[str, str, syntax.Node]] = []
    for what, declared, used in (
        ("parameter", program.parameters, numbers),
        ("scorer", program.scorers, scorers),
        ("define", program.defines, relations),
        ("fact", facts, relations),
    ):
        unused += [(what, name, node) for name, node in declared.items() if name not in used]
    for formula in (node for node in nodes if isinstance(node, syntax.Formula)):
        read = {name.text for name in every(syntax.Name, [formula])}
        unused += [("where", part.name, part) for part in formula.wheres if part.name not in read]
    for what, name, node in unused:
        if node.place.file == main:
            message = f"nothing reads {what} '{name}'"
            findings.warning("unused-name", message, node.place, "use it, or remove it", name)


def _check_variables(matcher: syntax.Node, findings: Findings) -> None:
    uses = every(syntax.Variable, [matcher])
    counts = Counter(variable.name for variable in uses)
    counted = variables(*every(syntax.ExactlyOne, [matcher]))
    for variable in uses:
        name = variable.name
        if counts[name] > 1 or name in counted:
            continue
        if word := lacks_dollar(name, matcher):
            message = f"'{name}' is taken as it is spelled, and ${name} is never used"
            hint = f'write ${name}, or "{name}" for the text'
            findings.warning("missing-dollar", message, word.place, hint)
        else:
            message = f"${name} stands only here, so it matches anything"
            hint = "correct its spelling, or write _"
            findings.warning("lone-variable", message, variable.place, hint)
