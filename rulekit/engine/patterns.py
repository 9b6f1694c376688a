"""Compiles the terms and acts that rules write into functions that match or build them."""

from collections.abc import Callable, Mapping, Sequence

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.engine.expressions import Bindings
from rulekit.engine.memo import Memo
from rulekit.engine.spelling import Spelling
from rulekit.language import syntax
from rulekit.model.act import Act, Argument, in_order

Matcher = Callable[[Bindings, str], Bindings | None]
"""Gives the bindings under which a term is this text, if there are any."""

ActMatch = tuple[Bindings, tuple[Argument, ...]]
ActIndex = Mapping[str, Sequence[Act]]


def _index(acts: frozenset[Act]) -> ActIndex:
    index: dict[str, list[Act]] = {}
    for act in in_order(acts):
        index.setdefault(act.name, []).append(act)
    return index


index_acts = Memo(_index)
"""The acts of a set, by name."""


def matcher(term: syntax.Term) -> Matcher:
    """Matches a term, with a literal taken as written."""
    match term:
        case syntax.Variable(name):

            def bind(bindings: Bindings, text: str) -> Bindings | None:
                if name not in bindings:
                    return {**bindings, name: text}
                return bindings if bindings[name] == text else None

            return bind
        case syntax.Text(literal):
            return lambda bindings, text: bindings if text == literal else None
        case syntax.Wildcard():
            return lambda bindings, _: bindings
    return lambda _bindings, _text: None


def match_all(
    matchers: Sequence[Matcher], bindings: Bindings, texts: Sequence[str]
) -> Bindings | None:
    """The bindings under which each term is its text."""
    for matches, text in zip(matchers, texts, strict=True):
        if (matched := matches(bindings, text)) is None:
            return None
        bindings = matched
    return bindings


def reader(term: syntax.Term | None) -> Callable[[Bindings], str | None]:
    """Gives the text of a literal or a bound variable, and otherwise `None`."""
    if isinstance(term, syntax.Variable):
        name = term.name
        return lambda bindings: bindings.get(name)
    text = term.text if isinstance(term, syntax.Text) else None
    return lambda _: text


def slot_matcher(term: syntax.Term, spelling: Spelling) -> Matcher:
    """Matches a slot, however a literal spells it."""
    return matcher(syntax.Text(spelling.slot(term.text)) if isinstance(term, syntax.Text) else term)


def _argument_matcher(
    pattern: syntax.Argument, spelling: Spelling
) -> Callable[[Bindings, str, str | None], Bindings | None]:
    slot_matches = slot_matcher(pattern.slot, spelling)
    if pattern.value is None:
        return lambda bindings, slot, value: slot_matches(bindings, slot) if value is None else None
    value_matches = matcher(pattern.value)
    literal = pattern.value.text if isinstance(pattern.value, syntax.Text) else None

    def matches(bindings: Bindings, slot: str, value: str | None) -> Bindings | None:
        if value is None or (matched := slot_matches(bindings, slot)) is None:
            return None
        if literal is None:
            return value_matches(matched, value)
        return matched if value == spelling.value(slot, literal) else None

    return matches


def act_matcher(
    pattern: syntax.ActPattern, spelling: Spelling
) -> Callable[[Bindings, Act], list[ActMatch]]:
    """Gives each way in which an act of the right name has the arguments, and which they are."""
    matchers = [_argument_matcher(argument, spelling) for argument in pattern.arguments]

    def matches(bindings: Bindings, act: Act) -> list[ActMatch]:
        ways: list[ActMatch] = [(bindings, ())]
        for argument_matches in matchers:
            ways = [
                (matched, (*used, argument))
                for partial, used in ways
                for argument in act.arguments
                if (matched := argument_matches(partial, *argument)) is not None
            ]
            check_matches(len(ways), pattern)
        return ways

    return matches


def act_builder(pattern: syntax.ActPattern, spelling: Spelling) -> Callable[[Bindings], Act]:
    """Gives the act that a `replace with` writes."""
    parts = [(reader(argument.slot), reader(argument.value)) for argument in pattern.arguments]
    return lambda bindings: spelling.act[
        Act(pattern.name, [(slot(bindings) or "", value(bindings)) for slot, value in parts])
    ]


def check_matches(count: int, node: syntax.Node) -> None:
    """Refuse conditions that hold in too many ways."""
    if count > limits.MATCHES:
        message = f"these conditions hold in more than {limits.MATCHES:,} ways"
        raise error("limit", message, node.place, "make them share variables, or use _")
