"""A scorer's report, such as `words.entropy`, is about exactly one pick."""

from collections.abc import Iterable

from rulekit.language import syntax
from rulekit.language.binding import report_of
from rulekit.language.checks.sites import every, matchers
from rulekit.language.findings import Findings
from rulekit.language.program import Program


def check(program: Program, findings: Findings) -> None:
    """Report each report that has no `suggests` to speak of, or several."""

    def visit(nodes: Iterable[syntax.Node], clause: syntax.Clause, picked: set[str]) -> None:
        picked = picked | {node.scorer for node in nodes if isinstance(node, syntax.Suggests)}
        for node in nodes:
            if isinstance(node, syntax.Not | syntax.ExactlyOne):
                visit(node.conditions, clause, picked if isinstance(node, syntax.Not) else set())
                continue
            for name in every(syntax.Name, [node]):
                scorer, report = report_of(name.text, program.scorers) or ("", "none")
                if report == "none":
                    continue
                count = sum(pick.scorer == scorer for pick in every(syntax.Suggests, [clause]))
                if scorer not in picked or count != 1:
                    message = f"'{name.text}' needs exactly one '{scorer} suggests' in its 'when'"
                    hint = (
                        "move the others into a define"
                        if count > 1
                        else f"put '{scorer} suggests $slot = $value' beside it"
                    )
                    findings.error("report-without-pick", message, name.place, hint)

    for matcher in matchers(program) if program.scorers else ():
        chance = matcher.conclusion.chance if isinstance(matcher, syntax.Rule) else None
        for clause in matcher.clauses:
            visit((*clause.conditions, *([chance] if chance else [])), clause, set())
