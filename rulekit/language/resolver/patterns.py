"""Works out which variables the patterns of a phrase bind."""

from collections.abc import Iterable, Mapping
from functools import cache

from rulekit.language import syntax
from rulekit.language.findings import Findings
from rulekit.language.nodes import Names, variables
from rulekit.language.word_patterns import MentionVariable, always_bound, leaves, wordings_used


class PatternVariables:
    """The variables of one program's patterns. Its wordings must not use each other in a circle."""

    def __init__(self, wordings: Mapping[str, syntax.WordingLine], findings: Findings) -> None:
        self._findings = findings
        self._patterns = {name: wording.patterns for name, wording in wordings.items()}
        self._always = cache(lambda name: self._in_every(self._patterns.get(name, ())))
        self._ever = cache(lambda name: self._in_any(self._patterns.get(name, ())))

    def bound_by(self, phrase: syntax.Phrase) -> Names:
        """The variables that the phrase's conditions and acts get from its patterns.

        One that they use, and that only some matches bind, is reported.
        """
        always, ever = self._in_every(phrase.patterns), self._in_any(phrase.patterns)
        partly = variables(phrase) & (ever - always)
        for name in sorted(partly):
            message = f"phrase '{phrase.name}' uses ${name}, but this pattern can match without it"
            hint = f"give every alternative ${name}, or move the others to a phrase of their own"
            place = self._lacking(name, phrase.patterns).place
            self._findings.error("unbound-variable", message, place, hint)
        return always | partly

    def _in_every(self, patterns: Iterable[syntax.WordPattern]) -> Names:
        each = [always_bound(written.pattern, self._always) for written in patterns]
        return frozenset.intersection(*each) if each else frozenset()

    def _in_any(self, patterns: Iterable[syntax.WordPattern]) -> Names:
        found: set[str] = set()
        for written in patterns:
            mentions = (n for n in leaves(written.pattern) if isinstance(n, MentionVariable))
            found.update(*(mention.binds for mention in mentions))
            found.update(*map(self._ever, wordings_used(written.pattern)))
        return frozenset(found)

    def _lacking(self, name: str, patterns: Iterable[syntax.WordPattern]) -> syntax.WordPattern:
        """The pattern to blame, which may be one that was added to a wording."""
        written = next(one for one in patterns if name not in self._in_every([one]))
        for wording in wordings_used(written.pattern):
            if name in self._ever(wording) - self._always(wording):
                return self._lacking(name, self._patterns[wording])
        return written
