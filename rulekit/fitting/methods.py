"""Finds how each parameter can be fitted, from the places where the rule file uses it."""

import attrs

from rulekit.evaluation.scored_items import SCORED_TRACKS
from rulekit.fitting.scales import Scale
from rulekit.language import resolved
from rulekit.language.resolved import every, numbers_in
from rulekit.tracker.tracker import Tracker


@attrs.frozen
class FitMethod:
    """How one parameter is fitted."""

    scale: Scale
    tracks: frozenset[str]
    """The tracks through whose formulas it has a gradient. With none, it is searched for."""


def methods_of(tracker: Tracker) -> dict[str, FitMethod]:
    """The method for each parameter, in the file's order."""
    program = tracker.program
    enabled = program.enabled(tracker.disabled)
    reads = resolved.Reads.union(switch.reads for switch in enabled)
    read_tracks = {track for track, _ in reads.tracks}
    rough = program.reader_parameters.union(reads.parameters)
    chances = [conclusion.chance for conclusion in every(resolved.Conclusion, enabled)]
    chances += [phrase.chance for phrase in program.phrases]
    smooth: dict[str, set[str]] = {}
    for name, track in program.tracks.items():
        update = track.update
        chances += [track.prune, *(case.chance for case in every(resolved.Case, [update]))]
        rough.update(numbers_in([track.prune], "parameter"))
        # A formula's terms are recorded once, so they must not depend on what is being fitted.
        is_final = name in SCORED_TRACKS and name not in read_tracks
        calls = every(resolved.Call, [update])
        if (
            is_final
            and isinstance(update, resolved.Formula)
            and all(c.function.on_tensors for c in calls)
        ):
            smooth[name] = set(numbers_in([update], "parameter"))
            for choice in every(resolved.Conditional, [update]):  # A test has no gradient.
                rough.update(numbers_in(update.behind(choice.test), "parameter"))
        else:
            rough.update(numbers_in([update], "parameter"))
    probabilities = {c.name for c in chances if isinstance(c, resolved.NamedNumber)}
    probabilities |= program.reader_parameters
    return {
        name: FitMethod(
            Scale.of(parameter, name in probabilities),
            frozenset(track for track, names in smooth.items() if name in names - rough),
        )
        for name, parameter in program.parameters.items()
    }
