"""One part of a value's probability, with all that is behind it, and how it reads."""

from collections.abc import Iterator, Mapping
from typing import Literal

import attrs

from rulekit.explain.citation import Citation, figure, named, optional, unless_sure
from rulekit.explain.words import CitedStretch
from rulekit.model.act import spell
from rulekit.model.frozen import EMPTY
from rulekit.model.options import readable
from rulekit.model.turn import Suggestion

_HYPOTHESES = 2
_WORDS = 4
_GOALS = 3
_STRETCHES = 3
_FACTS = 3


@attrs.frozen(kw_only=True)
class CitedActs:
    """Acts as a rule saw them: the system's, or one hypothesis about the user's."""

    acts: str
    probability: float = 1.0
    amount: float | None = None
    """How much of the part this hypothesis moved. A formula does not tell."""
    phrases: tuple[str, ...] = ()
    """Those of the rules' `mentions` that the words have."""
    rewrites: tuple[Citation, ...] = ()
    before: tuple[str, ...] = ()
    """If any were rewritten, the acts that came in and ended as these, likeliest first."""

    def lines(self, speaker: str) -> Iterator[str]:
        """The acts, then what they were rewritten from."""
        line = f"{speaker}: {self.acts}"
        if self.phrases:
            line += f", mentioning {', '.join(map(spell, self.phrases))}"
        yield line + unless_sure(self.probability)
        if self.rewrites:
            first, *others = [acts for acts in self.before if acts != self.acts] or self.before
            source = f"{'partly ' * (self.acts in self.before)}from {first}"
            more = " and others" * bool(others)
            yield f"  {source}{more}, by {named('rewrite', self.rewrites)}"


@attrs.frozen
class Pick:
    """What a scorer suggested."""

    scorer: str
    suggestion: Suggestion

    def __str__(self) -> str:
        pick = self.suggestion
        line = f"{self.scorer} suggests {spell(pick.slot)} = {spell(pick.value)}"
        reports = ", ".join(f"{name} = {figure(n)}" for name, n in pick.reports.items())
        return f"{line} at {figure(pick.probability)}" + (f" with {reports}" if reports else "")

    def attention(self) -> str:
        """The words that weighed most."""
        words = sorted(self.suggestion.attention, key=lambda item: -item[1])[:_WORDS]
        shown = [(word, weight) for word, weight in words if weight >= words[0][1] / 20]
        return ", ".join(f"{spell(word)} {figure(weight)}" for word, weight in shown)


@attrs.frozen
class RuledOutGoals:
    """The goals with some values, which a rule ruled out."""

    rule: str
    values: Mapping[str, str]
    probability: float
    """Theirs, before."""
    chance: float
    """The share of it that they lost."""

    def __str__(self) -> str:
        goals = ", ".join(
            f"{spell(slot)} = {readable(value)}" for slot, value in self.values.items()
        )
        line = f"ruled out: {goals or 'goals'} at {figure(self.probability)}"
        return line + f", with chance {figure(self.chance)}" * (self.chance < 1)


@attrs.frozen(kw_only=True)
class Part:
    """Probability that one cause gave to a value in one turn or, if negative, took from it.

    Its methods serve the printing of explanations, and may change.

    Attributes:
        turn: Counted from 0.
        kind: `case`, `formula`, `weights`, `ruling out`, `pruning` or `rescaling`.
        amount: The probability.
        update: The case that decided, the formula, a rule that ruled out, or the `prune` line, with
            its `text`, `file` and `line`.
        rules: The rules that gave evidence, in the same form. A case has one at most, since rules
            that act together each get a part.
        to: The value to which a case gave what it took. `None` is unknown.
        system: The system's acts, if the rules read them.
        hypotheses: Weightiest first. There are none where the rules read nothing of the user's.
        picks: The scorers' suggestions that the rules read.
        terms: The terms and `where` names that a formula read, less those that were 0.
        result: What a formula came to.
        scaled: The result as a probability, before pruning.
        ruled_out: The goals that were ruled out, each with its `rule`, `values`, `probability` and
            `chance`. Those that have this value come first, then the likeliest.
        words: Where a reader gave the acts, the words behind them: each with its `words`, `start`
            and `end` in the text, `phrase` and `meanings`.
        facts: The rows that came with the turn, have this value and were read by the rules.
        expiry: Where the rules read the value's age, when it was last supported, and its limit.
    """

    turn: int
    kind: Literal["case", "formula", "weights", "ruling out", "pruning", "rescaling"]
    amount: float
    update: Citation
    rules: tuple[Citation, ...] = ()
    to: str | None = None
    system: CitedActs | None = None
    hypotheses: tuple[CitedActs, ...] = ()
    picks: tuple[Pick, ...] = ()
    terms: Mapping[str, float] = EMPTY
    result: float | None = None
    scaled: float | None = None
    ruled_out: tuple[RuledOutGoals, ...] = optional()
    words: tuple[CitedStretch, ...] = optional()
    facts: tuple[str, ...] = optional()
    expiry: str | None = optional(None)

    def headline(self) -> str:
        """The cause, in one line."""
        if self.kind == "pruning":
            return f"dropped by {self.update}"
        if self.kind == "rescaling":
            return f"scaled up, as other goals were dropped by {self.update}"
        if self.kind == "ruling out":
            gain = "scaled up, as other goals were " * (self.amount > 0)
            return f"{gain}ruled out by {named('rule', self.rules)}"
        if self.kind == "case":
            cause = named("rule", self.rules) if self.rules else "the update"
            if self.amount > 0:
                return cause
            return (
                f"{'forgotten' if self.to is None else f'lost to {readable(self.to)}'} by {cause}"
            )
        result, scaled = figure(self.result or 0), figure(self.scaled or 0)
        line = f"{self.update} gave {result}"
        if self.kind == "weights":
            return f"{line}, a share of {scaled}"
        return line if result == scaled else f"{line}, which became {scaled}"

    def details(self) -> Iterator[str]:
        """What the cause read, less the scorers' picks."""
        if self.terms:
            yield "terms: " + ", ".join(f"{name} = {figure(n)}" for name, n in self.terms.items())
        yield from map(str, self.ruled_out[:_GOALS])
        if more := len(self.ruled_out[_GOALS:]):
            yield f"ruled out: {more:,} more"
        if self.rules and self.kind in ("formula", "weights"):
            yield f"evidence: {named('rule', self.rules)}"
        if self.facts:
            yield f"facts: {', '.join(self.facts[:_FACTS])}" + ", …" * (len(self.facts) > _FACTS)
        if self.expiry:
            yield self.expiry
        if self.system:
            yield from self.system.lines("system")
        shown = self.hypotheses[: _HYPOTHESES + (len(self.hypotheses) == _HYPOTHESES + 1)]
        for heard in shown:
            first, *others = heard.lines("user")
            if len(self.hypotheses) > 1 and heard.amount is not None:
                moved = figure(abs(heard.amount))
                first += f", moving {moved}" * (moved != figure(heard.probability))
            yield from (first, *others)
        if rest := self.hypotheses[len(shown) :]:
            amount = abs(sum(heard.amount or 0 for heard in rest))
            yield f"user: {len(rest)} more hypotheses" + f", moving {figure(amount)}" * bool(amount)
        yield from (f"words: {stretch}" for stretch in self.words[:_STRETCHES])
        if self.kind == "case":
            yield f"update: {self.update}"

    def lines(self) -> Iterator[str]:
        """The headline, then all that is behind it."""
        yield self.headline()
        for pick in self.picks:
            yield str(pick)
            if pick.suggestion.attention:
                yield f"  attending to {pick.attention()}"
        yield from self.details()
