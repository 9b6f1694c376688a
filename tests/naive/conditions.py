"""Finds every way in which conditions hold, once all choices that they read are made.

An `env` maps a scope and a variable's name to its text. Each call of a define has its own scope.
"""

import itertools
import math
import re
from collections import defaultdict

import attrs

from rulekit.language import syntax
from rulekit.language.word_patterns import plain_texts
from rulekit.model.names import slots_named_like
from tests.naive import expressions, values


@attrs.frozen
class Link:
    """A define's parameter, which equals the argument in the caller's scope."""

    parameter: syntax.Variable
    inner: object
    argument: syntax.Term


@attrs.frozen(kw_only=True)
class Scene:
    """All that conditions can see."""

    model: object
    context: dict = attrs.Factory(dict)
    facts: dict = attrs.Factory(dict)
    """The turn's own."""
    system: frozenset = frozenset()
    user: frozenset = frozenset()
    score: float = 1.0
    rank: int = 1
    words: str = ""
    source: object = None
    """From a `had`, `has` or `suggests` to its slots, each with a function that reads it."""
    current: str | None = None
    outcome: object = None


def bind(term, text, env, scope, spelling=str):
    """`env` with the term standing for the text, or `None` if it cannot."""
    if env is None or text is None:
        return env if isinstance(term, syntax.Unknown) else None
    match term:
        case syntax.Variable(name):
            return (
                {**env, (scope, name): text}
                if expressions.alike(env.get((scope, name), text), text)
                else None
            )
        case syntax.Text(literal):
            return env if expressions.alike(spelling(literal), text) else None
    return env if isinstance(term, syntax.Wildcard) else None


def text_of(term, env, scope=None):
    if isinstance(term, syntax.Variable):
        return env.get((scope, term.name))
    return term.text if isinstance(term, syntax.Text) else None


def matches(pattern, act, model, env, scope=None):
    """Each way in which the act has the pattern's arguments, with the arguments used."""
    if model.ontology.act_name(pattern.name) != act.name:
        return
    for used in itertools.product(act.arguments, repeat=len(pattern.arguments)):
        found = env
        for wanted, (slot, value) in zip(pattern.arguments, used, strict=True):
            found = bind(wanted.slot, slot, found, scope, model.slot_name)
            if wanted.value is None or value is None:
                found = found if wanted.value is value else None
            else:
                found = bind(wanted.value, value, found, scope, model.speller(slot))
        if found is not None:
            yield found, used


def meaning_in(scene, env, scope=None):
    def meaning(node):
        if isinstance(node, syntax.Variable):
            return env[scope, node.name]
        scorer, _, report = node.text.rpartition(".")
        if scorer in scene.model.program.scorers:
            return env[scope, f"{scorer} suggests"].get(report, math.nan)
        own = {"user.score": scene.score, "user.rank": scene.rank}
        return (scene.model.parameters | own).get(node.text)

    return meaning


def solve(conditions, scene, env, scope=None):
    return _solve([(condition, scope) for condition in conditions], scene, env)


def _solve(pending, scene, env):
    if not pending:
        yield env
        return

    def lateness(item):
        match item:
            case (Link(parameter, inner, argument), scope):
                return 0 if text_of(parameter, env, inner) or text_of(argument, env, scope) else 4
            case (syntax.Let(), _):
                return 4.5
            case (syntax.Not() | syntax.Compare() | syntax.Holds("within" | "overlaps"), _):
                return 5
            case (syntax.Holds("allows"), _):
                return 3  # An open slot allows values that it cannot list.
        return 2 if isinstance(item[0], syntax.Believes | syntax.Suggests) else 1

    (condition, scope), *rest = sorted(pending, key=lateness)
    if isinstance(condition, syntax.Holds) and condition.name in scene.model.program.defines:
        define, inner = scene.model.program.defines[condition.name], object()
        pairs = zip(define.parameters, condition.arguments, strict=True)
        links = [(Link(parameter, inner, argument), scope) for parameter, argument in pairs]
        for clause in define.clauses:
            yield from _solve([*links, *((c, inner) for c in clause.conditions), *rest], scene, env)
        return
    for found in _ways(condition, scene, env, scope):
        if found is not None:
            yield from _solve(rest, scene, found)


def _ways(condition, scene, env, scope):
    model = scene.model
    match condition:
        case Link(parameter, inner, argument):
            text = text_of(argument, env, scope) or text_of(parameter, env, inner)
            return [bind(argument, text, bind(parameter, text, env, inner), scope)]
        case syntax.Says(speaker, pattern):
            acts = getattr(scene, speaker)
            return [found for act in acts for found, _ in matches(pattern, act, model, env, scope)]
        case syntax.ContextHas(key, value):
            return [
                bind(value, v, bind(key, k, env, scope), scope) for k, v in scene.context.items()
            ]
        case syntax.InList(item, name):
            return [bind(item, x, env, scope, model.slot_name) for x in _listed(name, model)]
        case syntax.Holds(name, terms):
            return _rows(name, terms, scene, env, scope)
        case syntax.Let(variable, expression):
            result = expressions.evaluate(expression, meaning_in(scene, env, scope))
            return [bind(variable, expressions.spelled(result), env, scope)]
        case syntax.Fits(_, table):
            fitted = [name for name in model.ontology.tables if _fits(name, condition, scene)]
            return [bind(table, name, env, scope) for name in fitted]
        case syntax.Believes() | syntax.Suggests():
            return _reads(condition, scene, env, scope)
        case syntax.ExactlyOne():
            return _only(condition, scene, env, scope)
        case syntax.Supported(term):
            return [bind(term, scene.outcome.supported, env, scope)]
        case syntax.CurrentIs(term):
            return [bind(term, scene.current, env, scope)]
    return [env] if _passes(condition, scene, env, scope) else []


def _passes(test, scene, env, scope):
    match test:
        case syntax.SaysSomething(speaker):
            return bool(getattr(scene, speaker))
        case syntax.Mentions(phrase):
            words, wanted = (
                " ".join(re.findall(r"\w+", t.casefold())) for t in (scene.words, phrase)
            )
            return f" {wanted} " in f" {words} "
        case syntax.CurrentOpposed():
            return scene.current is not None and scene.current in scene.outcome.opposed
        case syntax.Not(conditions):
            return next(solve(conditions, scene, env, scope), None) is None
    return expressions.holds(test, meaning_in(scene, env, scope))


def _listed(name, model):
    if name not in model.program.wordings:
        return model.ontology.named_list(name)
    texts = [t for p in model.program.wordings[name].patterns for t in plain_texts(p.pattern)]
    return slots_named_like(model.ontology, texts)


def _fits(name, condition, scene):
    table = scene.model.ontology.tables[name]
    goal = scene.source(syntax.Believes(condition.track, "has", None, None))

    def agrees(column, cell):
        held = list(goal[column]()) if column in goal else []
        if not held or not cell or "dontcare" in (cell, *held) or expressions.alike(cell, *held):
            return True
        return values.overlaps(values.parse(cell), values.parse(*held))

    return any(all(map(agrees, table.columns, row)) for row in scene.facts.get(name, table.rows))


def _rows(name, terms, scene, env, scope):
    model, tables = scene.model, scene.model.ontology.tables
    slots = model.ontology.slots.values()
    if name in ("within", "overlaps"):
        given = [values.parse(text_of(term, env, scope)) for term in terms]
        yield env if getattr(values, name)(*given) else None
        return
    if name == "allows":
        given = text_of(terms[1], env, scope)
        for slot in slots:
            found = bind(terms[0], slot.name, env, scope, model.slot_name)
            for value in filter(slot.resolve, [given] if given else slot.listed()):
                yield bind(terms[1], value, found, scope)
        return
    written = (fact.arguments for fact in model.program.facts if fact.name == name)
    rows = {
        "domain": [(slot.name, slot.domain) for slot in slots if slot.domain],
        "many": [(slot.name,) for slot in slots if slot.many],
        "typed": [(slot.name, slot.type) for slot in slots if slot.type],
        "column": [(table, column) for table in tables for column in tables[table].columns],
        "now": [scene.context.get("now", "T").split("T")],
        **{table: tables[table].rows for table in tables},
        **scene.facts,
    }.get(
        name, [*model.ontology.facts.get(name, ()), *([text_of(t, {}) for t in w] for w in written)]
    )
    for row in rows:
        found = None if None in row else env
        for term, text in zip(terms, row, strict=True):
            if text or not isinstance(term, syntax.Wildcard):
                found = bind(term, text or None, found, scope)
        yield found


def _reads(condition, scene, env, scope):
    for slot, read in scene.source(condition).items():
        at_slot = bind(condition.slot, slot, env, scope, scene.model.slot_name)
        if at_slot is None:
            continue
        spell = scene.model.speller(slot, getattr(condition, "track", None))
        for value, reports in read().items() or [(None, {})]:
            found = bind(condition.value, value, at_slot, scope, spell)
            if found is not None and isinstance(condition, syntax.Suggests):
                found = {**found, (scope, f"{condition.scorer} suggests"): reports}
            yield found


def _only(condition, scene, env, scope):
    named = {node.name for node in condition.walk() if isinstance(node, syntax.Variable)}
    groups = defaultdict(set)
    for found in solve(condition.conditions, scene, {}, scope):
        values = frozenset((name, found[scope, name]) for name in named if (scope, name) in found)
        groups[tuple(found[scope, variable.name] for variable in condition.each)].add(values)
    for group in groups.values():
        if len(group) == 1:
            found = env
            for name, text in group.pop():
                found = bind(syntax.Variable(name), text, found, scope)
            yield found
