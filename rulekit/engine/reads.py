"""Which parts of a turn some rules or rewrites read, so that the others cost them nothing."""

from collections.abc import Iterable

import attrs

from rulekit.engine.conditions import RANK, SCORE
from rulekit.language import syntax
from rulekit.language.program import Program
from rulekit.model.act import Act
from rulekit.model.ontology import Ontology


@attrs.frozen
class Reads:
    """What conditions read, themselves or through defines."""

    system_acts: frozenset[str] | None
    """By name. `None` is all of them."""
    phrases: frozenset[str]
    context: bool
    scores: bool
    scorers: frozenset[str]
    tracks: bool

    def system_part(self, acts: frozenset[Act]) -> frozenset[Act]:
        """The system's acts that can make a difference."""
        names = self.system_acts
        return acts if names is None else frozenset([act for act in acts if act.name in names])


def reads_of(nodes: Iterable[syntax.Node], program: Program, ontology: Ontology) -> Reads:
    """What these rules or rewrites read."""
    pending, called = list(nodes), set()
    acts, phrases, scorers, kinds = set(), set(), set(), set()
    any_act = scores = False
    while pending:
        for node in pending.pop().walk():
            kinds.add(type(node))
            match node:
                case syntax.Holds(name) if name in program.defines and name not in called:
                    called.add(name)
                    pending.append(program.defines[name])
                case syntax.Says("system", act):
                    acts.add(ontology.act_name(act.name))
                case syntax.SaysSomething("system"):
                    any_act = True
                case syntax.Mentions(phrase):
                    phrases.add(phrase)
                case syntax.Suggests(scorer):
                    scorers.add(scorer)
                case syntax.Name(name) if name in (SCORE, RANK):
                    scores = True
    return Reads(
        system_acts=None if any_act else frozenset(acts),
        phrases=frozenset(phrases),
        context=syntax.ContextHas in kinds,
        scores=scores,
        scorers=frozenset(scorers),
        tracks=syntax.Believes in kinds,
    )
