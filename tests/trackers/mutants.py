"""Makes every single edit to a rule file's syntax tree."""

from functools import partial
from itertools import combinations
from typing import get_args

import attrs

from rulekit.language import syntax
from rulekit.language.printer import show

CHOICES = {
    (syntax.Says, "speaker"): get_args(syntax.Speaker),
    (syntax.SaysSomething, "speaker"): get_args(syntax.Speaker),
    (syntax.Rewrite, "speaker"): get_args(syntax.Speaker),
    (syntax.Compare, "operator"): ("=", "!="),
    (syntax.Conclusion, "effect"): ("support", "oppose", "note"),
    (syntax.OnRivals, "policy"): get_args(syntax.RivalPolicy),
    (syntax.OnContradiction, "policy"): get_args(syntax.ContradictionPolicy),
    (syntax.Rule, "afterwards"): (False, True),
    (syntax.Scores, "rescale"): (False, True),
}
OTHER_KINDS = {
    "jointly": ("separately", "as sets"),
    "as one of": ("as any of",),
    "as any of": ("as one of",),
}
MAY_BE_EMPTY = ((syntax.ActPattern, "arguments"), (syntax.Rewrite, "clauses"))
DEFAULTS = (syntax.OnRivals("split evenly"), syntax.OnContradiction("split evenly"))
HALF = syntax.Number("0.5")


def mutants(tree):
    """Each edited tree, by a title that says where the edit is and what it does."""
    acts = {speaker: {} for speaker in get_args(syntax.Speaker)}
    for node in tree.walk():
        if isinstance(node, syntax.Says | syntax.Rewrite):
            acts[node.speaker][node.act.name] = None
    found = {}
    for title, mutant in _edits_inside(tree, acts):
        found.setdefault(mutant, title)
    assert len(set(found.values())) == len(found), "two mutants have one title"
    return {title: mutant for mutant, title in found.items() if mutant != tree}


def _brief(node):
    if isinstance(node, syntax.Track):
        return f"track {node.name}"
    return _line(node) if _inline(node) else show(node).splitlines()[0].removesuffix(":")


def _inline(node):
    named = syntax.Rule | syntax.Rewrite | syntax.Define | syntax.Track | syntax.Cases
    return not isinstance(node, named)


def _line(node):
    return " ".join(show(node).split())


def _edits_inside(node, acts):
    for field in node.__match_args__:
        value = getattr(node, field)
        items = value if isinstance(value, tuple) else (value,)
        for at, child in enumerate(items):
            if not isinstance(child, syntax.Node):
                continue
            put = partial(_put, node, field, at)
            if len(items) > 1 or (type(node), field) in MAY_BE_EMPTY:
                yield f"drop {_brief(child)}", put()
            for other in _replacements(child, acts):
                if _inline(child):
                    yield f"{_line(child)} → {' and '.join(map(_line, other))}", put(*other)
                else:
                    yield f"{_brief(child)} → {_difference(child, *other)}", put(*other)
            for title, other in _edits_inside(child, acts):
                yield f"{_brief(child)}: {title}", put(other)
        for (i, a), (j, b) in combinations(enumerate(items), 2):
            if type(a) is type(b) and isinstance(a, syntax.Case | syntax.Rewrite):
                yield (
                    f"swap {_brief(a)} and {_brief(b)}",
                    _put(_put(node, field, i, b), field, j, a),
                )


def _put(node, field, at, *new):
    old = getattr(node, field)
    value = (*old[:at], *new, *old[at + 1 :]) if isinstance(old, tuple) else new[0]
    return attrs.evolve(node, **{field: value})


def _difference(old, new):
    lines = show(old).splitlines()
    added = (line.strip() for line in show(new).splitlines() if line not in lines)
    return next(added, "no otherwise")


def _replacements(node, acts):
    """What may stand in the node's place: each a tuple of nodes."""
    if isinstance(node, syntax.Not | syntax.ExactlyOne):
        yield node.conditions
    if isinstance(node, syntax.Condition) and not isinstance(node, syntax.Not):
        yield (syntax.Not((node,)),)
    for changes in _changes(node, acts):
        if (other := attrs.evolve(node, **changes)) != node:
            yield (other,)
    if isinstance(node, syntax.Variable | syntax.Text):
        yield (syntax.Wildcard(),)


def _changes(node, acts):
    for field in node.__match_args__:
        yield from ({field: choice} for choice in CHOICES.get((type(node), field), ()))
    match node:
        case syntax.Says(speaker, act) | syntax.Rewrite(_, speaker, act):
            yield from ({"act": attrs.evolve(act, name=name)} for name in acts[speaker])
            if isinstance(node, syntax.Rewrite):
                yield {"otherwise": None}
        case syntax.RewriteAction():
            yield {"kind": "drop", "acts": ()}
        case syntax.Conclusion():
            yield {"effect": "forget", "value": None}
            yield {"chance": HALF}
        case syntax.Case():
            yield from ({"action": action, "value": None} for action in ("forget", "keep"))
            yield {"chance": HALF}
        case syntax.Parameter(value=value):
            yield from ({"value": syntax.Number(repr(value.value * x))} for x in (0, 0.5, 2))
        case syntax.Track(kind=kind, items=items):
            yield from ({"kind": other} for other in OTHER_KINDS.get(kind, ()))
            # A policy that a track leaves to the default can be another too.
            for line in DEFAULTS:
                if not any(type(item) is type(line) for item in items):
                    for policy in CHOICES[type(line), "policy"]:
                        if policy != line.policy:
                            yield {"items": (*items, type(line)(policy))}
