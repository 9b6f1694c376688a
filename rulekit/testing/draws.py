"""Gives values to the variables of a property's `for any` lines, such that its `where` holds."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from rulekit.engine.scene import Scene, Search
from rulekit.language import resolved
from rulekit.language.resolved import variables
from rulekit.model.ontology import DONTCARE, Slot
from rulekit.testing.value_pool import ValuePool, values_of
from rulekit.tracker.tracker import Tracker

SCORES = ("1", "0.5", "0", "0.99", "0.01", *(f"0.{n:02}" for n in range(2, 99) if n != 50))
TRIES = 2000
"""Values that one case may try before it gives up on meeting the `where`."""

Known = Mapping[str, str]


class Draws:
    """The variables of one property, on one tracker."""

    def __init__(self, tracker: Tracker, block: resolved.Property) -> None:
        self._tracker, self._block = tracker, block
        self._slots = {n: s for layout in tracker.layouts.values() for n, s in layout.slots.items()}
        self._slots.update(tracker.ontology.slots)
        self._sources: dict[str, resolved.Node] = {}
        for draw in block.draws:
            for node in draw.children():
                if isinstance(node, resolved.Variable):
                    self._sources.setdefault(node.name, draw)
        self._names = list(self._sources)
        self._judges = [self._judge(count) for count in range(len(self._names) + 1)]
        self._fits = functools.cache(self._meets_where)

    def draw(self, pool: ValuePool) -> Known | None:
        """A text for each variable, which the pool then favours, or `None` if none was found."""
        starts = [(pool.pick(range(128)), pool.one_in(6)) for _ in self._names]
        known = next((k for k in islice(self._search((), starts), TRIES) if k is not None), None)
        for draw in self._block.draws if known else ():
            if known and isinstance(draw, resolved.AnyValue):
                pool.remember(self._slot_of(draw, known).name, known[draw.value.name])
            elif known and isinstance(draw, resolved.AnyItem):
                pool.remember(known[draw.item.name])
        return known

    def _search(
        self, texts: tuple[str, ...], starts: Sequence[tuple[int, bool]]
    ) -> Iterator[Known | None]:
        """Depth first, each list from its drawn start. A dead end gives `None`."""
        known = dict(zip(self._names, texts, strict=False))
        if not self._fits(texts):
            yield None
        elif len(texts) == len(self._names):
            yield known
        else:
            options = self._options(self._names[len(texts)], known)
            start, from_last = starts[len(texts)]
            first = -1 if from_last else start * (len(options) // 128 + 1)
            for at in range(first, first + len(options)):
                yield from self._search((*texts, options[at % len(options)]), starts)

    def _options(self, name: str, known: Known) -> Sequence[str]:
        draw = self._sources[name]
        if isinstance(draw, resolved.AnyItem):
            items = self._tracker.ontology.named_list(draw.list)
            return [item for item in items if all(item in s for s in self._expected_of(name))]
        if not isinstance(draw, resolved.AnyValue):
            return SCORES
        if draw.value.name == name:
            slot = self._slot_of(draw, known)
            return (*values_of(slot), DONTCARE) if slot.dontcare else values_of(slot)
        first, *others = self._expected_of(name) or [self._tracker.ontology.slots]
        return [slot for slot in first if all(slot in other for other in others)]

    def _expected_of(self, name: str) -> list[Mapping[str, Slot]]:
        """The slots of each track in whose `expect` this variable stands as a slot."""
        return [
            self._tracker.layouts[step.track].slots
            for step in self._block.steps
            if isinstance(step, resolved.Expect)
            and any(pair.slot == resolved.Variable(name) for pair in step.goal)
        ]

    def _slot_of(self, draw: resolved.AnyValue, known: Known) -> Slot:
        name = known[draw.slot.name] if isinstance(draw.slot, resolved.Variable) else draw.slot.text
        name = self._tracker.ontology.slot_name(name) or name
        return self._slots.get(name) or Slot(name, dontcare=False)

    def _judge(self, count: int) -> Search:
        """The part of the `where` that the first variables settle, compiled as in a rule."""
        drawn = frozenset(self._names[:count])
        is_whole = count == len(self._names)
        conditions = [c for c in self._block.where if is_whole or variables(c) <= drawn]
        return self._tracker.compiled.conditions.clause(conditions, drawn, frozenset())

    def _meets_where(self, texts: tuple[str, ...]) -> bool:
        known = dict(zip(self._names, texts, strict=False))
        return bool(self._judges[len(texts)](Scene(self._tracker.parameters), known))
