"""Finds every stretch of a text that a grammar's categories match, by bottom-up chart parsing."""

from collections.abc import Container, Mapping, Sequence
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

    def moved(self, by: int) -> "Stretch":
        """The same stretch, so many atoms later."""
        symbol, start, end, fields, score, cued, share, parts, visible = self
        if parts:
            parts = {name: part.moved(by) for name, part in parts.items()}
        if visible:
            visible = tuple((first + by, last + by) for first, last in visible)
        return Stretch(symbol, start + by, end + by, fields, score, cued, share, parts, visible)


class Cell:
    """The stretches that start at one atom. Their places are counted from that atom.

    So what a grammar makes of one word alone is worked out once, and shared between texts.
    """

    __slots__ = ("by_symbol", "made", "unfinished")

    def __init__(self) -> None:
        self.by_symbol: dict[str, tuple[Stretch, ...]] = {}
        self.made: list[Stretch] = []
        """Those that rules made."""
        self.unfinished: list[tuple[Node, Stretch]] = []
        """Those with which a longer pattern begins, each with its place in the tree of patterns."""

    def copy(self) -> "Cell":
        """A cell to which more can be added."""
        cell = Cell()
        cell.by_symbol, cell.made = self.by_symbol.copy(), self.made.copy()
        cell.unfinished = self.unfinished.copy()
        return cell

    def add(self, root: Node, stretch: Stretch) -> None:
        """Adds a stretch, and all that rules make of it alone."""
        agenda = [stretch]
        for stretch in agenda:
            self.by_symbol[stretch.symbol] = (*self.by_symbol.get(stretch.symbol, ()), stretch)
            if node := root.following.get(stretch.symbol):
                if node.following:
                    self.unfinished.append((node, stretch))
                if node.rules:
                    agenda += self.finish(node, (stretch,))

    def finish(self, node: Node, children: tuple[Stretch, ...]) -> list[Stretch]:
        """Applies the rules that end at a node. Returns what may be part of a longer stretch."""
        found = []
        for rule in node.rules:
            if len(self.made) < limits.TYPED_READINGS and (stretch := _apply(rule, children)):
                self.made.append(stretch)
                if not (rule.items[0].context or rule.items[-1].context):
                    found.append(stretch)
        return found


def parse(root: Node, cells: Sequence[Cell], wanted: Container[str]) -> list[Stretch]:
    """What a grammar makes of a text.

    Args:
        root: The compiled grammar.
        cells: For each atom, the words and built-in categories that start there. They stay as they
            are.
        wanted: The categories to return.

    Returns:
        The stretches, with their places in the text. Their length and their number for each atom
        are limited, so the time is linear in the length of the text.
    """
    starting: list[dict[str, tuple[Stretch, ...]]] = [{}] * (len(cells) + 1)
    found: list[Stretch] = []

    def extend(node: Node, children: tuple[Stretch, ...], size: int) -> None:
        following = node.following
        for symbol, stretches in starting[start + size].items():
            if symbol in following and len(cell.made) < limits.TYPED_READINGS:
                after = following[symbol]
                for stretch in stretches:
                    longer = (*children, stretch)
                    for made in cell.finish(after, longer) if after.rules else ():
                        cell.add(root, made)
                    if after.following and size + stretch.end < limits.TYPED_VALUE_ATOMS:
                        extend(after, longer, size + stretch.end)

    # From right to left, so that all that may follow a stretch is known when it is made.
    for start in reversed(range(len(cells))):
        cell = cells[start].copy()
        for node, first in cell.unfinished:  # It grows meanwhile.
            if not node.following.keys().isdisjoint(starting[start + first.end].keys()):
                extend(node, (first,), first.end)
        if HYPHEN in cell.by_symbol:
            for symbol, stretches in starting[start + 1].items():
                cell.by_symbol.setdefault(symbol, tuple(stretch.moved(1) for stretch in stretches))
        starting[start] = cell.by_symbol
        found += [stretch.moved(start) for stretch in cell.made if stretch.symbol in wanted]
    return found


def _apply(rule: Rule, children: tuple[Stretch, ...]) -> Stretch | None:
    """What a rule makes, unless a number is out of bounds or two children set one field."""
    fields: dict[str, float] = {}
    parts: dict[str, Stretch] = {}
    visible: list[tuple[int, int]] = []
    score = cued = 1.0
    share, start, end, after = rule.share, -1, -1, 0
    for item, child in zip(rule.items, children, strict=True):
        _, bounds, field, operator, is_visible, is_context = item
        at, after = after, after + child.end
        if bounds and not bounds[0] <= child.fields.get("n", -1) <= bounds[1]:
            return None
        if field in PARTS:
            parts[field] = child.moved(at)
        elif field:
            if field != "_" and not _set(fields, operator, field, child.fields.get("n", 0)):
                return None
        elif child.fields or child.parts:
            if not fields.keys().isdisjoint(child.fields):
                return None
            fields.update(child.fields)
            if child.parts:
                parts.update(child.moved(at).parts)
        if is_context:
            continue
        start, end = at + child.start if start < 0 else start, after
        share *= child.share
        if child.score < 1:
            score, cued = min(score, child.score), min(cued, child.cued)
        if child.visible:
            visible += [(at + first, at + last) for first, last in child.visible]
        if is_visible:
            visible.append((at + child.start, after))
    for operator, field, number in rule.settings:
        if not _set(fields, operator, field, number):
            return None
    score = score if rule.score is None else rule.score
    cued = max(score, cued if rule.cued is None else rule.cued)
    return Stretch(rule.symbol, start, end, fields, score, cued, share, parts, tuple(visible))


def _set(fields: dict[str, float], operator: str, field: str, number: float) -> bool:
    if operator == "+":
        number += fields.get(field, 0)
    elif operator == "*":
        number *= fields.get(field, 1)
    elif field in fields:
        return False
    fields[field] = number
    return True
