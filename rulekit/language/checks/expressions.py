"""Whatever is used as a number is one, and can be read where it stands."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal

from rulekit.language import syntax
from rulekit.language.binding import report_of, variables
from rulekit.language.checks.sites import HYPOTHESIS_NUMBERS, matchers
from rulekit.language.findings import Findings
from rulekit.language.program import TERMS, Program

Site = Literal["a rule", "an update", "a formula", "a threshold", "a property"]


def check(program: Program, findings: Findings) -> None:
    """Report the names, texts and variables in expressions that give no number."""
    for matcher in matchers(program):
        _Scope("a rule", matcher, program, findings).check()
    for track in program.tracks.values():
        site: Site = "a formula" if isinstance(track.update, syntax.Formula) else "an update"
        _Scope(site, track.update, program, findings).check()
        if track.prune:
            _Scope("a threshold", syntax.Prune(track.prune), program, findings).check()
    for script in program.properties:
        _Scope("a property", syntax.Clause(script.where), program, findings).check()


def is_number(name: str, program: Program, formula: syntax.Formula | None = None) -> bool:
    """Whether a bare name beside `=` or `!=` is a number, and no text."""
    if name in program.parameters or name in HYPOTHESIS_NUMBERS or report_of(name, program.scorers):
        return True
    return formula is not None and name in _formula_names(formula, program)


def _formula_names(formula: syntax.Formula, program: Program) -> set[str]:
    nones = (f"{scorer}.none" for scorer in program.scorers)
    return {*TERMS, *program.scorers, *nones, *(where.name for where in formula.wheres)}


def _operands(root: syntax.Node) -> Iterator[tuple[syntax.Node, bool]]:
    """Each expression, and whether its place takes only a number."""
    for node in root.walk():
        operands: Iterable[syntax.Node | None] = ()
        match node:
            case syntax.Compare() | syntax.Operation() | syntax.Prune() | syntax.Where():
                operands = node.children()
            case syntax.Conditional(_, first, second) | syntax.Formula(first, second):
                operands = first, second
            case syntax.Conclusion(chance=chance) | syntax.Case(chance=chance):
                operands = (chance,)
        takes_text = isinstance(node, syntax.Compare) and node.operator in ("=", "!=")
        yield from ((operand, not takes_text) for operand in operands if operand)


class _Scope:
    def __init__(self, site: Site, root: syntax.Node, program: Program, findings: Findings) -> None:
        self._site, self._root, self._program, self._findings = site, root, program, findings
        self._formula = root if isinstance(root, syntax.Formula) else None
        self._own = _formula_names(self._formula, program) if self._formula else set()

    def check(self) -> None:
        for operand, numeric in _operands(self._root):
            match operand:
                case syntax.Name(name) if name in self._own or name in self._program.parameters:
                    pass
                case syntax.Name(name) if numeric or is_number(name, self._program):
                    self._check_name(operand)
                case syntax.EvidenceOf(rule) if not self._formula:
                    self._misplaced(f"evidence({rule})", operand, "only a formula has it")
                case syntax.Text(text) if numeric:
                    self._not_a_number(f'"{text}" is text', operand, "compare text with = or !=")
                case syntax.Number(text) if numeric and not math.isfinite(operand.value):
                    self._not_a_number(f"{text} is too large", operand, "stay below 1e308")
                case syntax.Variable("slot") if numeric and self._formula:
                    self._not_a_number("$slot is a name", operand, "compare it with = or !=")

    def _check_name(self, node: syntax.Name) -> None:
        name, scorers = node.text, self._program.scorers
        report = report_of(name, scorers)
        if name in TERMS or name in scorers or (report and report[1] == "none"):
            self._misplaced(name, node, "only a formula has it")
        elif report or name in HYPOTHESIS_NUMBERS:
            if self._site != "a rule":
                self._misplaced(name, node, "only a rule's conditions and chance have it")
        elif name in variables(self._root):
            message = f"'{name}' is a variable here, and lacks its $"
            self._findings.error("missing-dollar", message, node.place, f"write ${name}")
        else:
            self._unknown(node)

    def _unknown(self, node: syntax.Name) -> None:
        name = node.text
        known = {*self._program.parameters, *self._own}
        known.update(HYPOTHESIS_NUMBERS if self._site == "a rule" else ())
        hint = f"declare it: parameter {name} = …"
        for at in (at for at, character in enumerate(name) if character == "-"):
            sides = name[:at], name[at + 1 :]
            if all(side in known or side.replace(".", "", 1).isdigit() for side in sides):
                known, hint = set(), f"subtraction needs spaces: {' - '.join(sides)}"
                break
        what = "parameter or term" if self._formula else "parameter"
        self._findings.unknown("unknown-parameter", what, name, known, node.place, hint)

    def _misplaced(self, name: str, node: syntax.Node, hint: str) -> None:
        message = f"'{name}' cannot be read in {self._site}"
        self._findings.error("misplaced-term", message, node.place, hint)

    def _not_a_number(self, what: str, node: syntax.Node, hint: str) -> None:
        self._findings.error("not-a-number", f"a number is needed, but {what}", node.place, hint)
