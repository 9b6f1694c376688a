"""A track reads beliefs, its own and others', only in ways that the update can honour."""

from collections.abc import Iterable, Iterator

from rulekit.language import resolved
from rulekit.language.findings import Findings
from rulekit.language.printer import show
from rulekit.language.program import Program, Track
from rulekit.language.resolved import inside, reach
from rulekit.model.ontology import fold


def check(program: Program, findings: Findings) -> None:
    """Report each `had`, `has` and `afterwards` that its track does not allow."""
    for track in program.tracks.values():
        tenses: dict[str, resolved.Believes] = {}
        for rule in track.rules:
            if rule.afterwards and track.kind != "jointly":
                message = f"an afterwards rule needs a 'jointly' track, which '{track.name}' is not"
                hint = f"let a second track read '{track.name} has'"
                findings.error("misplaced-afterwards", message, rule.place, hint)
            if rule.conclusion.effect.startswith("rule out") and not rule.afterwards:
                message = "only an afterwards rule can rule a goal out"
                hint = f"write: afterwards rule {rule.name}"
                findings.error("misplaced-afterwards", message, rule.conclusion.place, hint)
            for node in reach(rule.clauses, program.defines):
                if isinstance(node, resolved.Fits) and not (
                    rule.afterwards and node.track == track.name
                ):
                    message = f"only an afterwards rule of '{node.track}' can read '{show(node)}'"
                    findings.error("own-belief", message, node.place, "move it into one")
                if not isinstance(node, resolved.Believes):
                    continue
                if node.track == track.name:
                    _check_own(node, rule, track, findings)
                elif (first := tenses.setdefault(node.track, node)).tense != node.tense:
                    message = f"track '{track.name}' reads both 'had' and 'has' of '{node.track}'"
                    hint = f"use '{first.tense}' here, as at {first.place}"
                    findings.error("had-and-has", message, node.place, hint)
            if track.kind in ("separately", "as sets") and isinstance(track.update, resolved.Cases):
                same = frozenset(_keys([rule.conclusion.slot]))
                for node in _other_slots(rule.clauses, same, track.name, program):
                    message = (
                        f"rule '{rule.name}' reads '{show(node)}' but concludes on another slot"
                    )
                    hint = f"make '{track.name}' a 'jointly' track, or read another track"
                    findings.error("own-belief", message, node.place, hint)


def _check_own(
    node: resolved.Believes, rule: resolved.Rule, track: Track, findings: Findings
) -> None:
    if node.tense == "has" and not rule.afterwards:
        message = f"rule '{rule.name}' reads what its own track '{track.name}' has after the turn"
        hint = "read 'had', or make it an 'afterwards rule' of a 'jointly' track"
        findings.error("own-belief", message, node.place, hint)
    elif node.tense == "had" and isinstance(track.update, resolved.Formula):
        message = f"track '{track.name}' updates by formula, so '{rule.name}' cannot read its 'had'"
        findings.error("own-belief", message, node.place, "use the term 'old' in the formula")


def _keys(terms: Iterable[resolved.Term | None]) -> Iterator[resolved.Term]:
    """The terms, in a form in which those that name the same slot are equal."""
    for term in terms:
        if isinstance(term, resolved.Variable | resolved.Text):
            yield resolved.Text(fold(term.text)) if isinstance(term, resolved.Text) else term


def _other_slots(
    clauses: Iterable[resolved.Clause], same: frozenset[resolved.Term], track: str, program: Program
) -> Iterator[resolved.Believes]:
    """Each `had` of the track whose slot is none of `same`, also within defines."""
    for node in inside(clauses):
        if isinstance(node, resolved.Believes) and (node.track, node.tense) == (track, "had"):
            if same.isdisjoint(_keys([node.slot])):
                yield node
        elif isinstance(node, resolved.DefineCall):
            define = program.defines[node.name]
            pairs = zip(define.parameters, node.arguments, strict=False)
            passed = [parameter for parameter, term in pairs if not same.isdisjoint(_keys([term]))]
            literals = [term for term in same if isinstance(term, resolved.Text)]
            yield from _other_slots(define.clauses, frozenset((*passed, *literals)), track, program)
