"""Looks up the names in expressions, and picks the form of each function."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, assert_never

from rulekit.language import resolved, syntax
from rulekit.language.builtins import FUNCTIONS, Kind, is_typed
from rulekit.language.findings import Findings
from rulekit.language.linker import LinkedProgram, LinkedTrack
from rulekit.language.printer import show
from rulekit.language.resolved import RANK, SCORE, TERMS, NamedNumber
from rulekit.language.scopes import is_from_first_release

_FAULTY = NamedNumber("parameter", "")
"""Stands for what could not be resolved. Its value is not known, so no check speaks of it."""


class Site(NamedTuple):
    """Where an expression or a condition stands, which decides what it may read."""

    what: Literal["a rule", "an update", "a formula", "a threshold", "a property"]
    owner: syntax.Node
    track: LinkedTrack | None = None
    """That of a formula."""


def made_of(node: syntax.Node) -> dict[str, Any]:
    """The fields by which a resolved node remembers its syntax."""
    return {"written": node, "place": node.place, "name_place": node.name_place}


def kinds_of(node: resolved.Expression) -> tuple[Kind, ...]:
    """What an expression is, with no conversion. `4` is a number, and the text "4" too."""
    match node:
        case resolved.Number():
            return "number", "text"
        case resolved.Text() | resolved.Variable():
            return ("text",)
        case resolved.Call():
            return (node.function.gives,)
        case resolved.NamedNumber() | resolved.Report() | resolved.Conditional():
            return ("number",)
        case _:
            assert_never(node)


class ExpressionResolver:
    """Resolves the expressions of one program."""

    def __init__(self, linked: LinkedProgram, findings: Findings) -> None:
        self._linked, self._findings = linked, findings

    def resolve(
        self, node: syntax.Expression, site: Site, takes: Sequence[Kind] = ("number",)
    ) -> resolved.Expression:
        """An expression whose place takes these kinds."""
        fault = None
        match node:
            case syntax.Name():
                return self._name(node, site, takes)
            case syntax.EvidenceOf():
                return self._evidence(node, site)
            case syntax.Operation():
                return self._operation(node, site)
            case syntax.Conditional(tests, then, otherwise):
                branches = self.resolve(then, site), self.resolve(otherwise, site)
                return resolved.Conditional(self._all(tests, site), *branches, **made_of(node))
            case syntax.Unknown():  # The check of terms has reported it.
                return _FAULTY
            case syntax.Text(text):
                if not ("value" in takes and is_typed(text)):
                    fault = f'"{text}" is text', "compare text with = or !="
            case syntax.Number(text):
                if not math.isfinite(node.value):
                    fault = f"{text} is too large", "stay below 1e308"
            case syntax.Variable(name):
                if name == "slot" and site.track:
                    fault = "$slot is a name", "compare it with = or !="
            case _:
                assert_never(node)
        if fault and "text" not in takes:
            message = f"a number is needed, but {fault[0]}"
            self._findings.error("not-a-number", message, node.place, fault[1])
            return _FAULTY
        return node

    def comparison(self, node: syntax.Compare, site: Site) -> resolved.Compare:
        """A comparison of texts, of numbers or of typed values."""
        form, (left, right) = self._form(node.operator, (node.left, node.right), site)
        return resolved.Compare(node.operator, form, left, right, **made_of(node))

    def _all(self, tests: Sequence[syntax.Condition], site: Site) -> resolved.Expression:
        """The tests of an `if`, as one expression."""
        operands: list[resolved.Expression] = []
        for test in tests:
            if isinstance(test, syntax.Compare):
                operands.append(self.comparison(test, site).call)
            elif isinstance(test, syntax.Not):
                operands.append(resolved.Call("not", 0, (self._all(test.conditions, site),)))
            else:
                message = f"'{show(test)}' cannot stand in an 'if … else'"
                self._findings.error(
                    "misplaced-condition", message, test.place, "only comparisons can"
                )
        return resolved.Call("and", 0, tuple(operands))

    def _operation(self, node: syntax.Operation, site: Site) -> resolved.Expression:
        name, count = node.operator, len(node.operands)
        if name not in FUNCTIONS or name in ("and", "not"):
            known = (
                name for name in FUNCTIONS if name.isidentifier() and name not in ("and", "not")
            )
            hint = "docs/language.md lists the functions"
            self._findings.unknown(
                "unknown-function", "function", name, known, node.name_place, hint
            )
            return _FAULTY
        if not any(form.kinds_for(count) for form in FUNCTIONS[name]):
            message = f"'{name}' takes {FUNCTIONS[name][0].needs}"
            hint = f"write {name}({', '.join('abc'[: len(FUNCTIONS[name][0].takes)])})"
            self._findings.error("wrong-arity", message, node.name_place, hint)
            return _FAULTY
        return resolved.Call(name, *self._form(name, node.operands, site), **made_of(node))

    def _form(
        self, name: str, written: Sequence[syntax.Expression], site: Site
    ) -> tuple[int, tuple[resolved.Expression, ...]]:
        """The first form of a function that takes the operands as they are, or else the last."""
        forms = {
            n: k for n, form in enumerate(FUNCTIONS[name]) if (k := form.kinds_for(len(written)))
        }
        operands = tuple(
            self.resolve(operand, site, [kinds[at] for kinds in forms.values()])
            for at, operand in enumerate(written)
        )
        for number, kinds in forms.items():
            if all(
                kind in kinds_of(operand) for kind, operand in zip(kinds, operands, strict=True)
            ):
                return number, operands
        return max(forms), operands

    def _evidence(self, node: syntax.EvidenceOf, site: Site) -> resolved.Expression:
        if site.track is None:
            return self._misplaced(node, site, "only a formula has it")
        own = [rule.name for rule in site.track.rules]
        if node.rule not in own:
            what = f"rule in track '{site.track.name}' named"
            self._findings.unknown("unknown-rule", what, node.rule, own, node.name_place)
        return NamedNumber("evidence", node.rule, **made_of(node))

    def _name(self, node: syntax.Name, site: Site, takes: Sequence[Kind]) -> resolved.Expression:
        name, scorers, origin = node.text, self._linked.scorers, made_of(node)
        scorer, _, report = name.rpartition(".")
        if name in _wheres(site):
            return NamedNumber("where", name, **origin)
        if self._is_parameter(node, "text" in takes):
            return NamedNumber("parameter", name, **origin)

        number = None
        if name in scorers or name in TERMS:
            number = NamedNumber("scorer" if name in scorers else "term", name, **origin)
        elif scorer in scorers and report == "none":
            number = NamedNumber("none", scorer, **origin)
        if number and site.track:
            return number
        if number and (number.kind == "none" or "text" not in takes):
            return self._misplaced(node, site, "only a formula has it")

        if scorer in scorers or name in (SCORE, RANK):
            if site.what != "a rule":
                return self._misplaced(node, site, "only a rule's conditions and chance have it")
            if scorer in scorers:
                return resolved.Report(scorer, report, **origin)
            return NamedNumber("hypothesis", name, **origin)
        if "text" in takes or ("value" in takes and is_typed(name)):
            return resolved.Text(name, place=node.place)
        self._unknown(node, site)
        return _FAULTY

    def _is_parameter(self, node: syntax.Name, may_be_text: bool) -> bool:
        """Where a name may be text, a parameter on the other side of a `use` does not take it.

        Else each new bundled parameter could change what a user's `$value = name` means.
        """
        if (parameter := self._linked.parameters.get(node.text)) is None:
            return False
        here, there = (self._linked.source_of(n.place).bundled for n in (node, parameter))
        if not may_be_text or here == there:
            return True
        return is_from_first_release("number", node.text, parameter.place.file)

    def _unknown(self, node: syntax.Name, site: Site) -> None:
        name, known = node.text, {*self._linked.parameters, *_wheres(site)}
        if name in syntax.variables(site.owner):
            message = f"'{name}' is a variable here, and lacks its $"
            self._findings.error(
                "missing-dollar", message, node.place, f"write ${name}", f"${name}"
            )
            return
        if site.track:
            known.update(TERMS, *((s, resolved.none_term(s)) for s in self._linked.scorers))
        known.update((SCORE, RANK) if site.what == "a rule" else ())
        hint = f"declare it: parameter {name} = …"
        for at in (at for at, character in enumerate(name) if character == "-"):
            sides = name[:at], name[at + 1 :]
            if all(side in known or side.replace(".", "", 1).isdigit() for side in sides):
                known, hint = set(), f"subtraction needs spaces: {' - '.join(sides)}"
                break
        what = "parameter or term" if site.track else "parameter"
        self._findings.unknown("unknown-parameter", what, name, known, node.place, hint)

    def _misplaced(self, node: syntax.Node, site: Site, hint: str) -> resolved.Expression:
        message = f"'{show(node)}' cannot be read in {site.what}"
        self._findings.error("misplaced-term", message, node.place, hint)
        return _FAULTY


def _wheres(site: Site) -> list[str]:
    return [w.name for w in site.owner.wheres] if isinstance(site.owner, syntax.Formula) else []
