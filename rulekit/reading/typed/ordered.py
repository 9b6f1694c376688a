"""Picks the numbers, ordinals, dates, times and durations among all that a grammar made of a text.

Of stretches that overlap, those win that together cover the most tokens, weighed by their scores.
Each winner is a mention, and so is whatever its pattern marked with `@`.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from typing import Final, NamedTuple

from rulekit.model.typed_values import OrderedType, Value, spell
from rulekit.reading.tokens import Token
from rulekit.reading.typed.atoms import Atoms, atoms_of
from rulekit.reading.typed.chart import Stretch, parse
from rulekit.reading.typed.intervals import Circumstances, intervals_of, points_of
from rulekit.reading.typed.language import Language
from rulekit.reading.typed.mention import TypedMention, ValueType
from rulekit.reading.typed.narrowing import shares
from rulekit.reading.typed.times import Hint, moment_of

_POINTS: Final[dict[str, OrderedType]] = {
    "$number": "number",
    "$head-count": "number",
    "$ordinal": "number",
    "$date": "date",
    "$time": "time",
    "$duration": "duration",
}
_INTERVALS: Final[dict[str, OrderedType]] = {
    "$numbers": "number",
    "$dates": "date",
    "$times": "time",
    "$day-part": "time",
    "$durations": "duration",
}
_TYPES: Final = _POINTS | _INTERVALS
_VETOES: Final = {
    "$no-value": tuple(_TYPES),
    "$no-head-count": ("$head-count",),
    "$no-date": ("$date", "$dates"),
    "$no-time": ("$time", "$times", "$day-part", "$time-hint"),
    "$no-duration": ("$duration", "$durations"),
    "$no-interval": tuple(_INTERVALS),
}
"""Each cancels what it overlaps of these categories, unless that contains it and is longer."""
_WANTED: Final = {*_TYPES, *_VETOES, "$time-hint"}

_MOST_SCORE, _MOST_CUED = 0.95, 0.97
_PER_MENTION: Final = 0.3
"""What one more mention costs, in tokens covered."""
_NEAR_ATOMS, _FAR_HINT = 3, 0.75
"""A hint settles a time that is so few atoms away. Further off it only has this probability."""
_CORRECTED: Final = timedelta(7)
"""A bare day may be so much before the date that it follows, as in "May 12th, no, the 10th"."""
_START_ALONE: Final = 0.7
"""Scales the scores where "between 7 and 8" has to be one time."""

_Span = tuple[int, int]


class _Candidate(NamedTuple):
    stretch: Stretch
    values: Sequence[tuple[Value | str, float]]
    given: Circumstances


def ordered_mentions(
    tokens: Sequence[Token], language: Language, now: datetime | None
) -> list[TypedMention]:
    """The mentions of numbers, ordinals, dates, times, durations and their intervals."""
    atoms, given = atoms_of(tokens, language), Circumstances(now)
    made = list(_unvetoed(parse(language.grammar, atoms.cells, _WANTED)))
    by_span: dict[_Span, list[_Candidate]] = defaultdict(list)
    for stretch in made:
        is_wanted = stretch.symbol in _TYPES and atoms.are_tokens(stretch)
        if is_wanted and (values := _values(stretch, given)):
            by_span[stretch.start, stretch.end].append(_Candidate(stretch, values, given))
    if not by_span:
        return []
    winners = [candidate for span in _cover(by_span, atoms) for candidate in by_span[span]]
    inner = dict.fromkeys(span for winner in winners for span in winner.stretch.visible)
    shown = winners + [candidate for span in inner for candidate in by_span.get(span, ())]
    shown = _with_ends(_with_months(_with_hints(shown, made)), atoms)
    has_clock = any(s.symbol in ("$time", "$times") and s.score >= 0.5 for s, _, _ in shown)
    groups: dict[tuple[int, int, str], list[_Candidate]] = defaultdict(list)
    for candidate in shown:
        symbol = candidate.stretch.symbol
        if not (has_clock and symbol == "$day-part"):
            kind = symbol if symbol in ("$ordinal", "$head-count") else _TYPES[symbol]
            groups[candidate.stretch.start, candidate.stretch.end, kind].append(candidate)
    mentions = [_mention(group, atoms, language) for group in groups.values()]
    mentions += [named for m in mentions if (named := _by_its_unit(m, tokens[m.end - 1]))]
    stated = {mention.type for mention in mentions if mention.score >= 0.5}
    return [
        m._replace(implied=None) if m.implied and m.implied.type in stated else m for m in mentions
    ]


def _unvetoed(made: list[Stretch]) -> Iterator[Stretch]:
    vetoes: dict[tuple[str, int], list[Stretch]] = defaultdict(list)
    for veto in made:
        for symbol in _VETOES.get(veto.symbol, ()):
            for atom in range(veto.start, veto.end):
                vetoes[symbol, atom].append(veto)
    for stretch in made:
        symbol, start, end = stretch[:3]
        if symbol not in _VETOES:
            # A veto that touches neither end lies inside the stretch.
            touching = (*vetoes.get((symbol, start), ()), *vetoes.get((symbol, end - 1), ()))
            if not touching or all(
                start <= v.start and v.end <= end and v[1:3] != (start, end) for v in touching
            ):
                yield stretch


def _values(stretch: Stretch, given: Circumstances) -> Sequence[tuple[Value | str, float]]:
    read = points_of if stretch.symbol in _POINTS else intervals_of
    found = read(_TYPES[stretch.symbol], stretch, given)
    fields, now = stretch.fields, given.now
    if not found and stretch.share == 1 and stretch.symbol == "$date" and stretch.score >= 0.9:
        # The 31st of June comes through as it was said, to be reported as invalid.
        year, month, day = (fields.get(name, 0) for name in ("year", "month", "day"))
        if month and day > 28 and (year := year if year >= 100 else now.year if now else 0):
            return [(f"{year:04.0f}-{month:02.0f}-{day:02.0f}", 1)]
    return found


def _cover(by_span: dict[_Span, list[_Candidate]], atoms: Atoms) -> list[_Span]:
    """The spans that don't overlap and are worth the most together."""
    spans = sorted(by_span, key=lambda span: (span[1], span[0]))
    ends = [end for _, end in spans]
    worth, before = [0.0], []
    for start, end in spans:
        strength = max(3 * c.stretch.cued + c.stretch.score for c in by_span[start, end]) / 4
        own = max((atoms.ends[end] - atoms.starts[start]) * strength - _PER_MENTION, 0.01)
        before.append(bisect(ends, start))
        worth.append(max(worth[-1], worth[before[-1]] + own))
    chosen, count = [], len(spans)
    while count:
        if worth[count] > worth[count - 1] + 1e-9:
            chosen.append(spans[count - 1])
            count = before[count - 1]
        else:
            count -= 1
    return chosen[::-1]


def _read_again(candidate: _Candidate, given: Circumstances) -> _Candidate:
    values = _values(candidate.stretch, given)
    return _Candidate(candidate.stretch, values, given) if values else candidate


def _with_hints(shown: list[_Candidate], made: list[Stretch]) -> list[_Candidate]:
    """Reads each time again beside the nearest word such as "tonight" that is part of no time."""
    clocks = [stretch for stretch, _, _ in shown if stretch.symbol in ("$time", "$times")]
    taken = {atom for stretch in clocks for atom in range(stretch.start, stretch.end)}
    hints = [s for s in made if s.symbol == "$time-hint" and s.end - 1 not in taken]
    hints.sort(key=lambda hint: hint.start)
    starts = [hint.start for hint in hints]

    def hinted(candidate: _Candidate) -> _Candidate:
        stretch = candidate.stretch
        if stretch.symbol not in ("$time", "$times"):
            return candidate
        at = bisect(starts, stretch.start)
        apart, near = min(
            (max(hint.start - stretch.end, stretch.start - hint.end), hint.fields.get("near", 12))
            for hint in hints[max(at - 1, 0) : at + 1]
        )
        hint = Hint(near, 1 if apart <= _NEAR_ATOMS else _FAR_HINT)
        return _read_again(candidate, candidate.given._replace(hint=hint))

    return list(map(hinted, shown)) if hints else shown


def _with_months(shown: list[_Candidate]) -> list[_Candidate]:
    """Reads a bare day from a date with a month before it: "May 28th, and back on the 2nd"."""
    found = list(shown)
    anchor: tuple[int, datetime] | None = None
    for index in sorted(range(len(shown)), key=lambda n: shown[n].stretch.start):
        stretch, values, _ = shown[index]
        if stretch.symbol not in ("$date", "$dates"):
            continue
        days = [end.fields.keys() - {"weekday"} for end in stretch.parts.values() or [stretch]]
        day, _ = max(values, key=lambda pair: pair[1])
        if anchor and anchor[0] <= stretch.start and all(fields == {"day"} for fields in days):
            found[index] = _read_again(shown[index], Circumstances(anchor[1]))
        elif "month" in stretch.fields and isinstance(day, date) and day.year > 1:
            anchor = stretch.end, datetime(day.year, day.month, day.day) - _CORRECTED
    return found


def _with_ends(shown: list[_Candidate], atoms: Atoms) -> list[_Candidate]:
    """Lets an interval settle its ends, as "the 3rd to the 5th of May" settles "the 3rd"."""
    settled = []
    for stretch, values, given in shown:
        first, last = stretch.parts.get("from"), stretch.parts.get("until")
        if first and last and stretch.symbol in ("$dates", "$times"):
            symbol = stretch.symbol.removesuffix("s")
            for end, side in ((first, "start"), (last, "end")):
                if not atoms.are_tokens(end):
                    continue
                points = [(getattr(v, side, v), weight) for v, weight in values]
                score = max(end.score, stretch.score if symbol == "$date" else 0)
                settled.append(_Candidate(end._replace(symbol=symbol, score=score), points, given))
    places = {candidate.stretch[:3] for candidate in settled}
    return [candidate for candidate in shown if candidate.stretch[:3] not in places] + settled


def _mention(group: list[_Candidate], atoms: Atoms, language: Language) -> TypedMention:
    """One mention for all the readings of the same tokens as one type."""
    best, best_values, given = max(group, key=lambda c: (c.stretch.score, c.stretch.cued))
    type: ValueType = "ordinal" if best.symbol == "$ordinal" else _TYPES[best.symbol]
    weighted = [
        (value, weight * stretch.share * (stretch.score + stretch.cued))
        for stretch, values, _ in group
        for value, weight in values
    ]
    spelled = _spelled(weighted)
    mention = TypedMention(
        atoms.starts[best.start],
        atoms.ends[best.end],
        type,
        (("last", 1),) if type == "ordinal" and best.fields["n"] < 0 else spelled,
        min(best.score, _MOST_SCORE),
        min(max(candidate.stretch.cued for candidate in group), _MOST_CUED),
        counts=_counted(best, language),
    )
    if best.symbol in _INTERVALS and type != "number":
        # A slot without intervals takes the one end that was named, or the start of a loose one.
        if len(ends := [best.parts[e] for e in ("from", "until") if e in best.parts]) == 1:
            named = points_of(_TYPES[best.symbol], ends[0], given)
            return mention._replace(fallbacks=(mention._replace(values=_spelled(named)),))
        if "loose" in best.fields:
            starts = _spelled((getattr(value, "start", value), p) for value, p in best_values)
            scores = mention.score * _START_ALONE, mention.cued_score * _START_ALONE
            start = mention._replace(values=starts, score=scores[0], cued_score=scores[1])
            return mention._replace(fallbacks=(start,))
    if type == "time" and (moment := moment_of(best.fields, given.now)):
        return mention._replace(implied=mention._replace(type="date", values=_only(moment.date())))
    if time := best.parts.get("implied"):
        time = time._replace(symbol="$time" if "hour" in time.fields else "$day-part")
        implied = mention._replace(type="time", values=_spelled(_values(time, given)))
        return mention._replace(implied=implied if implied.values else None)
    return mention


def _by_its_unit(mention: TypedMention, last: Token) -> TypedMention | None:
    """The number of "16GB" needs no cue for a slot that is called by that unit."""
    unit = last.text.lstrip("0123456789.,-")
    if mention.type == "number" and last.kind == "digits" and len(unit) > 1 and unit.isalpha():
        return mention._replace(score=_MOST_SCORE, counts=frozenset([unit]))
    return None


def _counted(stretch: Stretch, language: Language) -> frozenset[str]:
    """What a slot must be called to take a head count. "Just me" is a number of adults too."""
    if stretch.symbol != "$head-count":
        return frozenset()
    return language.words["people"].union(
        language.words["adults"] if "adults" in stretch.fields else ()
    )


def _only(value: Value) -> tuple[tuple[str, float], ...]:
    return ((spell(value), 1),)


def _spelled(weighted: Iterable[tuple[Value | str, float]]) -> tuple[tuple[str, float], ...]:
    return shares((v if isinstance(v, str) else spell(v), max(p, 1e-9)) for v, p in weighted)
