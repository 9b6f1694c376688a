"""Loads the tracker under test, with an ontology made from its tests where it has no other."""

import os
from collections.abc import Iterable, Iterator

from rulekit.diagnostics import warn
from rulekit.language import resolved
from rulekit.language.checks import ontology_warnings
from rulekit.language.program import Program, Source
from rulekit.model.ontology import DONTCARE, Ontology, Slot, fold
from rulekit.tracker.settings import Settings
from rulekit.tracker.sources import load_with_ontology
from rulekit.tracker.tracker import Tracker


def load_under_test(
    rules: str | os.PathLike[str] | Source,
    ontology: str | os.PathLike[str] | None = None,
    settings: Settings | None = None,
) -> Tracker:
    """The tracker on the ontology given, or else the file's own, or else that of its tests."""
    program, found = load_with_ontology(rules, ontology)
    for warning in ontology_warnings(program, found) if found else ():
        warn(warning)
    return Tracker(program, found or mentioned_ontology(program), settings or Settings())


def mentioned_ontology(program: Program) -> Ontology:
    """The slots and values that the tests, the properties and the rules spell out."""
    tracks = program.tracks.values()
    roots = [*program.scripts, *program.switches.values(), *program.defines.values()]
    nodes = list(resolved.inside(roots))
    pairs = list(_pairs(nodes))
    own = {t.name for t in tracks if t.has_members}
    listed = {t.name: [s.text for s in resolved.every(resolved.Text, t.over)] for t in tracks}
    over = [
        slot for t in tracks if t.name not in own and not t.own_slots for slot in listed[t.name]
    ]

    # A track's own slot, or a word such as `this`, is the ontology's only if a track needs it.
    apart = own.union(*(listed[t.name] for t in tracks if t.own_slots))
    said = [node.act for node in nodes if isinstance(node, resolved.Says)]
    said += [act for n in nodes if isinstance(n, resolved.Guess) for act in n.acts]
    said += [act for n in nodes if isinstance(n, resolved.TurnScript) for act in n.system]
    apart -= {slot for slot, value in _pairs(said) if value is not None}
    apart |= {slot for slot, _ in _pairs(rewrite.act for rewrite in program.rewrites)}
    expected = (node for node in nodes if isinstance(node, resolved.Expect))
    shared = [e for e in expected if e.track not in own and not program.tracks[e.track].own_slots]
    apart -= {*over, *(slot for slot, _ in _pairs(shared))}

    slots = []
    for name in _distinct([*(s for s, v in pairs if v is not None), *over]):
        if name not in apart:
            values = _distinct(v for s, v in pairs if fold(s) == fold(name) and v)
            values = [value for value in values if fold(value) != DONTCARE]
            slots.append(Slot(name, values, domain=name.rpartition(".")[0] or None))
    asking = {t.name for t in tracks if resolved.ListName("requestable") in t.over} & own
    requestable = (slot if value is None else slot in asking and value for slot, value in pairs)
    return Ontology(slots, requestable=_distinct(name for name in requestable if name))


def _pairs(nodes: Iterable[resolved.Node]) -> Iterator[tuple[str, str | None]]:
    """Each slot that is spelled out, with its value: `None` if it takes none, "" if it is any."""
    for node in nodes:
        parts: Iterable[tuple[resolved.Term | None, resolved.Term | None]]
        match node:
            case resolved.ActPattern(_, arguments) | resolved.Expect(_, arguments):
                parts = [(argument.slot, argument.value) for argument in arguments]
            case resolved.Pretend(_, resolved.Argument(slot, value)):
                parts = [(slot, value)]
            case (
                resolved.Believes()
                | resolved.Suggests()
                | resolved.AnyValue()
                | resolved.Conclusion()
            ):
                parts = [(node.slot, node.value or resolved.Wildcard())]
            case _:
                parts = []
        for name, term in parts:
            if isinstance(name, resolved.Text):
                yield (
                    name.text,
                    term.text if isinstance(term, resolved.Text) else "" if term else None,
                )


def _distinct(texts: Iterable[str]) -> list[str]:
    """The first spelling of each."""
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(fold(text), text)
    return list(first.values())
