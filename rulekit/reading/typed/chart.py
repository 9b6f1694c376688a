"""Finds every stretch of a text that a grammar's categories match, by bottom-up chart parsing."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Final, NamedTuple

from rulekit import limits
from rulekit.reading.typed.grammar import PARTS, Node, Rule

HYPHEN: Final = "$hyphen"
"""That of a compound. A pattern may match it or pass over it."""


class Stretch(NamedTuple):
    """Some atoms that match a word or category, and what they say."""

    symbol: str
    start: int
    end: int
    fields: Mapping[str, float] = MappingProxyType({})
    score: float = 1
    cued: float = 1
    share: float = 1
    """Its weight against other readings of the same atoms."""
    parts: Mapping[str, "Stretch"] = MappingProxyType({})
    visible: tuple[tuple[int, int], ...] = ()
    """The starts and ends of the stretches inside it that stay mentions."""


def parse(root: Node, leaves: Sequence[Sequence[Stretch]]) -> list[Stretch]:
    """All that the grammar makes of a text.

    Args:
        root: The compiled grammar.
        leaves: For each atom, the words and built-in categories that start there.

    Returns:
        The stretches that rules made. Their length and their number for each atom are limited, so
        the time is linear in the length of the text.
    """
    made: list[Stretch] = []
    starting: list[dict[str, list[Stretch]]] = [{} for _ in range(len(leaves) + 1)]

    def walk(node: Node, children: tuple[Stretch, ...]) -> None:
        for rule in node.rules:
            if len(made) < room and (stretch := _apply(rule, children)):
                made.append(stretch)
                if not (rule.items[0].context or rule.items[-1].context):
                    agenda.append(stretch)
        end = children[-1].end
        if (following := node.following) and end - start < limits.TYPED_VALUE_ATOMS:
            for symbol, stretches in starting[end].items():
                if symbol in following and len(made) < room:
                    for stretch in stretches:
                        walk(following[symbol], (*children, stretch))

    # From right to left, so that all that may follow a stretch is known when it is made.
    for start in reversed(range(len(leaves))):
        agenda, here = list(leaves[start]), starting[start]
        room = len(made) + limits.TYPED_READINGS
        if agenda[0].symbol == HYPHEN:
            here.update((symbol, list(after)) for symbol, after in starting[start + 1].items())
        for stretch in agenda:
            here.setdefault(stretch.symbol, []).append(stretch)
            if node := root.following.get(stretch.symbol):
                walk(node, (stretch,))
    return made


def _apply(rule: Rule, children: tuple[Stretch, ...]) -> Stretch | None:
    """What a rule makes, unless a number is out of bounds or two children set one field."""
    fields: dict[str, float] = {}
    parts: dict[str, Stretch] = {}
    visible: tuple[tuple[int, int], ...] = ()
    score = cued = 1.0
    share, start, end = rule.share, -1, -1
    for (_, bounds, field, operator, shown, context), child in zip(
        rule.items, children, strict=True
    ):
        if bounds and not bounds[0] <= child.fields.get("n", -1) <= bounds[1]:
            return None
        if not field:
            if fields and not fields.keys().isdisjoint(child.fields):
                return None
            fields.update(child.fields)
            parts.update(child.parts)
        elif field in PARTS:
            parts[field] = child
        elif field != "_" and not _set(fields, operator, field, child.fields.get("n", 0)):
            return None
        if context:
            continue
        start, end = child.start if start < 0 else start, child.end
        score, cued, share = min(score, child.score), min(cued, child.cued), share * child.share
        visible += (*child.visible, (child.start, child.end)) if shown else child.visible
    for operator, field, number in rule.settings:
        if not _set(fields, operator, field, number):
            return None
    score = score if rule.score is None else rule.score
    cued = max(score, cued if rule.cued is None else rule.cued)
    return Stretch(rule.symbol, start, end, fields, score, cued, share, parts, visible)


def _set(fields: dict[str, float], operator: str, field: str, number: float) -> bool:
    if operator == "+":
        number += fields.get(field, 0)
    elif operator == "*":
        number *= fields.get(field, 1)
    elif field in fields:
        return False
    fields[field] = number
    return True
