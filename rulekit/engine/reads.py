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
    user_acts: frozenset[str] | None
    """Both by name. `None` is all of them."""
    phrases: frozenset[str]
    context: bool
    scores: bool
    scorers: frozenset[str]
    tracks: bool

    def system_part(self, acts: frozenset[Act]) -> frozenset[Act]:
        """The system's acts that can make a difference."""
        return _named(self.system_acts, acts)

    def user_part(self, acts: frozenset[Act]) -> frozenset[Act]:
        """The user's acts that can make a difference."""
        return _named(self.user_acts, acts)


def _named(names: frozenset[str] | None, acts: frozenset[Act]) -> frozenset[Act]:
    return acts if names is None else frozenset([act for act in acts if act.name in names])


def reads_of(nodes: Iterable[syntax.Node], program: Program, ontology: Ontology) -> Reads:
    """What these rules or rewrites read."""
    pending, called = list(nodes), set()
    acts: dict[str, set[str]] = {"system": set(), "user": set()}
    any_act, phrases, scorers, kinds = set(), set(), set(), set()
    scores = False
    while pending:
        for node in pending.pop().walk():
            kinds.add(type(node))
            match node:
                case syntax.Holds(name) if name in program.defines and name not in called:
                    called.add(name)
                    pending.append(program.defines[name])
                case syntax.Says(speaker, act):
                    acts[speaker].add(ontology.act_name(act.name))
                case syntax.SaysSomething(speaker):
                    any_act.add(speaker)
                case syntax.Mentions(phrase):
                    phrases.add(phrase)
                case syntax.Suggests(scorer):
                    scorers.add(scorer)
                case syntax.Name(name) if name in (SCORE, RANK):
                    scores = True
    return Reads(
        system_acts=None if "system" in any_act else frozenset(acts["system"]),
        user_acts=None if "user" in any_act else frozenset(acts["user"]),
        phrases=frozenset(phrases),
        context=syntax.ContextHas in kinds,
        scores=scores,
        scorers=frozenset(scorers),
        tracks=syntax.Believes in kinds,
    )
