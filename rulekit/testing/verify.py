"""Searches, with Hypothesis, for a dialog that breaks an invariant or a property."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

import attrs
import hypothesis
from hypothesis.errors import NoSuchExample

from rulekit.diagnostics import Place
from rulekit.language import resolved
from rulekit.model.turn import Turn
from rulekit.testing.draws import Draws, Known
from rulekit.testing.pool import Pool
from rulekit.testing.runner import Failure, Step, configured, play, silenced, spell_test, steps_of
from rulekit.testing.shrink import shrink
from rulekit.testing.sketch import Aim, Sketcher
from rulekit.testing.strategies import drawn, make_dialog, make_turns
from rulekit.tracker.tracker import Tracker

EXAMPLES = 100
INVARIANTS = "the built-in invariants hold"


@attrs.define
class Verdict:
    """How the search went for one property, or for the invariants."""

    title: str
    place: Place
    cases: int = 0
    """0 if no values meet the property's `for any` and `where` lines."""
    fired: Counter[str] = attrs.Factory(Counter)
    failures: tuple[Failure, ...] = ()
    test: str | None = None
    """A `test` block that fails in the same way."""


@attrs.frozen
class _Case:
    dialog: list[Turn]
    variables: Known


def verify(tracker: Tracker, examples: int = EXAMPLES, seed: int = 0) -> Iterator[Verdict]:
    """A verdict on the invariants, and then on each property."""
    yield check_invariants(tracker, examples, seed)
    for block in tracker.program.properties:
        yield check_property(tracker, block, examples, seed)


def check_invariants(tracker: Tracker, examples: int = EXAMPLES, seed: int = 0) -> Verdict:
    """Play dialogs at random, and then more that aim at each rule that has not fired."""
    sketcher, search = Sketcher(tracker), _Search(tracker, None, examples, seed)
    search.run(lambda pool: _Case(make_dialog(sketcher, pool), {}))

    def aim_at(aim: Aim) -> None:
        def make(pool: Pool) -> _Case:
            before = make_dialog(sketcher, pool, 2) if pool.one_in(2) else []
            return _Case(before + make_turns(sketcher, pool, aim), {})

        def done() -> bool:
            return bool(search.verdict.failures or search.verdict.fired[aim.switch.name])

        if not done():
            search.run(make, done, max(examples, EXAMPLES))

    # Most of a bundled language is for slots that this ontology lacks.
    source_of = tracker.program.source_of
    own_phrases = (a for a in sketcher.phrase_aims if not source_of(a.switch.place).bundled)
    for aim in (*sketcher.aims, *own_phrases):
        aim_at(aim)
    return search.verdict


def check_property(
    tracker: Tracker, block: resolved.Property, examples: int = EXAMPLES, seed: int = 0
) -> Verdict:
    """Play the property for many values of its variables and, if it asks, after many dialogs."""
    tracker = configured(tracker, block)
    sketcher, draws = Sketcher(tracker), Draws(tracker, block)

    def make(pool: Pool) -> _Case | None:
        if (variables := draws.draw(pool)) is None:
            return None
        return _Case(make_dialog(sketcher, pool) if block.after_any_dialog else [], variables)

    search = _Search(tracker, block, examples, seed)
    search.run(make)
    return search.verdict


class _Search:
    def __init__(
        self, tracker: Tracker, block: resolved.Property | None, examples: int, seed: int
    ) -> None:
        self._tracker, self._block, self._examples, self._seed = tracker, block, examples, seed
        file = Place(tracker.program.sources[0].name)
        self.verdict = Verdict(block.title, block.place) if block else Verdict(INVARIANTS, file)

    def run(
        self,
        make: Callable[[Pool], _Case | None],
        done: Callable[[], bool] = lambda: False,
        examples: int | None = None,
    ) -> None:
        """Play cases until one fails, `done` is true, or there have been enough."""
        verdict = self.verdict

        def ends_the_search(case: _Case | None) -> bool:
            # Hypothesis asks again about the case that ended it.
            if case and not verdict.failures and not done():
                result = play(self._tracker, verdict.title, verdict.place, self._steps(case))
                verdict.cases += 1
                verdict.fired += result.fired
                if result.failures:
                    self._report(case, result.failures[0].diagnostic.code)
            return bool(verdict.failures) or done()

        settings = hypothesis.settings(
            hypothesis.settings.get_profile("default"),
            max_examples=examples or self._examples,
            phases=[hypothesis.Phase.generate],
            database=None,
            deadline=None,
            derandomize=False,
        )
        with contextlib.suppress(NoSuchExample):
            hypothesis.find(
                drawn(make), ends_the_search, settings=settings, random=Random(self._seed)
            )

    def _steps(self, case: _Case) -> list[Step]:
        own = steps_of(self._block, case.variables) if self._block else []
        return silenced([*case.dialog, *own], self._tracker.program.scorers)

    def _report(self, case: _Case, code: str) -> None:
        verdict = self.verdict

        def failures(dialog: list[Turn]) -> tuple[Failure, ...]:
            steps = self._steps(_Case(dialog, case.variables))
            found = play(self._tracker, verdict.title, verdict.place, steps).failures
            return found if any(failure.diagnostic.code == code for failure in found) else ()

        dialog = shrink(case.dialog, lambda simpler: bool(failures(simpler)))
        verdict.failures = failures(dialog)
        steps = self._steps(_Case(dialog, case.variables))
        verdict.test = spell_test(self._tracker, f"counterexample: {verdict.title}", steps)
