"""Joins a rule file and the files that it uses into one program."""

import graphlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

import attrs

from rulekit import limits
from rulekit.diagnostics import Place, RulekitError
from rulekit.language import syntax
from rulekit.language.findings import Findings
from rulekit.language.parser import parse_leniently
from rulekit.language.program import Program, Source, Track

Finder = Callable[[str, Source], Source]
"""Gives the file that a `use` in another file names, or raises `RulekitError`."""

_Switch = syntax.Rule | syntax.Rewrite
_Named = TypeVar("_Named", syntax.Parameter, syntax.Define, syntax.ScorerLine, syntax.Track)


def link(main: Source, find: Finder, findings: Findings) -> Program | None:
    """The program, not yet checked, or `None` if the main file could not be parsed at all."""
    linker = _Linker(find, findings)
    tree = linker.include(main, ())
    return linker.program(tree) if tree else None


def reach(
    nodes: Iterable[syntax.Node], defines: Mapping[str, syntax.Define]
) -> Iterator[syntax.Node]:
    """All inside these nodes and, once each, inside the defines that they lead to."""
    pending, seen = list(nodes)[::-1], set()
    while pending:
        for node in pending.pop().walk():
            yield node
            if isinstance(node, syntax.Holds) and node.name in defines and node.name not in seen:
                seen.add(node.name)
                pending.append(defines[node.name])


class _Linker:
    def __init__(self, find: Finder, findings: Findings) -> None:
        self._find = find
        self._findings = findings
        self._sources: dict[object, Source] = {}
        self._rescale = False
        self._ontology: syntax.OntologyLine | None = None
        self._parameters: dict[str, syntax.Parameter] = {}
        self._defines: dict[str, syntax.Define] = {}
        self._scorers: dict[str, syntax.ScorerLine] = {}
        self._tracks: dict[str, syntax.Track] = {}
        self._facts: list[syntax.Fact] = []
        self._extends: list[syntax.Extend] = []
        self._settings: list[syntax.Set | syntax.Toggle] = []
        self._switches: dict[str, _Switch] = {}
        self._homes: dict[str, str | None] = {}
        self._enabled: dict[str, bool] = {}

    def include(self, source: Source, above: tuple[Source, ...]) -> syntax.RuleFile | None:
        self._sources[_identity(source)] = source
        tree = parse_leniently(source.text, source.name, self._findings)
        if tree is None:
            self._findings.file_missing = True
            return None
        for statement in tree.statements:
            if isinstance(statement, syntax.Use):
                self._use(statement, (*above, source))
            else:
                self._declare(statement)
        # A file's own word on these stands, wherever its `use` lines are.
        for line in self._once(tree.statements, syntax.Scores, "rescale or keep scores"):
            self._rescale = line.rescale
        for line in self._once(tree.statements, syntax.OntologyLine, "ontology"):
            # A bundled file names an ontology for its own tests, not for those who use it.
            if not (above and source.bundled):
                self._ontology = line
        return tree

    def _use(self, use: syntax.Use, chain: tuple[Source, ...]) -> None:
        try:
            source = self._find(use.target, chain[-1])
        except RulekitError as problem:
            self._findings.file_missing = True
            for found in problem.diagnostics:
                where = f"{found.place}: " if found.place.file else ""
                self._findings.error(found.code, where + found.message, use.place, found.hint)
            return
        if _identity(source) in map(_identity, chain):
            names = " → ".join(file.name for file in (*chain, source))
            hint = "move what they share into a file that both use"
            self._findings.error(
                "use-cycle", f"these files use each other: {names}", use.place, hint
            )
        elif len(chain) > limits.USE_DEPTH:
            self._findings.file_missing = True
            message = f"files use each other more than {limits.USE_DEPTH} deep"
            self._findings.error("limit", message, use.place, "use them side by side from one file")
        elif _identity(source) not in self._sources:
            self.include(source, chain)

    def _declare(self, statement: syntax.Statement) -> None:
        match statement:
            case syntax.Parameter(name):
                self._add(self._parameters, statement, f"to change it, write: set {name} = …")
            case syntax.Define():
                self._add(self._defines, statement, "rename one, or join them with 'or when'")
            case syntax.ScorerLine():
                self._add(self._scorers, statement, "rename one")
            case syntax.Fact():
                self._facts.append(statement)
            case syntax.Set():
                self._settings.append(statement)
            case syntax.Toggle(name, enabled):
                self._settings.append(statement)
                self._enabled[name] = enabled
            case syntax.Rule() | syntax.Rewrite():
                self._add_switch(statement, None)
            case syntax.Track(name, items=items):
                self._add(self._tracks, statement, f"to add to it, write: extend {name}")
                self._add_items(name, items)
            case syntax.Extend(name, items):
                self._extends.append(statement)
                self._add_items(name, items)

    def _add(self, table: dict[str, _Named], node: _Named, hint: str) -> None:
        if (first := table.setdefault(node.name, node)) is not node:
            self._duplicate(node.name, node.place, first.place, hint)

    def _duplicate(self, name: str, place: Place, first: Place, hint: str) -> None:
        message = f"'{name}' is declared already, at {first}"
        self._findings.error("duplicate-name", message, place, hint, name)

    def _once(self, nodes: Iterable[syntax.Node], kind: Any, what: str) -> list[Any]:
        found = [node for node in nodes if isinstance(node, kind)]
        for node in found[1:]:
            message = f"the {what} line at {found[0].place} settles this already"
            self._findings.error("duplicate-line", message, node.place, "keep one of the two")
        return found[:1]

    def _add_items(self, track: str, items: tuple[syntax.TrackItem, ...]) -> None:
        self._once(items, syntax.OnRivals, "on rivals")
        self._once(items, syntax.OnContradiction, "on contradiction")
        self._once(items, syntax.Cases | syntax.Formula, "update")
        self._once(items, syntax.Prune, "prune")
        for item in items:
            if isinstance(item, syntax.Rule):
                self._add_switch(item, track)

    def _add_switch(self, switch: _Switch, home: str | None) -> None:
        name, kind = switch.name, _kind(switch)
        old = self._switches.get(name)
        if old is None:
            if switch.replaces:
                known = (n for n, other in self._switches.items() if _kind(other) == kind)
                hint = "drop 'replace', or put the 'use' that brings it above this line"
                what = f"earlier {kind}"
                self._findings.unknown("unknown-rule", what, name, known, switch.place, hint)
            self._switches[name], self._homes[name] = switch, home
            self._enabled.setdefault(name, not switch.optional)
        elif not switch.replaces:
            hint = f"rename it, or write: replace {_kind(old)} {name}:"
            self._duplicate(name, switch.place, old.place, hint)
        elif _kind(old) != kind or home not in (None, self._homes[name], *self._findings.skipped):
            track = self._homes[name]
            where = f"of track '{track}'" if track else "outside any track"
            message = f"'{name}' is a {_kind(old)} {where}, and must be replaced by one"
            hint = f"disable {name}, and give this {kind} another name"
            self._findings.error("bad-replacement", message, switch.place, hint, name)
        else:
            self._switches[name] = switch
            self._enabled[name] = not switch.optional

    def program(self, tree: syntax.RuleFile) -> Program:
        self._apply_settings()
        for extend in self._extends:
            if extend.track not in self._tracks:
                self._findings.unknown(
                    "unknown-track", "track", extend.track, self._tracks, extend.place
                )
        for name, rule in self._switches.items():
            if isinstance(rule, syntax.Rewrite) or self._homes[name] or self._findings.skipped:
                continue
            if rule.conclusion.slot is not None or rule.afterwards:
                message = "only a plain rule that forgets everything may stand outside a track"
                hint = "move it above its track's 'end', or into: extend TRACK … end"
                self._findings.error("rule-outside-track", message, rule.place, hint)
        tracks = {name: self._track(track) for name, track in self._tracks.items()}
        return Program(
            name=tree.name,
            title=tree.title,
            rescale=self._rescale,
            parameters=self._parameters,
            facts=tuple(self._facts),
            defines=self._defines,
            scorers=self._scorers,
            rewrites=tuple(s for s in self._switches.values() if isinstance(s, syntax.Rewrite)),
            tracks=tracks,
            run_order=self._run_order(tracks),
            disabled=frozenset(name for name, enabled in self._enabled.items() if not enabled),
            ontology=self._ontology,
            tests=tuple(s for s in tree.statements if isinstance(s, syntax.Test)),
            properties=tuple(s for s in tree.statements if isinstance(s, syntax.Property)),
            sources=tuple(self._sources.values()),
        )

    def _apply_settings(self) -> None:
        unknown = self._findings.unknown
        for line in self._settings:
            if isinstance(line, syntax.Toggle):
                if line.name not in self._switches:
                    unknown(
                        "unknown-rule", "rule or rewrite", line.name, self._switches, line.place
                    )
            elif parameter := self._parameters.get(line.name):
                self._parameters[line.name] = attrs.evolve(parameter, value=line.value)
            else:
                unknown("unknown-parameter", "parameter", line.name, self._parameters, line.place)

    def _track(self, track: syntax.Track) -> Track:
        extensions = (e.items for e in self._extends if e.track == track.name)
        fields: dict[str, Any] = {}
        for item in (item for items in (track.items, *extensions) for item in items):
            match item:
                case syntax.OnRivals(policy):
                    fields["rivals"] = policy
                case syntax.OnContradiction(policy):
                    fields["contradiction"] = policy
                case syntax.Cases() | syntax.Formula():
                    fields["update"] = item
                case syntax.Prune(threshold, factored):
                    fields.update(prune=threshold, factored=factored)
        rules = tuple(
            rule
            for name, rule in self._switches.items()
            if isinstance(rule, syntax.Rule)
            and self._homes[name] in (track.name, track.name if rule.conclusion.slot else None)
        )
        return Track(
            name=track.name,
            kind=track.kind,
            over=track.over,
            own_slots=track.own_slots,
            rules=rules,
            place=track.place,
            **fields,
        )

    def _run_order(self, tracks: Mapping[str, Track]) -> tuple[str, ...]:
        reads = {
            name: {
                node.track: node
                for node in reach(track.rules, self._defines)
                if isinstance(node, syntax.Believes)
                and node.tense == "has"
                and node.track in tracks
                and node.track != name
            }
            for name, track in tracks.items()
        }
        try:
            return tuple(graphlib.TopologicalSorter(reads).static_order())
        except graphlib.CycleError as problem:
            cycle = problem.args[1][::-1]
            message = f"these tracks wait for each other's 'has': {' → '.join(cycle)}"
            hint = "let one of them read 'had', the belief before the turn"
            self._findings.error("track-cycle", message, reads[cycle[0]][cycle[1]].place, hint)
            return tuple(tracks)


def _kind(switch: _Switch) -> str:
    return "rule" if isinstance(switch, syntax.Rule) else "rewrite"


def _identity(source: Source) -> object:
    return source.path or source.name
