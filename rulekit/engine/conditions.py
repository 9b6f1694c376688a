"""Compiles conditions into searches for the bindings and guards under which they hold."""

from collections.abc import Callable, Iterable, Sequence
from typing import assert_never

from rulekit import limits
from rulekit.engine import lookups
from rulekit.engine.expressions import Bindings, compile_expression
from rulekit.engine.guards import Guard, all_of, any_of, none_of
from rulekit.engine.patterns import act_matcher, argument_matcher, matcher, text_getter
from rulekit.engine.planning import JoinPlanner, Triggers, terms_of
from rulekit.engine.relations import Relations
from rulekit.engine.scene import GuardedRows, Match, Scene, Search, too_many_matches
from rulekit.engine.spelling import Spelling
from rulekit.language import resolved
from rulekit.language.binding import Plan, Step, counted_by
from rulekit.language.program import Program
from rulekit.language.resolved import Names
from rulekit.model.frozen import EMPTY
from rulekit.model.sameness import Verbatim, folded, same

_DefineRows = Callable[[Scene, tuple[str | None, ...]], GuardedRows]

# Where an update case finds what its tests read, among its bindings.
SLOT_AT_HAND, SUPPORTED, CURRENT, OPPOSED = "the slot", "the new", "the current", "is opposed"


class ConditionCompiler:
    """Compiles the conditions of one program over one ontology."""

    def __init__(self, program: Program, spelling: Spelling) -> None:
        self.spelling, self.defines = spelling, program.defines
        self.relations = Relations(program, spelling.ontology)
        self.planner = JoinPlanner(program.defines, self.relations)
        self.triggers = Triggers(program.defines, self.relations, spelling.ontology)
        self._compiled_defines: dict[int, _DefineRows] = {}

    def clause(
        self, conditions: Sequence[resolved.Condition], bound: Names, outside: Names
    ) -> Search:
        """Conditions that must all hold. `bound` and `outside` are as in `Planner.plan`."""
        return self.join(self.planner.plan(conditions, bound, outside).steps)

    def join(self, steps: Sequence[Step]) -> Search:
        """Planned conditions, in their order."""
        searches = [(step.condition.place, self._search(step)) for step in steps]

        def search(scene: Scene, bindings: Bindings) -> list[Match]:
            rows: list[Match] = [(bindings, True)]
            for place, inner in searches:
                extended: list[Match] = []
                for partial, held in rows:
                    if held is True:
                        extended += inner(scene, partial)
                    else:
                        for way, guard in inner(scene, partial):
                            if both := held if guard is True else all_of([held, guard]):
                                extended.append((way, both))
                    if len(extended) > limits.MATCHES:
                        raise too_many_matches(limits.MATCHES, place)
                if not extended:
                    return extended
                if len(rows := extended) > 1:
                    scene.count(len(rows), place)
            return rows

        return search

    def _search(self, step: Step) -> Search:
        match node := step.condition:
            case resolved.Says():
                return self._says(node, step)
            case resolved.SaysSomething(speaker):
                return _test(lambda scene, _: getattr(scene, speaker))
            case resolved.Mentions(phrase):
                return _test(lambda scene, _: phrase in scene.phrases)
            case resolved.ContextHas(key, value):
                return lookups.select([_verbatim(key), _verbatim(value)], _context_rows)
            case resolved.Believes() | resolved.Suggests():
                return lookups.read_source(node, step, self.spelling)
            case resolved.Fits():
                return lookups.fits(node, self.relations, self.spelling)
            case resolved.FactLookup() | resolved.BuiltinCall() | resolved.InList():
                if (table := self.relations.table_of(node)) is None:
                    assert isinstance(node, resolved.BuiltinCall)
                    return lookups.solve(node, step, self.spelling)
                terms = terms_of(node)
                if isinstance(node, resolved.InList):
                    terms = (self.spelling.slot_term(node.item),)
                fact = node.name if isinstance(node, resolved.FactLookup) else None
                return lookups.look_up(terms, table, step, fact)
            case resolved.DefineCall():
                return self._define(node, step)
            case resolved.Compare():
                compare = compile_expression(node.call, "truth")
                return _test(lambda scene, bindings: compare(scene.numbers, bindings))
            case resolved.Let():
                return _let(node)
            case resolved.Not(conditions, needs):
                return _negation(conditions, self.clause(conditions, needs, frozenset()))
            case resolved.ExactlyOne():
                return self._exactly_one(node)
            case resolved.Supported(term):
                return _update_test(SUPPORTED, term)
            case resolved.CurrentIs(term):
                return _update_test(CURRENT, term)
            case resolved.CurrentOpposed():
                return _test(lambda _, bindings: bindings[OPPOSED])
            case _:
                assert_never(node)

    def _says(self, node: resolved.Says, step: Step) -> Search:
        name, speaker = self.spelling.ontology.act_name(node.act.name), node.speaker
        most = None if step.wanted else 1
        if len(node.act.arguments) == 1:  # Most patterns have one, and this way is the quicker.
            has = argument_matcher(node.act.arguments[0], self.spelling)
            return lambda scene, bindings: [
                (way, True)
                for act in getattr(scene, speaker).get(name, ())
                for slot, value in act.arguments
                if (way := has(bindings, slot, value)) is not None
            ][:most]
        matches = act_matcher(node.act, self.spelling)

        def search(scene: Scene, bindings: Bindings) -> list[Match]:
            found: list[Match] = []
            for act in getattr(scene, speaker).get(name, ()):
                ways = matches(bindings, act)
                scene.count(len(ways), node.place)
                found += [(way, True) for way, _ in ways]
            return found[:most]

        return search

    def _define(self, call: resolved.DefineCall, step: Step) -> Search:
        define, plans = self.defines[call.name], self.planner.define_plans(call, step.bound)
        if id(plans) not in self._compiled_defines:
            self._compiled_defines[id(plans)] = self._define_rows(define, plans)
        rows_for = self._compiled_defines[id(plans)]
        getters = [text_getter(term) for term in call.arguments]
        return lookups.select(
            call.arguments,
            lambda scene, bindings: rows_for(scene, tuple([get(bindings) for get in getters])),
        )

    def _define_rows(self, define: resolved.Define, plans: Sequence[Plan]) -> _DefineRows:
        """The rows of a define for some arguments, worked out once in a scene.

        One that reads nothing of the hypothesis is worked out once for all those of a turn.
        One that only joins constant facts is worked out once for all turns of the same date.
        """
        names = [parameter.name for parameter in define.parameters]
        clauses = [
            (node, self.join(plan.steps)) for node, plan in zip(define.clauses, plans, strict=True)
        ]
        reads = define.reads
        is_constant = reads == resolved.Reads(relations=reads.relations)
        reads_user = any(speaker == "user" for speaker, _ in reads.acts)
        is_shared = not (reads_user or reads.phrases or "score" in reads.turn)
        updated = {track for track, tense in reads.tracks if tense == "has"}
        # As a key, a verbatim text would pass for a plain one.
        lasting: dict[object, GuardedRows] | None = (
            {} if is_constant and not self.spelling.exact_slots else None
        )

        def rows_for(scene: Scene, texts: tuple[str | None, ...]) -> GuardedRows:
            known, key = scene.tables, (define.name, texts, scene.setting.today)
            if lasting is not None and not scene.setting.facts:
                known = lasting
                if len(known) >= limits.MEMO_ENTRIES:
                    known.clear()
            elif is_shared and scene.updated not in updated:
                known = scene.turn_tables
            if (found := known.get(key)) is None:
                given = {n: text for n, text in zip(names, texts, strict=True) if text is not None}
                matches: list[Match] = []
                for node, search in clauses:
                    if scene.may_hold(node):
                        matches += search(scene, given)
                found = known[key] = _distinct(names, matches) if matches else {}
            return found

        return rows_for

    def _exactly_one(self, node: resolved.ExactlyOne) -> Search:
        each = [variable.name for variable in node.each]
        names = [*each, *sorted(counted_by(node).difference(each))]
        inner = self.clause(node.conditions, frozenset(), frozenset(names))

        def rows(scene: Scene, _: Bindings) -> GuardedRows:
            if inner not in scene.tables:
                groups: dict[tuple[str, ...], GuardedRows] = {}
                for texts, guard in _distinct(names, inner(scene, EMPTY)).items():
                    groups.setdefault(_identity(texts[: len(each)]), {})[texts] = guard
                scene.count(sum(len(group) ** 2 for group in groups.values()) // 10, node.place)
                scene.tables[inner] = {
                    texts: all_of([guard, none_of(g for t, g in group.items() if t != texts)])
                    for group in groups.values()
                    for texts, guard in group.items()
                }
            return scene.tables[inner]

        return lookups.select([resolved.Variable(name) for name in names], rows)


def _test(holds: Callable[[Scene, Bindings], object]) -> Search:
    return lambda scene, bindings: [(bindings, True)] if holds(scene, bindings) else []


def _verbatim(term: resolved.Term) -> resolved.Term:
    """A program writes the context, so a literal must agree with it to the letter."""
    return resolved.Text(Verbatim(term.text)) if isinstance(term, resolved.Text) else term


def _context_rows(scene: Scene, _: Bindings) -> GuardedRows:
    return dict.fromkeys(scene.setting.context, True)


def _let(node: resolved.Let) -> Search:
    compute, matches = compile_expression(node.expression, "text"), matcher(node.variable)

    def search(scene: Scene, bindings: Bindings) -> list[Match]:
        text = compute(scene.numbers, bindings)
        usable = text is not None and len(text) <= limits.TEXT_CHARACTERS
        return [(way, True)] if usable and (way := matches(bindings, text)) is not None else []

    return search


def _negation(conditions: Sequence[resolved.Condition], inner: Search) -> Search:
    def search(scene: Scene, bindings: Bindings) -> list[Match]:
        if not (all(map(scene.may_hold, conditions)) and (matches := inner(scene, bindings))):
            return [(bindings, True)]
        guard = matches[0][1] is not True and none_of([guard for _, guard in matches])
        return [] if guard is False else [(bindings, guard)]

    return search


def _identity(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple([text if type(text) is Verbatim else folded(text) for text in texts])


def _distinct(names: Sequence[str], matches: Sequence[Match]) -> GuardedRows:
    """Each set of values that the variables take, with the guard under which they do."""
    if len(matches) == 1:
        return {tuple([matches[0][0][name] for name in names]): matches[0][1]}
    found: dict[tuple[str, ...], tuple[tuple[str, ...], list[Guard]]] = {}
    for bindings, guard in matches:
        texts = tuple([bindings[name] for name in names])
        found.setdefault(_identity(texts), (texts, []))[1].append(guard)
    return {texts: any_of(guards) for texts, guards in found.values()}


def _update_test(key: str, term: resolved.Term) -> Search:
    if isinstance(term, resolved.Unknown):
        return _test(lambda _, bindings: bindings[key] is None)
    if isinstance(term, resolved.Text):
        return _test(
            lambda _, b: b[key] and same(b[key], b[SLOT_AT_HAND].resolve(term.text) or term.text)
        )
    return lookups.select(
        [term], lambda _, bindings: {(bindings[key],): True} if bindings[key] else {}
    )
