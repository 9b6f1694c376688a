"""Finds the comparisons by order that can never hold, given what their slots take."""

from collections.abc import Mapping, Sequence

from rulekit.language import resolved
from rulekit.language.builtins import value_of
from rulekit.language.findings import Findings
from rulekit.language.printer import show
from rulekit.language.program import Program
from rulekit.language.resolved import pair_of
from rulekit.model import typed_values
from rulekit.model.ontology import Ontology, Slot


def check(program: Program, ontology: Ontology, findings: Findings) -> None:
    """Look at the main file's rules and defines."""
    for matcher in filter(program.in_main_file, program.matchers):
        for clause in matcher.clauses:
            _check(clause.conditions, {}, ontology, findings)


def _check(
    conditions: Sequence[resolved.Condition],
    outer: Mapping[str, Slot],
    ontology: Ontology,
    findings: Findings,
) -> None:
    slots = dict(outer)
    plain = [one for one in conditions if isinstance(one, resolved.Says | resolved.Believes)]
    for slot, value in map(pair_of, resolved.inside(plain)):
        name = ontology.slot_name(slot.text) if isinstance(slot, resolved.Text) else None
        if name and name in ontology.slots and isinstance(value, resolved.Variable):
            slots.setdefault(value.name, ontology.slots[name])
    for test in conditions:
        if isinstance(test, resolved.Not | resolved.ExactlyOne):
            _check(test.conditions, slots, ontology, findings)
        elif isinstance(test, resolved.Compare) and test.operator not in ("=", "!="):
            _check_sides(test, slots, findings)


def _check_sides(test: resolved.Compare, slots: Mapping[str, Slot], findings: Findings) -> None:
    sides = [_side(test.left, slots), _side(test.right, slots)]
    holders = [side for side in sides if isinstance(side, Slot)]
    left, right = map(_types, sides)
    if not holders or left is None or right is None or left & right:
        return
    why = " and ".join(
        f"{side.name if isinstance(side, Slot) else side} is {_in_words(types)}"
        for side, types in zip(sides, (left, right), strict=True)
    )
    are_typed = len(holders) == 2 and all(slot.type for slot in holders)
    findings.report(
        "error" if are_typed else "warning",
        "never-fires",
        f"'{show(test)}' can never hold: {why}",
        test.place,
        'compare values of one type, spelled as 4, "2027-03-09", "14:30" or PT90M',
    )


def _side(side: resolved.Expression, slots: Mapping[str, Slot]) -> Slot | str | None:
    """The slot whose value it is, or its text, if either is known."""
    if isinstance(side, resolved.Variable):
        return slots.get(side.name)
    return side.text if isinstance(side, resolved.Text | resolved.Number) else None


def _types(side: Slot | str | None) -> set[str] | None:
    """The ordered types that it may have, or `None` if it may have any."""
    if side is None or (isinstance(side, Slot) and side.free_text):
        return None
    if isinstance(side, Slot) and side.type in ("code", "phone"):
        return {"number"}  # It may be all digits.
    texts = side.values if isinstance(side, Slot) else [side]
    values = map(value_of, texts)
    types: set[str] = {
        "number" if isinstance(value, float) else typed_values.type_of(value)
        for value in values
        if value is not None
    }
    return types | {str(side.value_type)} if isinstance(side, Slot) and side.ordered else types


def _in_words(types: set[str]) -> str:
    return "a " + " or a ".join(sorted(types)) if types else "a text with no order"
