"""Defines and `where`s do not lead back to themselves, and stay within the limits written out."""

import graphlib
from collections.abc import Mapping

import attrs

from rulekit import limits
from rulekit.language import syntax
from rulekit.language.findings import Findings
from rulekit.language.linker import LinkedProgram
from rulekit.language.nodes import every, inside

_LEVELS = syntax.Not | syntax.ExactlyOne | syntax.Operation | syntax.Conditional


def check(program: LinkedProgram, findings: Findings) -> LinkedProgram:
    """Gives the program with the faulty defines emptied, so that later stages may follow calls."""
    for node in program.behaviour:
        for clause in every(syntax.Clause, [node]) + every(syntax.Case, [node]):
            if sum(isinstance(n, syntax.Condition) for n in clause.walk()) > limits.CONDITIONS:
                message = f"there are more than {limits.CONDITIONS} conditions here"
                findings.error("limit", message, clause.place, "move some into a define")
    for track in program.tracks.values():
        if isinstance(track.update, syntax.Formula):
            _faulty({where.name: where for where in track.update.wheres}, findings)
    faulty = _faulty(program.defines, findings)
    defines = {
        name: attrs.evolve(define, clauses=()) if name in faulty else define
        for name, define in program.defines.items()
    }
    return attrs.evolve(program, defines=defines)


def _callee(node: syntax.Node, caller: syntax.Node) -> str | None:
    if isinstance(caller, syntax.Define):
        return node.name if isinstance(node, syntax.Holds) else None
    return node.text if isinstance(node, syntax.Name) else None


def _faulty(named: Mapping[str, syntax.Define | syntax.Where], findings: Findings) -> set[str]:
    calls = {
        name: [callee for n in inside([caller]) if (callee := _callee(n, caller) or "") in named]
        for name, caller in named.items()
    }
    faulty: set[str] = set()
    while not findings.full:
        try:
            order = list(graphlib.TopologicalSorter(calls).static_order())
        except graphlib.CycleError as problem:
            cycle = problem.args[1][::-1]
            message = f"'{cycle[0]}' is defined by itself: {' → '.join(cycle)}"
            hint = "write out the cases that it stands for"
            findings.error("circular", message, named[cycle[0]].name_place, hint)
            faulty.update(cycle)
            calls.update({name: [] for name in cycle})
        else:
            return faulty | _too_large(
                [n for n in order if n not in faulty], named, calls, findings
            )
    return set(named)


def _too_large(
    order: list[str],
    named: Mapping[str, syntax.Define | syntax.Where],
    calls: Mapping[str, list[str]],
    findings: Findings,
) -> set[str]:
    depths: dict[str, int] = {}
    sizes: dict[str, int] = {}

    def depth(node: syntax.Node, caller: syntax.Node) -> int:
        below = max((depth(child, caller) for child in node.children()), default=0)
        return isinstance(node, _LEVELS) + below + depths.get(_callee(node, caller) or "", 0)

    too_large = set()
    for name in order:
        caller = named[name]
        levels = 1 + depth(caller, caller)
        size = sum(isinstance(node, syntax.Condition) for node in caller.walk())
        size += sum(sizes.get(callee, 0) for callee in calls[name])
        if levels > limits.NESTING:
            excess = f"is nested more than {limits.NESTING} levels deep"
        elif size > limits.DEFINE_CONDITIONS:
            excess = f"has more than {limits.DEFINE_CONDITIONS:,} conditions"
        else:
            depths[name], sizes[name] = levels, size
            continue
        too_large.add(name)
        findings.error("limit", f"written out, '{name}' {excess}", caller.name_place, "simplify it")
    return too_large
