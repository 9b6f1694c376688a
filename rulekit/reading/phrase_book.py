"""A tracker's enabled phrases and wordings, compiled for its ontology and ready to match."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Final, NamedTuple

from rulekit import limits
from rulekit.language import resolved
from rulekit.language.program import Program
from rulekit.language.word_patterns import Pattern, plain_texts
from rulekit.model.folding import fold, unaccented
from rulekit.model.ontology import Ontology
from rulekit.model.trace import ValueMention
from rulekit.reading.lexicon import WordForms, name_words, read_tokens
from rulekit.reading.matching import Match, PatternCompiler, PatternIndex, Text, options_of
from rulekit.reading.mentions import MentionFinder
from rulekit.reading.tokens import Token
from rulekit.reading.typed.finder import TypedFinder

LONGEST_REMEMBERED: Final = 200
"""Longer texts seldom come twice, and would fill the memory."""


class Matched(NamedTuple):
    """All that the patterns find in one text."""

    tokens: Sequence[Token]
    matches: Sequence[tuple[int, Match]]
    """Each with the place of its phrase among the enabled ones."""
    steps: int
    """The work that it took."""


class PhraseBook:
    """Finds where patterns match. No parameter changes that, so variants of a tracker share one.

    Args:
        program: It has the phrases and the wordings.
        disabled: The names of those that are off.
        reader: Its options name the wordings that describe the language.
        ontology: It has the values and names that patterns mention.
        slot_phrases: The patterns of each slot's own phrases.
        typed: The language's finder of typed values, if it has one.
    """

    def __init__(
        self,
        program: Program,
        disabled: frozenset[str],
        reader: resolved.ReaderLine,
        ontology: Ontology,
        slot_phrases: Mapping[str, Sequence[Pattern]],
        typed: TypedFinder | None,
    ) -> None:
        wordings = {
            name: [written.pattern for written in wording.patterns]
            for name, wording in program.wordings.items()
            if name not in disabled
        }
        unlisted = {
            name: "open" if slot.open else "name"
            for name, slot in ontology.slots.items()
            if slot.free_text
        }

        def texts(option: str) -> list[list[str]]:
            return list(map(plain_texts, wordings.get(reader.option(option) or "", ())))

        def groups(option: str) -> list[list[str]]:
            return [["".join(name_words(text)) for text in group] for group in texts(option)]

        pairs = [[fold(text) for text in group] for group in texts("letters")]
        letters = {group[0]: group[-1] for group in pairs if len(group[0]) == 1 and group[-1]}
        articles = wordings.get(reader.option("articles") or "", ())
        compiler = PatternCompiler(wordings, slot_phrases, unlisted, letters, articles)
        self._index = PatternIndex(
            (number, compiler.compile(option))
            for number, phrase in enumerate(p for p in program.phrases if p.name not in disabled)
            for option in options_of(written.pattern for written in phrase.patterns)
        )
        synonyms = [
            [text for pattern in patterns for text in plain_texts(pattern)]
            for name, patterns in wordings.items()
            if program.wordings[name].synonyms
        ]
        small = (read_tokens(text) for group in texts("small-words") for text in group)
        self.small_words = frozenset(
            spelling
            for tokens in small
            for spelling in compiler.spellings("".join(token.text for token in tokens))
        )
        known = self.small_words | compiler.words
        forms = WordForms(
            self.small_words,
            lambda word: word in known or bool(typed and typed.is_common(word)),
            frozenset(word for group in groups("articles") for word in group),
            groups("endings"),
            groups("sounds"),
            _word_synonyms(synonyms),
            {typed: unaccented(letter) for letter, typed in letters.items()},
            [joint for group in groups("compounds") for joint in group],
        )
        self._finder = MentionFinder(ontology, forms, synonyms, typed)
        self._remembered = lru_cache(limits.MEMO_ENTRIES)(self._match)

    def match(self, text: str, now: datetime | None, phrases: frozenset[int]) -> Matched:
        """Every match in a text of the patterns of some phrases.

        Args:
            text: The user's words.
            now: What dates and times are relative to.
            phrases: Their places among the enabled phrases.

        Raises:
            RulekitError: If that takes more steps than the limit.
        """
        match = self._match if len(text) > LONGEST_REMEMBERED else self._remembered
        return match(text, now, phrases)

    def value_mentions(self, text: str, now: datetime | None) -> tuple[ValueMention, ...]:
        """The listed and typed values that a text can name, with their places in it."""
        tokens = read_tokens(text)
        return tuple(
            ValueMention(one.slot, one.text, tokens[start].start, tokens[one.end - 1].end)
            for start, mentions in self._finder.find(text, tokens, now).get("value", {}).items()
            for one in mentions
        )

    def _match(self, written: str, now: datetime | None, phrases: frozenset[int]) -> Matched:
        text = Text(written, self._finder, now)
        return Matched(text.tokens, self._index.matches(text, phrases), text.steps)


def _word_synonyms(groups: Sequence[Sequence[str]]) -> dict[str, list[str]]:
    """For each text of one word, the others of one word in the same groups."""
    found: dict[str, list[str]] = defaultdict(list)
    for group in groups:
        single = [words[0] for words in map(name_words, group) if len(words) == 1]
        for word in single:
            found[word] += (other for other in single if other != word)
    return found
