"""Compiles the conditions that look something up: in rows, a built-in, a track or a scorer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from rulekit import limits
from rulekit.engine.expressions import Bindings
from rulekit.engine.facts import FactTable
from rulekit.engine.guards import Choice, Guard, Predicate, none_of
from rulekit.engine.patterns import matcher, row_matcher, text_getter
from rulekit.engine.planning import columns_of
from rulekit.engine.relations import Relations
from rulekit.engine.scene import GuardedRows, Match, Scene, Search
from rulekit.engine.sources import Source
from rulekit.engine.spelling import Spelling
from rulekit.language import resolved
from rulekit.language.binding import Step, is_given
from rulekit.model.ontology import Slot
from rulekit.model.sameness import Verbatim, folded

_SlotFinder = Callable[[Mapping[str, Slot], Iterable[str], Bindings], list[tuple[Bindings, Slot]]]


def select(
    terms: Sequence[resolved.Term], rows: Callable[[Scene, Bindings], GuardedRows]
) -> Search:
    """The rows that fit the terms."""
    matches = row_matcher(terms)
    return lambda scene, bindings: [
        (matched, guard)
        for texts, guard in rows(scene, bindings).items()
        if guard is not False and (matched := matches(bindings, texts)) is not None
    ]


def look_up(
    terms: Sequence[resolved.Term], table: FactTable, step: Step, fact: str | None
) -> Search:
    """Constant rows, by the terms whose text is known. A turn may bring its own for a `fact`."""
    given, wanted = columns_of(terms, step)
    read = tuple(sorted((*given, *wanted)))
    getters = [text_getter(terms[at]) for at in given]
    matches, usual = row_matcher([terms[at] for at in read]), table.index(given, read)

    def search(scene: Scene, bindings: Bindings) -> list[Match]:
        index, facts = usual, scene.setting.facts
        if facts and fact and fact in facts:
            index = facts[fact].index(given, read)
        rows = index.get(tuple([folded(text_of(bindings) or "") for text_of in getters]), ())
        return [(matched, True) for row in rows if (matched := matches(bindings, row)) is not None]

    return search


def _slot_finder(term: resolved.Term, spelling: Spelling) -> _SlotFinder:
    """Gives the slots that a term stands for. One that has no text is each of the candidates."""
    text_of, matches = text_getter(term), matcher(term)
    is_literal = isinstance(term, resolved.Text)

    def find(
        slots: Mapping[str, Slot], candidates: Iterable[str], bindings: Bindings
    ) -> list[tuple[Bindings, Slot]]:
        if (text := text_of(bindings)) is None:
            return [(matches(bindings, name) or bindings, slots[name]) for name in candidates]
        slot = slots.get(text) or spelling.slot_among(slots, text, aliases=is_literal)
        return [(bindings, slot)] if slot else []

    return find


def solve(node: resolved.BuiltinCall, step: Step, spelling: Spelling) -> Search:
    """A built-in relation whose rows are worked out."""
    relation, slots = node.relation, spelling.ontology.slots
    assert relation.solve
    rows_of, has_slot = relation.solve, relation.takes[0] == "slot"
    find = _slot_finder(node.arguments[0], spelling)
    others = node.arguments[has_slot:]
    getters, matches = list(map(text_getter, others)), row_matcher(others)
    binds = step.binds & resolved.variables(*others)
    most = limits.MATCHES + 1 if binds else 1

    def search(scene: Scene, bindings: Bindings) -> list[Match]:
        found: list[Match] = []
        for partial, slot in find(slots, slots, bindings) if has_slot else [(bindings, None)]:
            texts = [text_of(partial) for text_of in getters]
            rows = rows_of(scene.setting, slot, *texts) if slot else rows_of(scene.setting, *texts)
            ways = (matches(partial, row[has_slot:]) for row in rows)
            found += islice(((way, True) for way in ways if way is not None), most)
            if len(found) > limits.MATCHES:
                break
        return found

    return search


def read_source(
    node: resolved.Believes | resolved.Suggests, step: Step, spelling: Spelling
) -> Search:
    """A track or a scorer. It does not branch: each value that it may have gets a guard."""
    if isinstance(node, resolved.Believes):
        name, keeps_pick = f"{node.track} {node.tense}", False
    else:
        name = resolved.pick_of(node.scorer)
        keeps_pick = name in step.wanted
    find, term = _slot_finder(node.slot, spelling), node.value
    text_of, matches, exact = text_getter(term), matcher(term), spelling.exact_slots
    is_unknown = isinstance(term, resolved.Unknown)
    is_any = not keeps_pick and not is_given(term, step.bound | step.wanted) and term != node.slot

    def ways(source: Source, slot: Slot, bindings: Bindings) -> list[tuple[str | None, Guard]]:
        if is_unknown:
            return [(None, none_of([source.known(slot)]))]
        if is_any:
            return [(None, source.known(slot))]
        values = source.marginals[slot.name]
        if (text := text_of(bindings)) is None:
            return [(value, source.holds(slot, value)) for value in values if value]
        if isinstance(term, resolved.Text):
            text = slot.resolve(text) or text
        if text not in values and slot.name not in exact and type(text) is not Verbatim:
            text = source.spellings[slot.name].get(folded(text), text)
        return [(text, source.holds(slot, text))]

    def search(scene: Scene, bindings: Bindings) -> list[Match]:
        source, found = scene.sources[name], list[Match]()
        for partial, slot in find(
            source.slots, source.slots if is_unknown else source.held, bindings
        ):
            for value, guard in ways(source, slot, partial):
                if guard is not False:
                    text = value and (Verbatim(value) if slot.name in exact else value)
                    matched = (matches(partial, text) if text else None) or partial
                    if keeps_pick:
                        matched = {**matched, name: source.picks.get((slot.name, value or ""))}
                    found.append((matched, guard))
        return found

    return search


def fits(node: resolved.Fits, relations: Relations, spelling: Spelling) -> Search:
    """Whether a row of a table agrees with the updated goal. Each goal settles that guard."""
    matches, source, tables = matcher(node.table), f"{node.track} has", []
    for name, written in spelling.ontology.tables.items():
        table = relations.fact(name, len(written.columns))
        columns = tuple(at for at, slot in table.slots.items() if not slot.many)
        choices = tuple(Choice(source, table.slots[at].name) for at in columns)
        tables.append((name, table, columns, choices))
        table.fits(columns)

    def search(scene: Scene, bindings: Bindings) -> list[Match]:
        found: list[Match] = []
        for name, usual, columns, choices in tables:
            if (matched := matches(bindings, name)) is not None:
                table, slots = (
                    (scene.setting.facts or {}).get(name, usual),
                    scene.sources[source].slots,
                )
                tracked = [
                    (c, choice)
                    for c, choice in zip(columns, choices, strict=True)
                    if choice.slot in slots
                ]
                guard = Predicate(
                    table.fits(tuple(c for c, _ in tracked)), tuple(c for _, c in tracked)
                )
                found.append((matched, guard if tracked else True))
        return found

    return search
