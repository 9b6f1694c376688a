"""The slots and values that a file spells out are the ontology's, or a track's own."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from rulekit.diagnostics import did_you_mean
from rulekit.language import syntax
from rulekit.language.checks.expressions import is_number
from rulekit.language.checks.relations import BUILT_IN
from rulekit.language.checks.sites import every, pair_of, scripts
from rulekit.language.findings import Findings
from rulekit.language.layout import layout_of, needs_ontology
from rulekit.language.program import Program, Track
from rulekit.model.belief import Layout
from rulekit.model.ontology import LISTS, Ontology, Slot, fold

_CANDIDATES = 10_000
"""The most values of one slot among which a suggestion is sought."""


class _Miss(NamedTuple):
    code: str
    message: str
    word: syntax.Text | syntax.Name
    known: Iterable[str]
    doubtful: bool = False
    """It may well be meant, so only `check` speaks of it, and only to warn."""


def warn(program: Program, ontology: Ontology, findings: Findings) -> None:
    """Warn once of each name in the user's own rules that the ontology lacks."""
    _report(_Vocabulary(program, ontology).in_rules(), program, findings, strict=False)


def check(program: Program, ontology: Ontology | None, findings: Findings) -> None:
    """As `warn`, but in the main file and its tests each such name is an error."""
    vocabulary = _Vocabulary(program, ontology)
    _report([*vocabulary.in_rules(), *vocabulary.in_scripts()], program, findings, strict=True)


def _known_layouts(program: Program, ontology: Ontology | None) -> dict[str, Layout]:
    """The layout of each track that has one: with no ontology, of those that need none."""
    return {
        name: layout_of(track, ontology or Ontology(()))
        for name, track in program.tracks.items()
        if ontology or not needs_ontology(track)
    }


def _report(misses: Iterable[_Miss], program: Program, findings: Findings, strict: bool) -> None:
    warned = set()
    for code, message, word, known, doubtful in misses:
        source = program.source_of(word.place)
        if findings.full or word.text in findings.skipped:
            continue
        if strict and source is program.sources[0]:
            severity: Literal["error", "warning"] = "warning" if doubtful else "error"
            findings.report(severity, code, message, word.place, _hint(word.text, known))
        elif not (source.bundled or doubtful or message in warned):
            warned.add(message)
            findings.warning(code, message, word.place, _hint(word.text, known))


def _hint(text: str, known: Iterable[str]) -> str:
    return did_you_mean(text, known) or "correct it, or add it to the ontology"


class _Vocabulary:
    def __init__(self, program: Program, ontology: Ontology | None) -> None:
        self._program = program
        self._ontology = ontology or Ontology(())
        self._has_ontology = ontology is not None
        self._layouts = _known_layouts(program, ontology)
        self._slots: dict[str, list[Slot]] = {}
        for slots in (self._ontology.slots, *(layout.slots for layout in self._layouts.values())):
            for slot in slots.values():
                self._slots.setdefault(fold(slot.name), []).append(slot)
        consumed = [pair_of(a) for rewrite in program.rewrites for a in rewrite.act.arguments]
        self._consumed = {(_folded(slot), _folded(value)) for slot, value in consumed}
        members = (t for t in program.tracks.values() if t.kind in ("as one of", "as any of"))
        names = [slot.name for slots in self._slots.values() for slot in slots]
        names += [item.text for track in members for item in track.over if item.text not in LISTS]
        names += [slot.text for slot, _ in consumed if isinstance(slot, syntax.Text)]
        self._names = {*names, *self._ontology.requestable}
        self._folded_names = set(map(fold, self._names))
        # An act may carry more than slots: `select(domain = hotel)`, or `inform(city = rome)` where
        # a fact says which slots take a city.
        facts = self._ontology.facts
        told = [*BUILT_IN, *facts, *(fact.name for fact in program.facts)]
        told += [text.text for text in every(syntax.Text, program.facts)]
        told += [text for rows in facts.values() for row in rows for text in row]
        self._act_arguments = self._folded_names.union(map(fold, told))

    def in_rules(self) -> Iterator[_Miss]:
        program = self._program
        for track in program.tracks.values():
            yield from self._in_track(track)
        for matcher in (*program.defines.values(), *program.switches.values()):
            yield from self._in_conditions(matcher)
            yield from self._in_comparisons(matcher, {pair_of(n)[0] for n in matcher.walk()})

    def in_scripts(self) -> Iterator[_Miss]:
        for script in scripts(self._program):
            yield from self._in_conditions(script)

    def _in_track(self, track: Track) -> Iterator[_Miss]:
        yield from self._in_comparisons(track.update, {syntax.Variable("slot")})
        if not (layout := self._layouts.get(track.name)):
            return
        for item in track.over if track.kind in ("jointly", "separately", "as sets") else ():
            if (item.quoted or item.text not in LISTS) and not self._find(layout, item.text):
                message = f"the ontology has no informable slot '{item.text}'"
                yield _Miss("unknown-slot", message, item, [*self._ontology.slots, *LISTS])
        for rule in track.rules:
            yield from self._in_layout(layout, *pair_of(rule.conclusion))
        for node in track.update.walk():
            if isinstance(node, syntax.Case | syntax.Supported | syntax.CurrentIs):
                slots = list(layout.slots.values())
                yield from self._value(slots, node.value, f"track '{track.name}'")

    def _in_conditions(self, owner: syntax.Node) -> Iterator[_Miss]:
        for node in owner.walk():
            match node:
                case syntax.ActPattern(arguments=pairs):
                    for pair in pairs:
                        misses = self._anywhere(pair.slot, pair.value, self._act_arguments)
                        played = isinstance(owner, syntax.Test | syntax.Property)
                        yield from _in_played_act(misses) if played else misses
                case syntax.Suggests() | syntax.AnyValue():
                    yield from self._anywhere(node.slot, node.value, self._folded_names)
                case syntax.Pretend(pick=pick) if pick:
                    yield from self._anywhere(pick.slot, pick.value, self._folded_names)
                case syntax.Believes(track) if track in self._layouts:
                    yield from self._in_layout(self._layouts[track], node.slot, node.value)
                case syntax.Expect(track, goal) if track in self._layouts:
                    for pair in goal:
                        yield from self._in_layout(self._layouts[track], pair.slot, pair.value)

    def _in_comparisons(
        self, owner: syntax.Node, slots: set[syntax.Term | None]
    ) -> Iterator[_Miss]:
        """A comparison maps no spelling, so it must have the slot's very name."""
        formula = owner if isinstance(owner, syntax.Formula) else None
        for test in every(syntax.Compare, [owner]) if self._has_ontology else ():
            for one, other in ((test.left, test.right), (test.right, test.left)):
                if not (isinstance(one, syntax.Variable) and one in slots):
                    continue
                if isinstance(other, syntax.Name) and is_number(other.text, self._program, formula):
                    continue
                if isinstance(other, syntax.Name | syntax.Text) and other.text not in self._names:
                    message = f"the ontology has no slot '{other.text}'"
                    yield _Miss("unknown-slot", message, other, self._names)

    def _find(self, layout: Layout, name: str) -> Slot | None:
        return layout.find(name) or layout.find(self._ontology.slot_name(name) or name)

    def _in_layout(
        self, layout: Layout, slot: syntax.Term | None, value: syntax.Term | None
    ) -> Iterator[_Miss]:
        if not isinstance(slot, syntax.Text):
            yield from self._value(list(layout.slots.values()), value, f"track '{layout.track}'")
        elif found := self._find(layout, slot.text):
            yield from self._value([found], value, f"slot '{found.name}'")
        else:
            ours = not self._program.tracks[layout.track].own_slots and " of" not in layout.kind
            lacking = ours and not self._ontology.slot_name(slot.text)
            holder = "the ontology" if lacking else f"track '{layout.track}'"
            yield _Miss("unknown-slot", f"{holder} has no slot '{slot.text}'", slot, layout.slots)

    def _anywhere(
        self, slot: syntax.Term, value: syntax.Term | None, names: set[str]
    ) -> Iterator[_Miss]:
        if not self._has_ontology or not isinstance(slot, syntax.Text):
            return
        name = fold(self._ontology.slot_name(slot.text) or slot.text)
        if name not in names:
            yield _Miss(
                "unknown-slot", f"the ontology has no slot '{slot.text}'", slot, self._names
            )
        elif self._consumed.isdisjoint({(name, _folded(value)), (name, None)}):
            slots = self._slots.get(name, [])
            yield from self._value(slots, value, f"slot '{slots[0].name}'" if slots else "")

    def _value(
        self, slots: Sequence[Slot], value: syntax.Term | None, holder: str
    ) -> Iterator[_Miss]:
        if not slots or not isinstance(value, syntax.Text):
            return
        if not any(slot.resolve(value.text) for slot in slots):
            known = (text for slot in slots for text in islice(slot.listed(), _CANDIDATES))
            yield _Miss("unknown-value", f"{holder} has no value '{value.text}'", value, known)


def _in_played_act(misses: Iterable[_Miss]) -> Iterator[_Miss]:
    """A test may show what a value outside the ontology does, so only a near miss is doubted."""
    for miss in misses:
        if miss.code != "unknown-value":
            yield miss
            continue
        known = list(miss.known)
        if _hint(miss.word.text, known).endswith("?") and not miss.word.text.isdecimal():
            yield miss._replace(known=known, doubtful=True)


def _folded(term: syntax.Term | None) -> str | None:
    return fold(term.text) if isinstance(term, syntax.Text) else None
