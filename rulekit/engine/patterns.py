"""Compiles the terms and acts that rules write into functions that match or build them."""

from collections.abc import Callable, Sequence

from rulekit import limits
from rulekit.engine.expressions import Bindings
from rulekit.engine.scene import too_many_matches
from rulekit.engine.spelling import Spelling
from rulekit.language import resolved
from rulekit.model.act import Act, Argument
from rulekit.model.sameness import Verbatim, same

Matcher = Callable[[Bindings, str], Bindings | None]
"""Gives the bindings under which a term is this text, if there are any."""

ActMatch = tuple[Bindings, tuple[Argument, ...]]


def matcher(term: resolved.Term) -> Matcher:
    """Matches a term, with a literal in any letter case but by no other name."""
    match term:
        case resolved.Variable(name):

            def bind(bindings: Bindings, text: str) -> Bindings | None:
                if name not in bindings:
                    return {**bindings, name: text}
                return bindings if same(bindings[name], text) else None

            return bind
        case resolved.Text(literal):
            return lambda bindings, text: bindings if same(text, literal) else None
        case resolved.Wildcard():
            return lambda bindings, _: bindings
    return lambda _bindings, _text: None


def row_matcher(
    terms: Sequence[resolved.Term],
) -> Callable[[Bindings, Sequence[str]], Bindings | None]:
    """Gives the bindings under which each term is its text."""
    matchers = [
        (at, matcher(t)) for at, t in enumerate(terms) if not isinstance(t, resolved.Wildcard)
    ]

    def matches(bindings: Bindings, texts: Sequence[str]) -> Bindings | None:
        for at, term_matches in matchers:
            if (matched := term_matches(bindings, texts[at])) is None:
                return None
            bindings = matched
        return bindings

    return matches


def text_getter(term: resolved.Term | None) -> Callable[[Bindings], str | None]:
    """Gives the text of a literal or a bound variable, and otherwise `None`."""
    if isinstance(term, resolved.Variable):
        name = term.name
        return lambda bindings: bindings.get(name)
    text = term.text if isinstance(term, resolved.Text) else None
    return lambda _: text


def argument_matcher(
    pattern: resolved.Argument, spelling: Spelling
) -> Callable[[Bindings, str, str | None], Bindings | None]:
    """Matches a slot and its value, however a literal spells them."""
    slot_matches = matcher(spelling.slot_term(pattern.slot))
    if pattern.value is None:
        return lambda bindings, slot, value: slot_matches(bindings, slot) if value is None else None
    value_matches, exact = matcher(pattern.value), spelling.exact_slots
    literal = pattern.value.text if isinstance(pattern.value, resolved.Text) else None

    def matches(bindings: Bindings, slot: str, value: str | None) -> Bindings | None:
        if value is None or (matched := slot_matches(bindings, slot)) is None:
            return None
        if slot in exact:
            value = Verbatim(value)
        if literal is None:
            return value_matches(matched, value)
        return matched if same(value, spelling.value(slot, literal)) else None

    return matches


def act_matcher(
    pattern: resolved.ActPattern, spelling: Spelling
) -> Callable[[Bindings, Act], list[ActMatch]]:
    """Gives each way in which an act of the right name has the arguments, and which they are."""
    matchers = [argument_matcher(argument, spelling) for argument in pattern.arguments]

    def matches(bindings: Bindings, act: Act) -> list[ActMatch]:
        ways: list[ActMatch] = [(bindings, ())]
        for argument_matches in matchers:
            if len(ways) * len(act.arguments) > limits.TURN_MATCHES:
                raise too_many_matches(limits.MATCHES, pattern.place)
            ways = [
                (matched, (*used, argument))
                for partial, used in ways
                for argument in act.arguments
                if (matched := argument_matches(partial, *argument)) is not None
            ]
        return ways

    return matches


def act_builder(pattern: resolved.ActPattern, spelling: Spelling) -> Callable[[Bindings], Act]:
    """Gives the act that a `replace with` writes."""
    parts = [(text_getter(a.slot), text_getter(a.value)) for a in pattern.arguments]

    def build(bindings: Bindings) -> Act:
        texts = ((slot(bindings), value(bindings)) for slot, value in parts)
        return spelling.act[Act(pattern.name, [(str(s), v and str(v)) for s, v in texts])]

    return build
