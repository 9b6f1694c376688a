"""Lists the parts of a program, for the checks to walk."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from rulekit.language import syntax
from rulekit.language.program import Program

HYPOTHESIS_NUMBERS = ("user.score", "user.rank")

_Wanted = TypeVar("_Wanted", bound=syntax.Node)


def rules(program: Program) -> list[syntax.Rule]:
    """Every rule, once."""
    return [rule for rule in program.switches.values() if isinstance(rule, syntax.Rule)]


def matchers(program: Program) -> list[syntax.Define | syntax.Rewrite | syntax.Rule]:
    """All that has a `when`."""
    return [*program.defines.values(), *program.rewrites, *rules(program)]


def behaviour(program: Program) -> list[syntax.Node]:
    """All that runs on a turn."""
    updates = (node for t in program.tracks.values() for node in (t.update, t.prune) if node)
    return [*matchers(program), *updates]


def scripts(program: Program) -> list[syntax.Test | syntax.Property]:
    """The tests and the properties."""
    return [*program.tests, *program.properties]


def everything(program: Program) -> Iterator[syntax.Node]:
    """Every node of the behaviour and the scripts."""
    return inside([*behaviour(program), *scripts(program)])


def inside(nodes: Iterable[syntax.Node | None]) -> Iterator[syntax.Node]:
    """These nodes and all within them."""
    return (inner for node in nodes if node for inner in node.walk())


def every(kind: type[_Wanted], nodes: Iterable[syntax.Node | None]) -> list[_Wanted]:
    """The nodes of one kind among these and within them."""
    return [node for node in inside(nodes) if isinstance(node, kind)]


def pair_of(node: syntax.Node) -> tuple[syntax.Term | None, syntax.Term | None]:
    """The slot and the value, if the node has the form `slot = value`."""
    paired = syntax.Argument | syntax.Believes | syntax.Suggests | syntax.Conclusion
    return (node.slot, node.value) if isinstance(node, paired) else (None, None)
