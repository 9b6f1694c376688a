"""Finds the rules that rule out the likeliest goal, although it stands."""

from collections.abc import Iterator, Mapping

from rulekit.engine.gathering import Gatherer
from rulekit.engine.guards import Choice, Guard, any_of
from rulekit.engine.rules import WHOLE_GOAL
from rulekit.engine.ruling import slots_behind
from rulekit.engine.scene import Heard
from rulekit.engine.sources import Sources
from rulekit.engine.worlds import Pieces, assume, choices_in, split
from rulekit.model.act import spell
from rulekit.model.belief import Belief, Distribution
from rulekit.model.state import Notice

_LIKELY = 0.5 - 1e-12


def conflicts(new: Belief, ruling: Gatherer, heard: Heard, sources: Sources) -> Iterator[Notice]:
    """A notice for each rule whose conditions the likeliest goal meets as likely as not.

    Args:
        new: A track's belief after this turn.
        ruling: Runs that track's rules that rule out.
        heard: The turn.
        sources: The tracks and scorers that those rules read.
    """
    if not ruling.may_fire(heard):
        return
    track = new.layout.track
    goal = {slot: value for slot, value in new.best().items() if isinstance(value, str)}
    sure = Belief(new.layout, (Distribution(tuple(goal), {tuple(goal.values()): 1.0}),))
    findings = ruling.gather(heard, sure, sources, merge=True, names_values=True)
    odds: dict[str, float] = {}
    guards: dict[str, list[Guard]] = {}
    picks: dict[Choice, str | None] = {}
    for evidence, p, _ in findings:
        pieces = evidence.on(WHOLE_GOAL, None)
        picks |= {c: goal.get(c.slot) for c in choices_in(pieces) if c.source == f"{track} has"}
        for rule, own in _by_rule(pieces).items():
            left = assume(own, picks)
            worlds = split(left, choices_in(left), sources)
            if held := sum([q for world, q in worlds.items() if world]):
                odds[rule] = odds.get(rule, 0.0) + p * held
                guards.setdefault(rule, []).extend(piece.guard for piece in own)
    for rule, p in odds.items():
        if p >= _LIKELY:
            slots = slots_behind(any_of(guards[rule]), picks)
            values = {slot: value for slot, value in goal.items() if slot in slots}
            named = ", ".join(f"{spell(slot)} = {spell(value)}" for slot, value in values.items())
            message = f"the likeliest goal is one that rule '{rule}' rules out"
            yield Notice(
                "conflict", f"{message}: {named}" if named else message, rule=rule, values=values
            )


def _by_rule(pieces: Pieces) -> Mapping[str, Pieces]:
    """The pieces of each rule."""
    rules: dict[str, Pieces] = {}
    for piece in pieces:
        rules[piece.rule] = (*rules.get(piece.rule, ()), piece)
    return rules
