"""Reads YAML with every scalar as the text that was typed, and every node with its place.

So `no`, `12:30` and `01223` stay what they are, and an empty value is the empty text. So is a
key's bare `null` or `~`, which is how programs write one.
"""

import os
from collections.abc import Collection, Iterator, Mapping
from os import PathLike
from typing import Any, TypeVar

import yaml

from rulekit import limits
from rulekit.diagnostics import Place, RulekitError, did_you_mean, error
from rulekit.formats.plain.text import read_text


class Text(str):
    """A scalar."""

    place: Place
    quoted: bool = False
    """It stood in quotes."""


class Items(list["Node"]):
    """A sequence."""

    place: Place


class Fields(dict[str, "Node"]):
    """A mapping. Its keys are `Text` too."""

    place: Place


Node = Text | Items | Fields
_N = TypeVar("_N", Text, Items, Fields)

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def _at(node: _N, place: Place) -> _N:
    node.place = place
    return node


class _Composer:
    """Builds nodes from the parser's events, which lets it stop at a limit."""

    def __init__(self, events: Iterator[Any], file: str) -> None:
        self.events = events
        self.file = file
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.nodes = 0
        self.aliased = 0

    def place(self, event: Any) -> Place:
        return Place(self.file, event.start_mark.line + 1, event.start_mark.column + 1)

    def document(self) -> Node:
        root: Node | None = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                node = self.node(event, 1)
                if root and node:
                    hint = "remove the '---' line above it"
                    raise error("bad-yaml", "a second document starts here", node.place, hint)
                root = root or node
        return _at(Text(), Place(self.file, 1)) if root is None else root

    def node(self, event: Any, depth: int) -> Node:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        place, before = self.place(event), self.nodes
        self.nodes += 1
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = _at(Text(event.value), place)
            node.quoted = event.style in ("'", '"')
            if event.style == "|":  # The text of a block starts on the line below.
                node.place = Place(self.file, (place.line or 1) + 1)
        elif depth > limits.NESTING:
            raise error("limit", f"this is nested more than {limits.NESTING} deep", place)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = _at(Items(self.children(depth)), place)
        else:
            node = _at(self.fields(depth), place)
        if event.anchor:
            self.anchors[event.anchor] = node, self.nodes - before
        return node

    def alias(self, event: Any) -> Node:
        if event.anchor not in self.anchors:
            message = f"no anchor &{event.anchor} is complete before this alias"
            raise error("bad-yaml", message, self.place(event), "quote text that starts with *")
        node, size = self.anchors[event.anchor]
        self.nodes += size
        self.aliased += size
        if self.aliased > limits.YAML_ALIAS_NODES:
            message = f"aliases stand for more than {limits.YAML_ALIAS_NODES:,} items"
            raise error("limit", message, self.place(event))
        return node

    def children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield self.node(event, depth + 1)

    def fields(self, depth: int) -> Fields:
        fields, children = Fields(), self.children(depth)
        for child in children:
            key = as_text(child, "a key")
            if key in fields:
                first = next(k for k in keys_of(fields) if k == key).place.line
                raise error("bad-yaml", f"'{key}' is given twice, first on line {first}", key.place)
            value = next(children)
            is_null = isinstance(value, Text) and not value.quoted and value in ("null", "~")
            fields[key] = _at(Text(), value.place) if is_null else value
        merges = any(key == "<<" and not key.quoted for key in keys_of(fields))
        merged = fields.pop("<<") if merges else Items()
        for other in merged if isinstance(merged, Items) else [merged]:
            fields.update({k: v for k, v in as_fields(other, "'<<'").items() if k not in fields})
        return fields


def _advice(text: str | bytes, line: int) -> str:
    """What mends the line at which parsing stopped. The cause may be on the one before."""
    lines = text.split("\n")[max(line - 2, 0) : line] if isinstance(text, str) else []
    if lines and lines[-1].startswith("```"):
        return "remove this Markdown fence"
    if lines and "\t" in lines[-1]:
        return "this line has a tab: indent with spaces"
    if "\xa0" in "".join(lines):
        return "this line or the one above has a no-break space: type a plain one"
    return "see to the indentation, and quote text that holds ': ' or starts with a symbol"


def parse_yaml(text: str | bytes, file: str) -> Node:
    """The one document in the text."""
    try:
        return _Composer(yaml.parse(text, _Loader), file).document()
    except yaml.MarkedYAMLError as problem:
        mark = problem.problem_mark
        place = Place(file, mark.line + 1, mark.column + 1) if mark else Place(file)
        cause = ", ".join(filter(None, (problem.context, problem.problem)))
        hint = _advice(text, place.line or 1)
        raise error("bad-yaml", f"this is not YAML: {cause}", place, hint) from None
    except yaml.YAMLError as problem:
        cause = str(problem).partition("\n")[0]
        raise error("bad-yaml", f"this is not YAML: {cause}", Place(file)) from None


def load_yaml(path: str | PathLike[str]) -> Node:
    """The one document in a file."""
    return parse_yaml(read_text(path, limits.YAML_BYTES), os.fspath(path))


def _not_a(kind: str, node: Node, what: str) -> RulekitError:
    found = {Items: "a list", Fields: "a mapping"}.get(type(node)) or f"'{node!s:.60}'"
    return error("bad-shape", f"{what} must be {kind}, not {found}", node.place)


def as_text(node: Node, what: str) -> Text:
    """The node, which must be a scalar. `what` names it in the error."""
    if not isinstance(node, Text):
        raise _not_a("text", node, what)
    return node


def as_flag(node: Node, what: str) -> bool:
    """The node as true or false."""
    if not isinstance(node, Text) or node.lower() not in _FLAGS:
        raise _not_a("true or false", node, what)
    return _FLAGS[node.lower()]


def as_items(node: Node, what: str) -> Items:
    """The node, which must be a sequence or be empty."""
    if node == "":
        return _at(Items(), node.place)
    if not isinstance(node, Items):
        raise _not_a("a list such as [a, b]", node, what)
    return node


def as_fields(node: Node, what: str, keys: Collection[str] | None = None) -> Fields:
    """The node, which must be a mapping or be empty, and have no key outside `keys`."""
    if node == "":
        return _at(Fields(), node.place)
    if not isinstance(node, Fields):
        raise _not_a("a mapping", node, what)
    for key in keys_of(node):
        if keys is not None and key not in keys:
            raise error("unknown-key", f"{what} has no '{key}'", key.place, did_you_mean(key, keys))
    return node


def keys_of(fields: Fields) -> list[Text]:
    """The keys, with their places."""
    return [key for key in fields if isinstance(key, Text)]


def as_texts(node: Node, what: str) -> list[Text]:
    """The node, which must be a sequence of scalars or be empty."""
    return [as_text(item, f"an item of {what}") for item in as_items(node, what)]


def optional_text(fields: Mapping[str, Node], key: str) -> str | None:
    """The plain text under a key, if the key is there."""
    return str(as_text(fields[key], f"'{key}'")) if key in fields else None


def one_or_more(node: Node, what: str) -> list[Text]:
    """A sequence of scalars, where a lone one may stand without brackets."""
    if not isinstance(node, Text) or not node:
        return as_texts(node, what)
    if "," in node and not node.quoted:
        hint = f'write [{node!s:.60}] for several, or "{node!s:.60}" for one'
        raise error("bad-shape", f"a comma leaves {what} unclear", node.place, hint)
    return [node]
