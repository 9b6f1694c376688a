"""Parameters, chances and thresholds lie within their bounds."""

import math
from collections.abc import Mapping

from rulekit.language import resolved
from rulekit.language.findings import Findings
from rulekit.language.printer import show
from rulekit.language.program import Program
from rulekit.language.resolved import every, inside


def check(program: Program, findings: Findings) -> None:
    """Report the numbers that are out of bounds before any turn is seen."""
    values = {
        name: parameter.value.value
        for name, parameter in program.parameters.items()
        if _check_value(parameter, parameter.value, findings)
    }
    for line in every(resolved.Set, program.scripts):
        if line.name in program.parameters:
            _check_value(program.parameters[line.name], line.value, findings)

    chancy = (
        n for n in inside(program.behaviour) if isinstance(n, resolved.Conclusion | resolved.Case)
    )
    limited = [("chance", node.chance) for node in chancy if node.chance]
    limited += [("chance", phrase.chance) for phrase in program.phrases if phrase.chance]
    limited += [("threshold", track.prune) for track in program.tracks.values() if track.prune]
    for what, expression in limited:
        value = constant(expression, values)
        if value is not None and not 0 <= value <= 1:
            worth = f"is {value:g}" if math.isfinite(value) else "has no value"
            shown = "" if isinstance(expression, resolved.Number) else f" '{show(expression)}'"
            hint = f"a {what} lies from 0 to 1"
            findings.error("out-of-bounds", f"the {what}{shown} {worth}", expression.place, hint)


def constant(expression: resolved.Node, parameters: Mapping[str, float]) -> float | None:
    """What an expression of numbers and these parameters is worth, as the engine would find."""
    match expression:
        case resolved.Number():
            return expression.value
        case resolved.NamedNumber("parameter", name):
            return parameters.get(name)
        case resolved.Call(operands=operands) if expression.function.gives == "number":
            values = [constant(operand, parameters) for operand in operands]
            if None not in values and set(expression.function.takes) == {"number"}:
                return float(expression.function.compute(*values))
    return None


def _check_value(parameter: resolved.Parameter, value: resolved.Number, findings: Findings) -> bool:
    name, low, high = parameter.name, parameter.low, parameter.high
    if infinite := [n for n in (value, low, high) if n and not math.isfinite(n.value)]:
        message = f"a number is needed, but {infinite[0].text} is too large"
        findings.error("not-a-number", message, infinite[0].place, "stay below 1e308")
    elif low and high and low.value > high.value:
        hint = f"write: between {high.text} and {low.text}"
        findings.error("out-of-bounds", f"the bounds of '{name}' leave no value", low.place, hint)
    elif low and not (low.value <= value.value <= high.value if high else low.value < value.value):
        need = f"between {low.text} and {high.text}" if high else f"above {low.text}"
        message = f"parameter '{name}' must be {need}, not {value.text}"
        findings.error("out-of-bounds", message, value.place, "change the value or the bounds")
    else:
        return True
    return False
