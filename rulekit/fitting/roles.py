"""Finds how each parameter can be fitted, from the places where the rule file uses it."""

from collections.abc import Iterable, Iterator

import attrs

from rulekit.evaluation.scored_items import SCORED_TRACKS
from rulekit.fitting.scales import Scale
from rulekit.language import syntax
from rulekit.language.linker import reach
from rulekit.tracker.tracker import Tracker


@attrs.frozen
class Role:
    """How one parameter is fitted."""

    scale: Scale
    tracks: frozenset[str]
    """The tracks through whose formulas it has a gradient. With none, it is searched for."""


def roles_of(tracker: Tracker) -> dict[str, Role]:
    """The role of each parameter, in the file's order."""
    program = tracker.program
    enabled = [node for name, node in program.switches.items() if name not in tracker.disabled]
    in_rules = list(reach(enabled, program.defines))
    read = {node.track for node in in_rules if isinstance(node, syntax.Believes)}
    rough = set(_names(in_rules))
    chances = [node.chance for node in in_rules if isinstance(node, syntax.Conclusion)]
    smooth: dict[str, set[str]] = {}
    for name, track in program.tracks.items():
        chances.append(track.prune)
        rough.update(_names(track.prune.walk() if track.prune else ()))
        if isinstance(track.update, syntax.Cases):
            chances += (case.chance for case in track.update.cases)
        # A formula's terms are recorded once, so they must not depend on what is being fitted.
        if isinstance(track.update, syntax.Formula) and name in SCORED_TRACKS and name not in read:
            smooth[name] = set(_names(track.update.walk()))
            rough |= _compared(track.update)
        else:
            rough.update(_names(track.update.walk()))
    probabilities = set(_names(chances))
    return {
        name: Role(
            Scale.of(parameter, name in probabilities),
            frozenset(track for track, names in smooth.items() if name in names - rough),
        )
        for name, parameter in program.parameters.items()
    }


def _names(nodes: Iterable[syntax.Node | None]) -> Iterator[str]:
    return (node.text for node in nodes if isinstance(node, syntax.Name))


def _compared(formula: syntax.Formula) -> set[str]:
    """The names that reach a comparison, which has no gradient."""
    wheres = {where.name: where.expression for where in formula.wheres}
    pending: list[syntax.Node] = [n for n in formula.walk() if isinstance(n, syntax.Compare)]
    found: set[str] = set()
    while pending:
        new = set(_names(pending.pop().walk())) - found
        found |= new
        pending += (wheres[name] for name in new if name in wheres)
    return found
