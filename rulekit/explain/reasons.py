"""Says why a tracker does not believe a value."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rulekit.diagnostics import RulekitError, did_you_mean, error
from rulekit.explain.citation import Citation, figure, unless_sure
from rulekit.explain.near_misses import NearMiss, NearMissFinder
from rulekit.explain.part_finder import ROUNDING, PartFinder
from rulekit.explain.parts import Part
from rulekit.explain.replay import TurnRecord, as_held, is_value, names_value, replay
from rulekit.explain.why_not_result import Kind, Reason, WhyNot
from rulekit.explain.word_reasons import WordReasons
from rulekit.language import resolved
from rulekit.language.program import kind_of
from rulekit.model import trace
from rulekit.model.act import Act, in_order, spell, spell_acts
from rulekit.model.belief import Belief, rank
from rulekit.model.ontology import Slot, fold
from rulekit.model.options import readable
from rulekit.model.turn import Turn
from rulekit.tracker.settings import Settings
from rulekit.tracker.tracker import Tracker

T = TypeVar("T")

_LOSSES: dict[str, Kind] = {"pruning": "pruned", "ruling out": "ruled-out"}


def why_not(
    tracker: Tracker, turns: Iterable[Turn], slot: str, value: str, track: str | None = None
) -> WhyNot:
    """Find what kept a slot from having a value.

    Args:
        tracker: The tracker to play the dialog through.
        turns: The dialog's turns, from its start.
        slot: The slot's name.
        value: The value that was expected after the last turn.
        track: By default `goal` if that has the slot, and otherwise the first track that does.

    Returns:
        The reasons, nearest miss first.

    Raises:
        RulekitError: `unknown-track` or `unknown-slot`; `bad-query`, if the value is empty or
            `unknown`; or if a turn fails.
    """
    track, found = _located(tracker, slot, track)
    if not value.strip() or (fold(value) == "unknown" and found.resolve(value) != value):
        hint = f"ask why not of a value, or explain the values that {spell(found.name)} has"
        raise error("bad-query", "unknown is no value, but the lack of one", hint=hint)
    records = replay(tracker, turns)
    value = as_held([record.after.beliefs[track] for record in records], found, value)
    finder = _ReasonFinder(tracker, records, track, found, value)
    turn = len(records) - 1 if records else None
    return WhyNot(turn, track, found.name, finder.value, finder.p, tuple(finder.reasons()))


def _located(tracker: Tracker, slot: str, track: str | None) -> tuple[str, Slot]:
    layouts = dict(tracker.layouts)
    if track is not None:
        layouts = {track: tracker.start().belief(track).layout}
    for name in sorted(layouts, key=lambda name: name != "goal"):
        if found := tracker.compiled.conditions.spelling.slot_among(layouts[name].slots, slot):
            return name, found
    hint = did_you_mean(slot, (name for layout in layouts.values() for name in layout.slots))
    subject = f"track '{track}' has no" if track else "no track has the"
    raise error("unknown-slot", f"{subject} slot '{slot}'", hint=hint)


class _ReasonFinder:
    """Looks into one value's fate."""

    def __init__(
        self, tracker: Tracker, records: Sequence[TurnRecord], track: str, slot: Slot, value: str
    ) -> None:
        self.tracker, self.records = tracker, records
        self.track, self.slot, self.value = track, slot, value
        self.belief: Belief = (records[-1].after if records else tracker.start()).beliefs[track]
        self.p = self.belief.probability({slot.name: value})
        self.misses = NearMissFinder(tracker, records, track, slot, value)
        self.part_finder = PartFinder(tracker, track)
        self.words = WordReasons(tracker, records, slot, value)

    def reasons(self) -> list[Reason]:
        if not self.p and (invalid := self._invalid()):
            return [invalid]
        final_rank = self._final_rank()
        if final_rank.kind == "believed":
            return [final_rank]
        parts = [
            p for r in self.records for p in self.part_finder.parts(r, self.slot.name, self.value)
        ]
        # Weights give every value a little, so having some probability is no sign of evidence.
        came_in = any(p.amount > 0 and (p.kind != "weights" or p.rules or p.picks) for p in parts)
        reasons = [*self._loss(parts)] if came_in else []
        if reasons and not self.p:  # What has kept it from coming back?
            since = max(part.turn for part in parts) + 1
            reasons += _some([self.words.lost(since)]) or self._near(self.misses.nearest(since))
        reasons += [final_rank] if self.p and came_in else []
        reasons += self._switches()
        if not came_in:
            reasons += [*self._overruled()] or self._never_supported(explained=bool(reasons))
        if self.value == self.slot.default and self.slot.name not in self.belief.best():
            message = "it is the slot's default, which `next_step` assumes and no belief holds"
            reasons.insert(0, Reason("default", message))
        return reasons or [final_rank]

    def _invalid(self) -> Reason | None:
        """That the slot cannot take the value: ever, or on the day when it came or is asked of."""
        slot, value = self.slot, self.value
        held = [
            r.number for r in self.records if r.after.probability({slot.name: value}, self.track)
        ]
        rejected = [
            (record, event)
            for record, event in self._events()
            if isinstance(event, trace.ValueRejected)
            and record.number > max(held, default=-1)
            and _spelling(slot, event.value) == _spelling(slot, value)
        ]
        last = rejected[0][0] if rejected else self.records[-1] if self.records else None
        why = slot.why_invalid(value, last.today if last else None)
        if why is None or (held and not rejected):
            return None
        message, details = f"{spell(slot.name)} has no value {spell(value)}", []
        if slot.value_type or slot.meanings(value):
            message += f": it {why}"
        else:
            details = _some([did_you_mean(value, slot.values)])
            if rejected:
                details.append("add it to the ontology, as a value or as a synonym of one")
        if not rejected:
            return Reason("unknown-value", message, details=tuple(details))
        record, event = rejected[0]
        rule = self._cited(event.rule)
        message = f"rule {rule} concluded on it, but {message}"
        return Reason("unknown-value", message, record.number, rule, tuple(details))

    def _final_rank(self) -> Reason:
        name = self.slot.name
        if self.slot.many:
            if rank(self.p) <= rank(1 - self.p):
                return Reason("believed", "the set does hold it")
            return Reason("outweighed", "it would need 0.5 to count as a member")
        best = self.belief.best().get(name)
        assert not isinstance(best, tuple)
        if best == self.value:
            return Reason("believed", "it is in fact what the tracker believes")
        p = self.belief.probability({name: best})
        rival = f"{spell(name)} = {'unknown' if best is None else readable(best)}"
        if rank(p) < rank(self.p):
            return Reason("outweighed", f"{rival} is likelier, at {figure(p)}")
        why = "is in the likeliest whole goal" if rank(p) > rank(self.p) else "wins a tie"
        return Reason("outweighed", f"{rival} {why}, at {figure(p)}")

    def _loss(self, parts: Sequence[Part]) -> Iterator[Reason]:
        """The heaviest loss since the value last came in and, if nothing is left, the last."""
        query = {self.slot.name: self.value}
        arrivals = [
            part.turn
            for part in parts
            if part.amount > 0 and not self.records[part.turn].before.probability(query, self.track)
        ]
        losses = [
            part for part in parts if part.amount < 0 and part.turn >= max(arrivals, default=0)
        ]
        if not losses:
            return
        worst = min(losses, key=lambda part: (round(part.amount, 12), -part.turn))
        last = max(losses, key=lambda part: (part.turn, part.kind == "pruning", -part.amount))
        for part in [worst] if self.p or last is worst else [worst, last]:
            headline, *details = part.lines()
            size = figure(-part.amount)
            if part.kind in ("formula", "weights"):
                message = f"it lost {size} when {headline}"
                details += self._gainer(self.records[part.turn])
            else:
                message = f"{size if part is worst else f'the last {size}'} was {headline}"
            kind = _LOSSES.get(part.kind, "displaced")
            source = part.rules[0] if part.kind == "case" and part.rules else part.update
            yield Reason(kind, message, part.turn, source, tuple(details))

    def _gainer(self, record: TurnRecord) -> list[str]:
        old, new = (
            s.beliefs[self.track].heard(self.slot.name) for s in (record.before, record.after)
        )
        gains = {value: p - old.get(value, 0.0) for value, p in new.items()}
        best = max(gains, key=gains.__getitem__, default=None)
        if best is None or self.slot.many or gains[best] <= ROUNDING:
            return []
        return [f"meanwhile {readable(best)} gained {figure(gains[best])}"]

    def _switches(self) -> Iterator[Reason]:
        """What is off, and each rewrite that ran, where the opposite would favour the value."""
        settings = self.tracker.settings
        candidates = {rule.name for rule, _ in self.misses.candidates()}
        program = self.tracker.program
        for name in program.switch_names:
            cited, node = self._cited(name), program.switches.get(name)
            kind = kind_of(node) if node else "reader" if name in program.readers else "wording"
            what = f"{kind} {cited}"
            if name in self.tracker.disabled:
                try:
                    better = self._better(settings.then(enable=[name]))
                except RulekitError:  # Such as a scorer with no model, which only this rule reads.
                    if name in candidates:
                        yield Reason("disabled", f"{what} is off", source=cited)
                    continue
                if better:
                    message = f"{what} is off; with it on, the value {better}"
                    reads_words = kind not in ("rule", "rewrite")
                    details = self._words_with(name) if reads_words else ()
                    yield Reason("disabled", message, source=cited, details=details)
            elif changes := [
                (r, d) for r in self.records for d in r.rewrites() if d.rewrite == name
            ]:
                try:
                    better = self._better(settings.then(disable=[name]))
                except RulekitError:  # The tracker cannot do without it.
                    continue
                if better:
                    record, done = max(changes, key=lambda c: any(map(self._names, c[1].before)))
                    message = (
                        f"{what} changed {spell_acts(done.before)} to {spell_acts(done.after)}"
                    )
                    detail = f"without that rewrite, the value {better}"
                    yield Reason("rewritten", message, record.number, cited, (detail,))

    def _words_with(self, name: str) -> tuple[str, ...]:
        """The words that would give the value if this phrase, wording or reader were on."""
        other = self.tracker.variant(self.tracker.settings.then(enable=[name]))
        records = replay(other, (record.turn for record in self.records))
        lines = [f"in turn {r.number}, {one}" for r in records for one in self.words.giving(r)]
        return tuple(lines[-1:])

    def _better(self, settings: Settings) -> str | None:
        """How the value fares under other settings, if that is clearly better."""
        other = self.tracker.variant(settings)
        state = [other.start(), *other.track(record.turn for record in self.records)][-1]
        p = state.probability({self.slot.name: self.value}, self.track)
        wins = state.best(self.track).get(self.slot.name) == self.value
        if p > self.p * 1.1 + 1e-9:
            return f"is at {figure(p)}"
        return f"wins, at {figure(p)}" if wins else None

    def _overruled(self) -> Iterator[Reason]:
        """Evidence for the value that came to nothing."""
        fired = [
            (record, event)
            for record, event in self._events()
            if isinstance(event, trace.Fired) and self._is_value(event.value)
            if event.effect in ("support", "note")
        ]
        if not fired:
            return
        record, event = max(fired, key=lambda pair: (pair[1].probability, pair[0].number))
        track, rule = self.tracker.program.tracks[self.track], self._cited(event.rule)
        events = record.events(self.track, self.slot.name)
        beside = [
            e for e in events if isinstance(e, trace.Fired) and e.hypothesis == event.hypothesis
        ]
        rivals = [e for e in beside if e.effect == "support" and not self._is_value(e.value)]
        against = [e for e in beside if e.effect == "oppose" and self._is_value(e.value)]
        if against and track.contradiction == "opposition wins":
            why = f"rule {self._cited(against[0].rule)} opposed it, and opposition wins"
        elif rivals and track.rivals == "ignore" and not self.slot.many:
            why = f"{readable(rivals[0].value or '')} was supported too, and rivals are ignored"
        else:
            why = f"{Citation.of('the update', track.update.place)} gave it nothing"
        verb = "supported" if event.effect == "support" else "noted"
        heard = (_spelled(record.hypotheses[event.hypothesis]),)
        yield Reason("overruled", f"rule {rule} {verb} it, but {why}", record.number, rule, heard)

    def _near(self, miss: NearMiss | None) -> list[Reason]:
        """The miss, if it came close."""
        if not miss or not miss.held:
            return []
        rule = self._cited(miss.rule.name)
        words = map(str, self.words.giving(miss.record))
        details = (f"it had: {' and '.join(miss.held)}", _spelled(miss.hypothesis), *words)
        message = f"rule {rule} also needed: {miss.need}"
        return [Reason("condition", message, miss.record.number, rule, details)]

    def _never_supported(self, explained: bool) -> Iterator[Reason]:
        """The rule that came closest to firing.

        If a disabled rule has already `explained` the miss, give one only if it nearly fired.
        """
        miss, lost = self.misses.nearest(), self.words.lost()
        near = _some([lost]) or self._near(miss)
        if not lost and not (miss and near and isinstance(miss.failed[0], resolved.Let)):
            for other in self._other_value():
                near = [
                    other,
                    *(r for r in near if (r.turn, r.source) != (other.turn, other.source)),
                ]
        yield from near
        if near or explained:
            return
        formula = isinstance(self.tracker.program.tracks[self.track].update, resolved.Formula)
        if mention := self._mention():
            yield mention
        elif unrecognised := self.words.unrecognised():
            yield unrecognised
            return
        elif not formula and not any(self.misses.candidates()):
            yield Reason("no-rule", f"no rule of track {self.track} can support it")
        elif not miss or isinstance(miss.rule.conclusion.value, resolved.Variable):
            yield Reason("unheard", "no turn gave any evidence for it")
        if miss:
            rule = self._cited(miss.rule.name)
            yield Reason("condition", f"rule {rule} needs: {miss.need}", source=rule)

    def _other_value(self) -> Iterator[Reason]:
        """The last value that a rule worked out for the slot, if the user did not name this one."""
        program = self.tracker.program
        for record, event in reversed(list(self._events())):
            if isinstance(event, trace.Fired) and event.effect == "support" and event.value:
                rule, heard = program.switches[event.rule], record.hypotheses[event.hypothesis]
                defines = (program.defines.get(name) for name in rule.reads.relations)
                computes = any(resolved.every(resolved.Let, [rule, *filter(None, defines)]))
                if computes and event.probability >= 0.5 and not any(map(self._names, heard.acts)):
                    cited = self._cited(event.rule)
                    message = f"rule {cited} gave {readable(event.value)} instead"
                    yield Reason("other-value", message, record.number, cited, (_spelled(heard),))
                    return

    def _mention(self) -> Reason | None:
        """The likeliest act that names the value, or else the system's last."""
        said = [
            (origin.score, record.number, "user", act)
            for record in self.records
            for hypothesis in record.hypotheses
            for origin in hypothesis.origins
            for act in in_order(origin.acts | hypothesis.acts)
        ]
        said += [
            (0.0, r.number, "system", act) for r in self.records for act in in_order(r.system.acts)
        ]
        if not (naming := [one for one in said if self._names(one[3])]):
            return None
        _, turn, speaker, act = max(naming, key=lambda one: one[:2])
        record = self.records[turn]
        for done in record.rewrites():
            if act in done.before and not any(map(self._names, done.after)):
                cited = self._cited(done.rewrite)
                message = f"the {speaker} said {act}, but rewrite {cited} took it away"
                left = f"it changed {spell_acts(done.before)} to {spell_acts(done.after)}"
                return Reason("rewritten", message, turn, cited, (left,))
        message = f"the {speaker} said {act}, but no rule took it from there"
        return Reason("unread", message, turn, details=tuple(map(str, self.words.giving(record))))

    def _is_value(self, text: str | None) -> bool:
        return text is not None and is_value(self.slot, text, self.value)

    def _names(self, act: Act) -> bool:
        return names_value(act, self.slot, self.value, self.tracker.ontology)

    def _events(self) -> Iterator[tuple[TurnRecord, trace.Event]]:
        return ((r, event) for r in self.records for event in r.events(self.track, self.slot.name))

    def _cited(self, name: str) -> Citation:
        program = self.tracker.program
        node = program.switches.get(name) or program.wordings.get(name) or program.readers[name]
        return Citation.of(name, node.place)


def _spelling(slot: Slot, text: str) -> str:
    """What all the spellings of a value have in common, even if it is out of bounds."""
    typed = slot.typed_spelling(text)
    return fold(typed if isinstance(typed, str) else text)


def _some(items: Iterable[T | None]) -> list[T]:
    return list(filter(None, items))


def _spelled(hypothesis: trace.UserHeard) -> str:
    return f"user: {spell_acts(hypothesis.acts)}{unless_sure(hypothesis.probability)}"
