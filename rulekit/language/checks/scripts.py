"""Tests and properties can be played as they are written."""

from rulekit.diagnostics import RulekitError
from rulekit.language import syntax
from rulekit.language.binding import variables
from rulekit.language.checks.sites import every, inside, pair_of, scripts
from rulekit.language.findings import Findings
from rulekit.language.notation import turn_of
from rulekit.language.program import Program


def check(program: Program, findings: Findings) -> None:
    """Report the turns that are no turns, and the expectations that nothing could meet."""
    for script in scripts(program):
        # Variables are another stage's concern, so each gets a value that suits any place.
        values = dict.fromkeys(variables(script), 0.0)
        played = isinstance(script, syntax.Property) and script.after_any_dialog
        for step in script.steps:
            if isinstance(step, syntax.Expect):
                _check_expect(step, played, findings)
                continue
            played = True
            try:
                turn_of(step, values)
            except RulekitError as problem:
                findings.include(problem)
            for line in step.pretends:
                _check_probability(line.score, findings)
    for script in program.properties:
        _check_kinds(script, findings)


def _check_expect(expect: syntax.Expect, played: bool, findings: Findings) -> None:
    _check_probability(expect.probability, findings)
    if expect.relation == "unchanged" and not played:
        message = "'unchanged' compares with the state before a turn, and none has been played"
        findings.error("bad-turn", message, expect.place, "put a turn before it")


def _check_probability(number: syntax.Node | None, findings: Findings) -> None:
    if isinstance(number, syntax.Number) and not 0 <= number.value <= 1:
        hint = "a probability lies from 0 to 1"
        findings.error("out-of-bounds", f"the probability is {number.text}", number.place, hint)


def _check_kinds(script: syntax.Property, findings: Findings) -> None:
    scores = variables(*every(syntax.AnyScore, script.draws))
    texts = variables(*(draw for draw in script.draws if not isinstance(draw, syntax.AnyScore)))
    for draw in every(syntax.AnyScore, script.draws):
        if draw.score.name in texts:
            message = f"${draw.score.name} is drawn both as a score and as a slot or value"
            findings.error("name-clash", message, draw.score.place, "choose another name")
    for node in inside(script.steps):
        match node:
            case (
                syntax.Guess(score=amount)
                | syntax.Wording(score=amount)
                | syntax.Pretend(score=amount)
                | syntax.Expect(probability=amount)
            ):
                if isinstance(amount, syntax.Variable) and amount.name in texts - scores:
                    message = f"a number is needed, but ${amount.name} is a slot or value"
                    hint = "draw one with: for any score $p"
                    findings.error("not-a-number", message, amount.place, hint)
        for term in pair_of(node):
            if isinstance(term, syntax.Variable) and term.name in scores - texts:
                message = f"a slot or value is needed, but ${term.name} is a score"
                hint = "draw one with: for any $slot = $value"
                findings.error("value-needed", message, term.place, hint)
