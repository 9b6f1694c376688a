"""Matches word patterns against the tokens and mentions of one text.

Patterns have no repetition and no recursion. A wording is matched at most once at each token, and
every step is counted against a limit, so the time is bounded whatever the pattern and the text.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial
from itertools import product
from typing import Any, Final, NamedTuple, assert_never

from rulekit import limits
from rulekit.diagnostics import RulekitError, error
from rulekit.language import word_patterns as patterns
from rulekit.model.folding import unaccented
from rulekit.reading.lexicon import MISSPELT, read_tokens
from rulekit.reading.mentions import Mention, MentionFinder

Bindings = frozenset[tuple[str, str]]
"""Variables, without their `$`, and their texts."""

_ANY: Final = "$any"
"""The key that every token has. A token's other keys are its text and, as in `$value:date`,
the kinds and forms of the mentions that start there."""
_UNBOUND: Final[Bindings] = frozenset()
_STEPS_PER_TOKEN: Final = 20
"""What finding the mentions counts as."""


class Match(NamedTuple):
    """One way in which a pattern matches from some token on."""

    end: int
    """The index after the last token that it looked at."""
    stretch: tuple[int, int] | None = None
    """The index of the first token that it explains, and that after the last."""
    explained: int = 0
    """The number of words."""
    inexact: int = 0
    """The number of inexact mentions, and of the words of open values."""
    bindings: Bindings = _UNBOUND
    mentions: tuple[tuple[float, int], ...] = ()
    """The score and the distance of each mention that is in any doubt."""
    implied: tuple[tuple[str, str], ...] = ()
    """As in `Mention`."""
    stops_short: bool = False
    """Whether the last that it explains is an open value that breaks off."""


_match: Callable[[tuple[Any, ...]], Match] = partial(tuple.__new__, Match)
"""Makes a match of all its fields, in a third of the time that its constructor takes."""


class Text:
    """One text, and what has been matched in it so far."""

    def __init__(self, text: str, finder: MentionFinder, now: datetime | None) -> None:
        self.text, self.finder, self.now = text, finder, now
        self.tokens = read_tokens(text)
        self.words = [*(token.text for token in self.tokens), ""]
        self.marks = [*(token.ends_clause for token in self.tokens), True]
        """Whether each token ends a clause. Like `words` and `keys`, it has one entry more."""
        words = [at for at, is_mark in enumerate(self.marks) if not is_mark] or [0]
        self.first_word, self.last_word = words[0], words[-1]
        self.mentions = finder.find(text, self.tokens, now)
        self.keys = [[word, _ANY] for word in self.words]
        for kind, by_start in self.mentions.items():
            for start, mentions in by_start.items():
                forms = {
                    "",
                    *(m.form for m in mentions),
                    *("clear" for m in mentions if m.clear_score),
                }
                self.keys[start] += (f"${kind}:{form}" for form in sorted(forms))
        self.places: dict[str, list[int]] = defaultdict(list)
        """The tokens that have each key."""
        for at, keys in enumerate(self.keys[:-1]):
            for key in keys:
                self.places[key].append(at)
        self.known: dict[tuple[Matcher, int], Sequence[Match]] = {}
        self.steps = _STEPS_PER_TOKEN * len(self.tokens)

    def spend(self, steps: int) -> None:
        """Counts work, and refuses the text once that passes the limit."""
        self.steps += steps
        if self.steps > limits.PHRASE_STEPS:
            raise too_many_steps()


def too_many_steps() -> RulekitError:
    """The error for words that take too long to read."""
    message = f"matching the phrases to this turn's words takes over {limits.PHRASE_STEPS:,} steps"
    return error("limit", message, hint="send fewer words, or give patterns fewer variables")


class Matcher(ABC):
    """A compiled pattern."""

    first: frozenset[str] = frozenset()
    """A match that takes any token starts at a token with one of these keys."""
    may_be_empty = False
    tests_edge = False
    """Whether it depends on the place if it matches no token."""
    needs: tuple[frozenset[str], ...] = ()
    """A text in which it matches has a key from each of these sets. The narrowest comes first."""

    @abstractmethod
    def match(self, text: Text, at: int) -> Sequence[Match]:
        """Every way in which it matches from a token on."""


class _Word(Matcher):
    def __init__(self, spellings: Iterable[str], is_mark: bool) -> None:
        self.first = frozenset(spellings)
        self.needs = (self.first,)
        self._is_mark = is_mark

    def match(self, text: Text, at: int) -> Sequence[Match]:
        if text.words[at] not in self.first:
            return ()
        stretch = None if self._is_mark else (at, at + 1)
        return (_match((at + 1, stretch, not self._is_mark, 0, _UNBOUND, (), (), False)),)


class _Gap(Matcher):
    first = frozenset([_ANY])
    may_be_empty = True

    def match(self, text: Text, at: int) -> Sequence[Match]:
        words = [*text.marks[at : at + limits.GAP_WORDS], True].index(True)
        return [Match(at + taken) for taken in range(words + 1)]


class _Edge(Matcher):
    may_be_empty = tests_edge = True

    def __init__(self, of_text: bool) -> None:
        self._of_text = of_text

    def match(self, text: Text, at: int) -> Sequence[Match]:
        if self._of_text:
            return () if text.first_word < at <= text.last_word else (Match(at),)
        # The entry before the first is the one after the last.
        return (Match(at),) if text.marks[at] or text.marks[at - 1] else ()


class _Nearby(Matcher):
    def __init__(self, inner: Matcher) -> None:
        self._inner = inner
        self.first, self.may_be_empty, self.needs = inner.first, inner.may_be_empty, inner.needs
        self.tests_edge = inner.tests_edge

    def match(self, text: Text, at: int) -> Sequence[Match]:
        return list({Match(m.end, bindings=m.bindings): None for m in self._inner.match(text, at)})


class _SameWords(Matcher):
    def __init__(self, main: Matcher, others: Sequence[Matcher]) -> None:
        self._main, self._others = main, [_Nearby(other) for other in others]
        self.first, self.may_be_empty = main.first, main.may_be_empty
        self.tests_edge = main.may_be_empty
        needs = {keys for part in (main, *others) for keys in part.needs}
        self.needs = tuple(sorted(needs, key=_breadth))

    def match(self, text: Text, at: int) -> Sequence[Match]:
        found = self._main.match(text, at)
        for other in self._others if found else ():
            also = other.match(text, at)
            text.spend(len(found) * len(also))
            pairs = (_joined(a, b) for a, b in product(found, also) if a.end == b.end)
            found = list(dict.fromkeys(filter(None, pairs)))
        return found


class _Series(Matcher):
    def __init__(self, parts: Sequence[Matcher]) -> None:
        self._parts = parts
        self.may_be_empty = True
        for part in parts:
            if self.may_be_empty:
                self.first |= part.first
                self.may_be_empty = part.may_be_empty
        self.tests_edge = self.may_be_empty and any(part.tests_edge for part in parts)
        self.needs = tuple(sorted({keys for part in parts for keys in part.needs}, key=_breadth))

    def match(self, text: Text, at: int) -> Sequence[Match]:
        so_far: Collection[Match] = (_match((at, None, 0, 0, _UNBOUND, (), (), False)),)
        keys, steps = text.keys, 0
        for part in self._parts:
            longer: dict[Match, None] = {}
            for left in so_far:
                if part.first.isdisjoint(keys[left.end]) and not part.tests_edge:
                    if part.may_be_empty:
                        longer[left] = None
                    continue
                following = part.match(text, left.end)
                steps += len(following) + 1
                if steps > limits.PHRASE_STEPS:
                    raise too_many_steps()
                for right in following:
                    if both := _joined(left, right) if left.stretch or left.bindings else right:
                        longer[both] = None
            if not (so_far := longer):
                break
        text.spend(steps)
        return list(so_far)


def _joined(left: Match, right: Match) -> Match | None:
    """One match followed by another, unless they give a variable different texts."""
    _, stretch, explained, inexact, bindings, mentions, implied, short = left
    if right.bindings:
        bindings |= right.bindings
        if len(dict(bindings)) < len(bindings):
            return None
    if right.stretch:
        stretch, short = ((stretch or right.stretch)[0], right.stretch[1]), right.stops_short
    explained, inexact = explained + right.explained, inexact + right.inexact
    mentions, implied = mentions + right.mentions, implied + right.implied
    return _match((right.end, stretch, explained, inexact, bindings, mentions, implied, short))


class _Alternatives(Matcher):
    """Tries only the options that can start at the token, and each token only once."""

    def __init__(self, options: Sequence[Matcher]) -> None:
        self._always = [option for option in options if option.may_be_empty]
        self._by_key: dict[str, list[Matcher]] = defaultdict(list)
        for option in options:
            for key in () if option.may_be_empty else option.first:
                self._by_key[key].append(option)
        self.first = frozenset().union(*(option.first for option in options))
        self.may_be_empty = bool(self._always)
        self.tests_edge = any(option.tests_edge for option in options)
        if all(option.needs for option in options):
            self.needs = (frozenset().union(*(option.needs[0] for option in options)),)

    def match(self, text: Text, at: int) -> Sequence[Match]:
        found = text.known.get((self, at))
        if found is None:
            options = [*self._always]
            for key in text.keys[at]:
                options += self._by_key.get(key, ())
            if len(options) == 1:
                found = options[0].match(text, at)
            else:
                found = list({m: None for option in options for m in option.match(text, at)})
            text.spend(len(options) + len(found))
            text.known[self, at] = found
        return found


def _breadth(keys: frozenset[str]) -> tuple[bool, int]:
    """Sorts first the keys that the fewest texts are likely to have."""
    return any(key.startswith("$") for key in keys), len(keys)


class _Variable(Matcher):
    """A mention. In a slot's own phrase, `slot` is that slot."""

    def __init__(self, variable: patterns.MentionVariable, slot: str | None) -> None:
        self._kind, self._form, self._slot = variable.kind, variable.form, slot
        self._variables = variable.binds
        self.first = frozenset([_ANY if self._form == "name" else f"${self._kind}:{self._form}"])
        self.needs = (self.first,)

    def match(self, text: Text, at: int) -> Sequence[Match]:
        if (found := text.known.get((self, at))) is None:
            found = text.known[self, at] = self._mentioned(text, at)
        return found

    def _mentioned(self, text: Text, at: int) -> list[Match]:
        mentions: Iterable[Mention] = text.mentions.get(self._kind, {}).get(at, ())
        if self._form == "name" and not text.marks[at]:
            mentions = [*mentions, *text.finder.names(text.tokens, at, text.now)]
        found = []
        for mention in mentions:
            score = mention.clear_score if self._form == "clear" else mention.score
            of_form = self._form in ("", "clear", mention.form)
            if score and of_form and self._slot in (None, mention.slot):
                texts = (mention.slot, mention.text) if mention.slot else (mention.text,)
                found.append(
                    Match(
                        mention.end,
                        (at, mention.end),
                        text.marks[at : mention.end].count(False),
                        mention.distance,
                        frozenset(zip(self._variables, texts, strict=True)),
                        ((score, mention.distance),) if score < 1 or mention.distance else (),
                        mention.implied,
                    )
                )
        return found


class _OpenValue(Matcher):
    first = frozenset([_ANY])

    def __init__(self, variable: patterns.MentionVariable, slots: Sequence[str]) -> None:
        self._variables, self._slots = variable.binds, slots
        self._is_proper = variable.form == "proper"

    def match(self, text: Text, at: int) -> Sequence[Match]:
        found = []
        if self._is_proper:
            ends = text.finder.proper_ends(text.tokens, at)
        else:
            ends = text.finder.open_ends(text.text, text.tokens, at, text.mentions)
        for (end, words, short), slot in product(ends, self._slots):
            written = text.text[text.tokens[at].start : text.tokens[end - 1].end]
            bindings = frozenset(zip(self._variables, (slot, written), strict=True))
            inexact = MISSPELT * (end - at)
            found.append(Match(end, (at, end), words, inexact, bindings, stops_short=short))
        return found


class PatternCompiler:
    """Compiles the patterns of one tracker.

    Args:
        wordings: The patterns of each enabled wording.
        slot_phrases: Each slot's own patterns.
        forms: `open` or `name` for each slot whose values cannot be found before a pattern says
            where they start.
        letters: How else each of these letters may be typed, as `ä` may be `ae`.
        articles: What may stand before the value in a slot's own phrase.
    """

    def __init__(
        self,
        wordings: Mapping[str, Sequence[patterns.Pattern]],
        slot_phrases: Mapping[str, Sequence[patterns.Pattern]],
        forms: Mapping[str, str],
        letters: Mapping[str, str],
        articles: Sequence[patterns.Pattern],
    ) -> None:
        self._article = patterns.Alternatives((*options_of(articles), patterns.NO_WORDS))
        self._letters = str.maketrans(dict(letters))
        self._wordings, self._slot_phrases, self._forms = wordings, slot_phrases, forms
        self._compiled: dict[tuple[patterns.Pattern, str | None, str], Matcher] = {}
        self.words: set[str] = set()
        """The words of all patterns compiled so far."""

    def compile(
        self, pattern: patterns.Pattern, slot: str | None = None, digit: str = ""
    ) -> Matcher:
        """Equal patterns share a matcher. `slot` and `digit` are for a slot's own phrase."""
        key = pattern, slot, digit
        if key not in self._compiled:
            self._compiled[key] = self._matcher(pattern, slot, digit)
        return self._compiled[key]

    def spellings(self, word: str) -> tuple[str, ...]:
        """The ways to type a pattern's word."""
        return word, unaccented(word), word.translate(self._letters)

    def _matcher(self, pattern: patterns.Pattern, slot: str | None, digit: str) -> Matcher:
        match pattern:
            case patterns.Words(text):
                tokens = read_tokens(text)
                words = [_Word(self.spellings(token.text), token.ends_clause) for token in tokens]
                self.words.update(*(word.first for word in words))
                return words[0] if len(words) == 1 else _Series(words)
            case patterns.Series(parts):
                return _Series([self.compile(part, slot, digit) for part in parts])
            case patterns.Alternatives(options):
                return _Alternatives([self.compile(option, slot, digit) for option in options])
            case patterns.SameWords(parts):
                main, *others = (self.compile(part, slot, digit) for part in parts)
                return _SameWords(main, others)
            case patterns.Nearby(inner):
                return _Nearby(self.compile(inner, slot, digit))
            case patterns.Gap():
                return _Gap()
            case patterns.Edge(of_text):
                return _Edge(of_text)
            case patterns.WordingUse(name):
                return _Alternatives(
                    [self.compile(o) for o in options_of(self._wordings.get(name, ()))]
                )
            case patterns.MentionVariable():
                return self._own_value(slot, digit) if slot else self._variable(pattern)
            case _:
                assert_never(pattern)

    def _variable(self, variable: patterns.MentionVariable) -> Matcher:
        if variable.form == "phrase":
            own = self._slot_phrases.items()
            return _Alternatives([self.compile(p, s, variable.digit) for s, ps in own for p in ps])
        wanted = "open" if variable.form == "proper" else variable.form
        slots = [slot for slot, form in self._forms.items() if form == wanted]
        if wanted in ("open", "name") and not slots:
            return _Alternatives([])
        return _OpenValue(variable, slots) if wanted == "open" else _Variable(variable, None)

    def _own_value(self, slot: str, digit: str) -> Matcher:
        """`$value` in a slot's own phrase."""
        form = self._forms.get(slot, "")
        variable = patterns.MentionVariable("value", digit, "name" if form == "name" else "")
        known = _Series([_Nearby(self.compile(self._article)), _Variable(variable, slot)])
        return _Alternatives([known, _OpenValue(variable, [slot])]) if form == "open" else known


def options_of(alternatives: Iterable[patterns.Pattern]) -> list[patterns.Pattern]:
    """Each alternative of some patterns, so that an index can pass over each by itself."""
    return [
        option
        for pattern in alternatives
        for option in (pattern.options if isinstance(pattern, patterns.Alternatives) else [pattern])
    ]


class PatternIndex:
    """Matches many patterns at once. Each has a number, by which its matches are reported."""

    def __init__(self, matchers: Iterable[tuple[int, Matcher]]) -> None:
        self._matchers = list(matchers)
        self._by_need: dict[str, list[int]] = defaultdict(list)
        """The matchers by each key of their narrowest need."""
        for place, (_, matcher) in enumerate(self._matchers):
            for key in matcher.needs[0] if matcher.needs else [_ANY]:
                self._by_need[key].append(place)

    def matches(self, text: Text, numbers: Container[int]) -> list[tuple[int, Match]]:
        """Every match, anywhere in the text, that explains a word and has one of these numbers."""
        found: dict[tuple[int, Match], None] = {}
        lacks = text.places.keys().isdisjoint
        for place in sorted({place for key in text.places for place in self._by_need.get(key, ())}):
            number, matcher = self._matchers[place]
            if number not in numbers or any(map(lacks, matcher.needs)):
                continue
            starts = {at for key in matcher.first & text.places.keys() for at in text.places[key]}
            text.spend(len(starts))
            for at in sorted(starts):
                for match in matcher.match(text, at):
                    if match.stretch:
                        found[number, Match(match.stretch[1], *match[1:])] = None
        return list(found)
