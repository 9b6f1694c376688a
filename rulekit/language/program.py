"""A checked tracker: its files linked into one, with every `use`, `extend` and `set` applied."""

from collections.abc import Mapping
from pathlib import Path

import attrs

from rulekit.diagnostics import Place
from rulekit.language import syntax
from rulekit.model.belief import Kind

TERMS = (
    "old",
    "old-unknown",
    "support",
    "opposition",
    "rival-old",
    "rival-support",
    "best-old",
    "best-support",
)
"""The names that a formula has of its own."""

DEFAULT_UPDATE = syntax.Cases(
    (
        syntax.Case((syntax.Supported(syntax.Variable("new")),), "become", syntax.Variable("new")),
        syntax.Case((syntax.CurrentOpposed(),), "forget"),
        syntax.Case((), "keep"),
    )
)


@attrs.frozen(kw_only=True)
class Track:
    """A track with all its extensions."""

    name: str
    kind: Kind
    over: tuple[syntax.Text, ...]
    own_slots: bool = False
    rules: tuple[syntax.Rule, ...] = ()
    """Whether on or off, and with those that stand outside any track."""
    rivals: syntax.RivalPolicy = "split evenly"
    contradiction: syntax.ContradictionPolicy = "split evenly"
    update: syntax.Cases | syntax.Formula = DEFAULT_UPDATE
    prune: syntax.Expression | None = None
    factored: bool = False
    place: Place = attrs.field(eq=False)


@attrs.frozen(kw_only=True)
class Source:
    """The text of one rule file."""

    name: str
    """As messages show it, and as each `Place` in it names it."""
    text: str
    bundled: bool = False
    path: Path | None = attrs.field(default=None, eq=False)
    """Absolute, if the text was read from a file."""

    @property
    def folder(self) -> Path:
        """What the paths in the text are relative to."""
        return (self.path or Path(self.name)).parent


@attrs.frozen(kw_only=True)
class Program:
    """What the engine compiles."""

    name: str
    title: str
    rescale: bool
    parameters: Mapping[str, syntax.Parameter]
    """Each with the value of its last `set`."""
    facts: tuple[syntax.Fact, ...]
    defines: Mapping[str, syntax.Define]
    scorers: Mapping[str, syntax.ScorerLine]
    rewrites: tuple[syntax.Rewrite, ...]
    """In file order. A replacement stands where the replaced one stood."""
    tracks: Mapping[str, Track]
    """In file order."""
    run_order: tuple[str, ...]
    """The tracks, each after those whose `has` it reads."""
    disabled: frozenset[str]
    """The rules and rewrites that are off unless the user enables them."""
    ontology: syntax.OntologyLine | None
    tests: tuple[syntax.Test, ...]
    properties: tuple[syntax.Property, ...]
    """Like `tests`, the main file's alone."""
    sources: tuple[Source, ...]
    """The main file first."""

    @property
    def switches(self) -> dict[str, syntax.Rule | syntax.Rewrite]:
        """All that can be enabled or disabled, by name."""
        switches: list[syntax.Rule | syntax.Rewrite] = [*self.rewrites]
        switches += (rule for track in self.tracks.values() for rule in track.rules)
        return {switch.name: switch for switch in switches}

    def source_of(self, place: Place) -> Source:
        """The file that a node of this program stands in."""
        return next((s for s in self.sources if s.name == place.file), self.sources[0])
