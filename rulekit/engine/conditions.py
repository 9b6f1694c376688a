"""Compiles conditions into searches for the bindings and guards under which they hold."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import attrs

from rulekit.engine.expressions import Bindings, ExpressionCompiler, Numbers
from rulekit.engine.guards import Guard, all_of, any_of, none_of
from rulekit.engine.patterns import (
    ActIndex,
    act_matcher,
    check_matches,
    match_all,
    matcher,
    reader,
    slot_matcher,
)
from rulekit.engine.sources import Source, Sources
from rulekit.engine.spelling import Spelling
from rulekit.language import syntax
from rulekit.language.binding import Names, Plan, Planner, Step, pick_of, variables
from rulekit.language.program import Program
from rulekit.model.frozen import EMPTY
from rulekit.model.ontology import Slot

SCORE, RANK = "user.score", "user.rank"

Row = tuple[Bindings, Guard]
Table = dict[tuple[str, ...], Guard]


@attrs.define
class Scene:
    """All that conditions can read: one reading of one turn."""

    numbers: Numbers
    system: ActIndex = EMPTY
    user: ActIndex = EMPTY
    phrases: frozenset[str] = frozenset()
    context: tuple[tuple[str, str], ...] = ()
    sources: Sources = EMPTY
    tables: dict[object, Table] = attrs.Factory(dict)
    """Answers already worked out, so that nested defines cost no more than flat ones."""


Search = Callable[[Scene, Bindings], Iterable[Row]]


class ConditionCompiler:
    """Compiles the conditions of one program over one ontology."""

    def __init__(self, program: Program, spelling: Spelling) -> None:
        self.spelling = spelling
        self.planner = Planner(program.defines, program.scorers)
        self.expressions = ExpressionCompiler({*program.parameters, SCORE, RANK}, program.scorers)
        self._program = program
        self._defines: dict[Plan, Search] = {}

    def clause(
        self, conditions: Sequence[syntax.Condition], bound: Names, outside: Names
    ) -> Search:
        """Conditions that must all hold. `bound` and `outside` are as in `Planner.plan`."""
        return self.join(self.planner.plan(conditions, bound, outside).steps)

    def join(self, steps: Sequence[Step]) -> Search:
        """Planned conditions, in their order."""
        searches = [(step.condition, self._search(step)) for step in steps]
        if len(searches) == 1:
            return searches[0][1]

        def search(scene: Scene, bindings: Bindings) -> list[Row]:
            rows: list[Row] = [(bindings, True)]
            for condition, inner in searches:
                extended: list[Row] = []
                for partial, held in rows:
                    for matched, guard in inner(scene, partial):
                        extended.append((matched, guard if held is True else all_of([held, guard])))
                    check_matches(len(extended), condition)
                if not (rows := extended):
                    break
            return rows

        return search

    def _search(self, step: Step) -> Search:
        match node := step.condition:
            case syntax.Says():
                return self._says(node)
            case syntax.SaysSomething(speaker):
                return _test(lambda scene, _: getattr(scene, speaker))
            case syntax.Mentions(phrase):
                return _test(lambda scene, _: phrase in scene.phrases)
            case syntax.Compare():
                compare = self.expressions.test([node])
                return _test(lambda scene, bindings: compare(scene.numbers, bindings))
            case syntax.ContextHas(key, value):
                return _select((key, value), lambda scene, _: dict.fromkeys(scene.context, True))
            case syntax.InList(item, name):
                if isinstance(item, syntax.Text):
                    item = syntax.Text(self.spelling.slot(item.text))
                rows = [(text,) for text in self.spelling.ontology.named_list(name)]
                return _lookup((item,), rows, step.bound)
            case syntax.Holds(name) if name in self._program.defines:
                return self._define(node, step.bound)
            case syntax.Holds("allows", (slot, value)):
                return self._allows(slot, value)
            case syntax.Holds(name, arguments):
                return _lookup(arguments, self._facts(name, len(arguments)), step.bound)
            case syntax.Believes(track, tense, slot, value):
                return self._read(f"{track} {tense}", slot, value, keep_pick=False)
            case syntax.Suggests(scorer, slot, value):
                return self._read(pick_of(scorer), slot, value, keep_pick=True)
            case syntax.Not(conditions):
                return _negation(self.clause(conditions, step.bound, frozenset()))
            case syntax.ExactlyOne():
                return self._exactly_one(node, step.outside)
        return _update_test(node)

    def _says(self, node: syntax.Says) -> Search:
        name, speaker = self.spelling.ontology.act_name(node.act.name), node.speaker
        matches = act_matcher(node.act, self.spelling)
        binds = bool(variables(node))

        def search(scene: Scene, bindings: Bindings) -> list[Row]:
            acts = getattr(scene, speaker).get(name, ())
            rows: list[Row] = [(way, True) for act in acts for way, _ in matches(bindings, act)]
            return rows if binds else rows[:1]

        return search

    def _facts(self, name: str, width: int) -> list[tuple[str, ...]]:
        ontology = self.spelling.ontology
        rows = list(ontology.facts.get(name, ()))
        if name == "domain":
            rows += [(slot.name, slot.domain) for slot in ontology.slots.values() if slot.domain]
        if name == "many":
            rows += [(slot.name,) for slot in ontology.slots.values() if slot.many]
        for fact in self._program.facts:
            if fact.name == name:
                rows.append(tuple(t.text for t in fact.arguments if isinstance(t, syntax.Text)))
        return [row for row in dict.fromkeys(rows) if len(row) == width]

    def _slots(
        self, term: syntax.Term
    ) -> Callable[[Mapping[str, Slot], Bindings], Iterable[tuple[Bindings, Slot]]]:
        """Gives the slots that a term may stand for, each with the bindings under which it does."""
        text_of, matches = reader(term), slot_matcher(term, self.spelling)
        literal = isinstance(term, syntax.Text)

        def find(slots: Mapping[str, Slot], bindings: Bindings) -> list[tuple[Bindings, Slot]]:
            if (text := text_of(bindings)) is None:
                return [(matches(bindings, name) or bindings, s) for name, s in slots.items()]
            slot = self.spelling.slot_among(slots, text) if literal else slots.get(text)
            return [(bindings, slot)] if slot else []

        return find

    def _allows(self, slot_term: syntax.Term, value_term: syntax.Term) -> Search:
        find, text_of, matches = self._slots(slot_term), reader(value_term), matcher(value_term)

        def search(_: Scene, bindings: Bindings) -> Iterator[Row]:
            for partial, slot in find(self.spelling.ontology.slots, bindings):
                if (text := text_of(partial)) is not None:
                    if slot.resolve(text) is not None:
                        yield partial, True
                elif isinstance(value_term, syntax.Wildcard):
                    yield partial, True
                else:
                    check_matches(slot.size, value_term)
                    yield from ((matches(partial, v) or partial, True) for v in slot.listed())

        return search

    def _read(
        self, name: str, slot_term: syntax.Term, value_term: syntax.Term, keep_pick: bool
    ) -> Search:
        find, text_of, matches = self._slots(slot_term), reader(value_term), matcher(value_term)

        def ways(source: Source, slot: Slot, bindings: Bindings) -> list[tuple[str | None, Guard]]:
            if isinstance(value_term, syntax.Unknown):
                return [(None, none_of([source.known(slot)]))]
            if isinstance(value_term, syntax.Wildcard) and not keep_pick:
                return [(None, source.known(slot))]
            if (text := text_of(bindings)) is None:
                return [(v, source.holds(slot, v)) for v in source.marginals[slot.name] if v]
            if isinstance(value_term, syntax.Text):
                text = slot.resolve(text) or text
            return [(text, source.holds(slot, text))]

        def search(scene: Scene, bindings: Bindings) -> Iterator[Row]:
            source = scene.sources[name]
            for partial, slot in find(source.slots, bindings):
                for value, guard in ways(source, slot, partial):
                    if guard is not False:
                        matched = (matches(partial, value) if value else None) or partial
                        if keep_pick:
                            matched = {**matched, name: source.picks.get((slot.name, value or ""))}
                        yield matched, guard

        return search

    def _define(self, call: syntax.Holds, bound: Names) -> Search:
        names = [parameter.name for parameter in self._program.defines[call.name].parameters]
        readers = [reader(term) for term in call.arguments]
        clauses = []
        for plan in self.planner.define_plans(call, bound):
            if plan not in self._defines:
                self._defines[plan] = self.join(plan.steps)
            clauses.append(self._defines[plan])

        def table(scene: Scene, bindings: Bindings) -> Table:
            key = (call.name, *[text_of(bindings) for text_of in readers])
            if key not in scene.tables:
                given = {
                    n: text for n, text in zip(names, key[1:], strict=True) if text is not None
                }
                rows = (row for clause in clauses for row in clause(scene, given))
                scene.tables[key] = _distinct(names, rows)
            return scene.tables[key]

        return _select(call.arguments, table)

    def _exactly_one(self, node: syntax.ExactlyOne, outside: Names) -> Search:
        plan = self.planner.plan(node.conditions, outside=outside)
        inner = self.join(plan.steps)
        each = [variable.name for variable in node.each]
        names = [*each, *sorted((plan.bound & variables(node)).difference(each))]

        def table(scene: Scene, _: Bindings) -> Table:
            if inner not in scene.tables:
                groups: dict[tuple[str, ...], Table] = {}
                for texts, guard in _distinct(names, inner(scene, EMPTY)).items():
                    groups.setdefault(texts[: len(each)], {})[texts] = guard
                scene.tables[inner] = {
                    texts: all_of([guard, none_of(g for t, g in group.items() if t != texts)])
                    for group in groups.values()
                    for texts, guard in group.items()
                }
            return scene.tables[inner]

        return _select([syntax.Variable(name) for name in names], table)


def _test(holds: Callable[[Scene, Bindings], object]) -> Search:
    return lambda scene, bindings: [(bindings, True)] if holds(scene, bindings) else []


def _negation(inner: Search) -> Search:
    def search(scene: Scene, bindings: Bindings) -> list[Row]:
        guard = none_of([guard for _, guard in inner(scene, bindings)])
        return [] if guard is False else [(bindings, guard)]

    return search


def _distinct(names: Sequence[str], rows: Iterable[Row]) -> Table:
    """Each set of values that the variables take, with the guard under which they do."""
    guards: dict[tuple[str, ...], list[Guard]] = {}
    for bindings, guard in rows:
        guards.setdefault(tuple([bindings[name] for name in names]), []).append(guard)
    return {texts: any_of(ways) for texts, ways in guards.items()}


def _select(terms: Sequence[syntax.Term], table: Callable[[Scene, Bindings], Table]) -> Search:
    """The rows of a table that fit the terms."""
    matchers = [matcher(term) for term in terms]
    return lambda scene, bindings: [
        (matched, guard)
        for texts, guard in table(scene, bindings).items()
        if guard is not False and (matched := match_all(matchers, bindings, texts)) is not None
    ]


def _lookup(terms: Sequence[syntax.Term], rows: Iterable[tuple[str, ...]], bound: Names) -> Search:
    """Constant rows, indexed by the terms whose text is known when the condition runs."""
    known = [
        (column, reader(term))
        for column, term in enumerate(terms)
        if isinstance(term, syntax.Text)
        or (isinstance(term, syntax.Variable) and term.name in bound)
    ]
    index: dict[tuple[str | None, ...], Table] = {}
    for row in rows:
        index.setdefault(tuple(row[column] for column, _ in known), {})[row] = True
    return _select(terms, lambda _, b: index.get(tuple([text_of(b) for _, text_of in known]), {}))


# Where an update case finds what its tests read, among its bindings.
SLOT_AT_HAND, SUPPORTED, CURRENT, OPPOSED = "the slot", "the new", "the current", "is opposed"


def _update_test(node: syntax.Condition) -> Search:
    if isinstance(node, syntax.CurrentOpposed):
        return _test(lambda _, bindings: bindings[OPPOSED])
    assert isinstance(node, syntax.Supported | syntax.CurrentIs)
    key, term = SUPPORTED if isinstance(node, syntax.Supported) else CURRENT, node.value
    if isinstance(term, syntax.Unknown):
        return _test(lambda _, bindings: bindings[key] is None)
    if isinstance(term, syntax.Text):
        return _test(lambda _, b: b[key] == (b[SLOT_AT_HAND].resolve(term.text) or term.text))
    return _select([term], lambda _, bindings: {(bindings[key],): True} if bindings[key] else {})
