"""Gives values to the variables of a property's `for any` lines, such that its `where` holds."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import attrs

from rulekit.language import syntax
from rulekit.language.binding import variables
from rulekit.language.program import Track
from rulekit.model.ontology import DONTCARE, Slot
from rulekit.model.turn import Turn
from rulekit.testing.pool import Pool, values_of
from rulekit.tracker.settings import Settings
from rulekit.tracker.tracker import Tracker

SCORES = ("1", "0.5", "0", "0.99", "0.01", *(f"0.{n:02}" for n in range(2, 99) if n != 50))
TRIES = 2000
"""Values that one case may try before it gives up on meeting the `where`."""

Known = Mapping[str, str]


class Draws:
    """The variables of one property, on one tracker."""

    def __init__(self, tracker: Tracker, block: syntax.Property) -> None:
        self._tracker, self._block = tracker, block
        self._slots = {n: s for layout in tracker.layouts.values() for n, s in layout.slots.items()}
        self._slots.update(tracker.ontology.slots)
        self._sources: dict[str, syntax.Node] = {}
        for draw in block.draws:
            for node in draw.children():
                if isinstance(node, syntax.Variable):
                    self._sources.setdefault(node.name, draw)
        self._names = list(self._sources)
        self._judges = [self._judge(count) for count in range(len(self._names) + 1)]
        self._fits = functools.cache(self._meets_where)

    def draw(self, pool: Pool) -> Known | None:
        """A text for each variable, which the pool then favours, or `None` if none was found."""
        starts = [(pool.pick(range(128)), pool.one_in(6)) for _ in self._names]
        known = next((k for k in islice(self._search((), starts), TRIES) if k is not None), None)
        for draw in self._block.draws if known else ():
            if known and isinstance(draw, syntax.AnyValue):
                pool.remember(self._slot_of(draw, known).name, known[draw.value.name])
            elif known and isinstance(draw, syntax.AnyItem):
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
        if isinstance(draw, syntax.AnyItem):
            items = self._tracker.ontology.named_list(draw.list)
            return [item for item in items if all(item in s for s in self._expected_of(name))]
        if not isinstance(draw, syntax.AnyValue):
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
            if isinstance(step, syntax.Expect)
            and any(pair.slot == syntax.Variable(name) for pair in step.goal)
        ]

    def _slot_of(self, draw: syntax.AnyValue, known: Known) -> Slot:
        name = known[draw.slot.name] if isinstance(draw.slot, syntax.Variable) else draw.slot.text
        name = self._tracker.ontology.slot_name(name) or name
        return self._slots.get(name) or Slot(name, dontcare=False)

    def _judge(self, count: int) -> Tracker | None:
        """A tracker of one rule, which fires if the first variables, as context, meet the `where`.

        So a `where` means just what it would in a rule.
        """
        names = self._names[:count]
        conditions = [
            condition
            for condition in self._block.where
            if count == len(self._names) or variables(condition) <= set(names)
        ]
        if not conditions:
            return None
        given = [syntax.ContextHas(syntax.Text(name), syntax.Variable(name)) for name in names]
        yes, where = syntax.Text("yes"), syntax.Text("where")
        clause = syntax.Clause((*given, *conditions))
        place = self._block.place
        rule = syntax.Rule(
            "where", (clause,), syntax.Conclusion("support", where, yes), place=place
        )
        track = Track(name="where", kind="as one of", over=(yes,), rules=(rule,), place=place)
        program = attrs.evolve(
            self._tracker.program,
            tracks={"where": track},
            run_order=("where",),
            rewrites=(),
            scorers={},
            disabled=frozenset(),
        )
        return Tracker(
            program, self._tracker.ontology, Settings(parameters=self._tracker.parameters)
        )

    def _meets_where(self, texts: tuple[str, ...]) -> bool:
        judge = self._judges[len(texts)]
        turn = Turn(context=dict(zip(self._names, texts, strict=False)))
        return judge is None or bool(judge.step(judge.start(), turn).best("where"))
