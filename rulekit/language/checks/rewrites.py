"""A rewrite or a phrase reads only what is known when it runs."""

from rulekit.language import resolved
from rulekit.language.findings import Findings
from rulekit.language.printer import show
from rulekit.language.program import Program


def check(program: Program, findings: Findings) -> None:
    """Report the conditions and actions that a rewrite or a phrase may not have."""
    for phrase in program.phrases:
        for node in resolved.reach(filter(None, (*phrase.clauses, phrase.chance)), program.defines):
            if _forbidden(node, "system"):
                message = f"phrase '{phrase.name}' reads '{show(node)}'"
                message += ", but a phrase reads no track, no scorer, and nothing of the user's"
                hint = "let it mean an act, and read that in a rule"
                findings.error("phrase-reads", message, node.place, hint)
    for rewrite in program.rewrites:
        for node in resolved.reach(rewrite.clauses, program.defines):
            if reason := _forbidden(node, rewrite.speaker):
                message = f"rewrite '{rewrite.name}' reads '{show(node)}', but {reason}"
                findings.error(
                    "rewrite-reads", message, node.place, "move this condition into a rule"
                )
        for action in (rewrite.then, rewrite.otherwise):
            if action and action.kind == "reuse" and rewrite.speaker == "user":
                message = "only a system rewrite can reuse the previous system turn"
                findings.error("misplaced-reuse", message, action.place, "write 'for system …'")


def _forbidden(node: resolved.Node, speaker: resolved.Speaker) -> str | None:
    match node:
        case resolved.Believes() | resolved.Suggests() | resolved.Fits():
            return "a rewrite reads no track or scorer"
        case (
            resolved.Says("user")
            | resolved.SaysSomething("user")
            | resolved.Mentions()
            | resolved.NamedNumber("hypothesis")
        ) if speaker == "system":
            return "a system rewrite reads nothing of the user's"
    return None
