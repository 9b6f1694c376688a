"""Compiles a checked program for one ontology. Parameters and switches are bound later."""

from collections.abc import Mapping

import attrs

from rulekit.engine.cases import CompiledCases
from rulekit.engine.conditions import ConditionCompiler
from rulekit.engine.expressions import Compiled, compile_expression
from rulekit.engine.formulas import CompiledFormula
from rulekit.engine.rewriting import CompiledRewrite
from rulekit.engine.rules import CompiledRule
from rulekit.engine.spelling import Spelling
from rulekit.language import resolved
from rulekit.language.layout import layout_of
from rulekit.language.program import Program, Track
from rulekit.model.belief import Layout
from rulekit.model.ontology import Ontology


@attrs.frozen
class CompiledTrack:
    """A track's rules, update and threshold as closures."""

    node: Track
    layout: Layout
    rules: tuple[CompiledRule, ...]
    update: CompiledCases | CompiledFormula
    threshold: Compiled | None


@attrs.frozen
class CompiledProgram:
    """What all the variants of one tracker share."""

    program: Program
    conditions: ConditionCompiler
    rewrites: tuple[CompiledRewrite, ...]
    tracks: Mapping[str, CompiledTrack]


def compile_program(program: Program, ontology: Ontology) -> CompiledProgram:
    """Compile every rule and rewrite, whether on or off."""
    conditions = ConditionCompiler(program, Spelling(ontology))
    tracks = {}
    for name, track in program.tracks.items():
        layout = layout_of(track, ontology)
        tracks[name] = CompiledTrack(
            track,
            layout,
            tuple(CompiledRule(rule, layout, conditions) for rule in track.rules),
            CompiledCases(track.update, conditions)
            if isinstance(track.update, resolved.Cases)
            else CompiledFormula(track.update),
            compile_expression(track.prune) if track.prune else None,
        )
    rewrites = tuple(CompiledRewrite(rewrite, conditions) for rewrite in program.rewrites)
    return CompiledProgram(program, conditions, rewrites, tracks)
