"""Reads and writes rulekit's own ontology format."""

import re
from collections.abc import Collection, Iterator, Mapping
from os import PathLike
from typing import Any

import attrs
import yaml

from rulekit import limits
from rulekit.diagnostics import did_you_mean, error
from rulekit.formats.ontologies.checks import Spellings
from rulekit.formats.plain.atomic import replacing
from rulekit.formats.plain.versions import check_version
from rulekit.formats.plain.yaml_text import (
    Fields,
    Items,
    Node,
    Text,
    as_fields,
    as_flag,
    as_items,
    as_texts,
    keys_of,
    one_or_more,
    optional_text,
)
from rulekit.language.checks.relations import BUILT_IN
from rulekit.model.ontology import DONTCARE, Ontology, Slot, fold

FORMAT = "rulekit-ontology"
VERSION = 1

_KEYS = ("format", "version", "slots", "requestable", "aliases", "facts")
_SLOT_KEYS = ("description", "domain", "open", "many", "range", "values", "synonyms")


def _domain_in(name: str) -> str | None:
    domain, _, rest = name.partition(".")
    return domain if domain and rest else None


def _range(node: Node) -> range:
    ends = as_texts(node, "'range'")
    if len(ends) != 2 or not all(re.fullmatch(r"-?[0-9]{1,18}", end) for end in ends):
        raise error("bad-ontology", "a range is two whole numbers, such as [1, 12]", node.place)
    numbers = range(int(ends[0]), int(ends[1]) + 1)
    if not numbers:
        raise error("bad-ontology", f"this range ends at {ends[1]}, before its start", node.place)
    if len(numbers) > limits.RANGE_VALUES:
        raise error("limit", f"a range may hold {limits.RANGE_VALUES:,} numbers", node.place)
    return numbers


def _names(node: Node, what: str) -> list[str]:
    spellings, names = Spellings(), as_texts(node, what)
    for name in names:
        spellings.add(name, name, name.place)
    return list(map(str, names))


def _others(fields: Fields, meanings: list[str], own: Collection[str]) -> dict[str, str]:
    """From each spelling that a key lists to that key's meaning."""
    spellings, others = Spellings(own), {}
    for (key, listed), meaning in zip(fields.items(), meanings, strict=True):
        if listed == "":
            hint = 'list them, and put the word "null" in quotes'
            raise error("bad-ontology", f"'{key}' is given no other spellings", listed.place, hint)
        for other in one_or_more(listed, f"the other spellings of '{key}'"):
            spellings.add(other, meaning, other.place)
            others[str(other)] = meaning
    return others


def _with_synonyms(slot: Slot, node: Node) -> Slot:
    fields, meanings = as_fields(node, "'synonyms'"), []
    for key in keys_of(fields):
        value = slot.resolve(str(key))
        if value is None:
            hint = did_you_mean(key, slot.values) or "write VALUE: [SYNONYM, …]"
            raise error("bad-ontology", f"'{key}' is no value of '{slot.name}'", key.place, hint)
        meanings.append(value)
    values = (*slot.values, *(value for value in meanings if not slot.lists(value)))
    synonyms = _others(fields, meanings, (*values, DONTCARE))
    return attrs.evolve(slot, values=values, synonyms=synonyms)


def _slot(name: Text, node: Node) -> Slot:
    what = f"the slot '{name}'"
    if isinstance(node, Text) and node:
        message = f"{what} must be a list of values or a mapping, not '{node!s:.60}'"
        raise error("bad-shape", message, node.place, "write [a, b] or {open: true}")
    fields = {"values": node} if isinstance(node, Items) else as_fields(node, what, _SLOT_KEYS)
    domain = optional_text(fields, "domain")
    slot = Slot(
        str(name),
        _names(fields["values"], "'values'") if "values" in fields else (),
        numbers=_range(fields["range"]) if "range" in fields else None,
        open="open" in fields and as_flag(fields["open"], "'open'"),
        many="many" in fields and as_flag(fields["many"], "'many'"),
        domain=_domain_in(str(name)) if domain is None else domain or None,
        description=(optional_text(fields, "description") or "").strip(),
    )
    if not (slot.values or slot.numbers or slot.open):
        hint = "list its values, or give it a 'range' or 'open: true'"
        raise error("bad-ontology", f"{what} has no values", name.place, hint)
    return _with_synonyms(slot, fields["synonyms"]) if "synonyms" in fields else slot


def _slots(node: Node) -> Iterator[Slot]:
    fields, names = as_fields(node, "'slots'"), Spellings()
    for name in keys_of(fields):
        names.add(name, name, name.place)
        yield _slot(name, fields[name])


def _with_aliases(ontology: Ontology, node: Node) -> Ontology:
    fields = as_fields(node, "'aliases'", ("slots", "acts"))
    slots = as_fields(fields["slots"], "'slots'") if "slots" in fields else Fields()
    acts = as_fields(fields["acts"], "'acts'") if "acts" in fields else Fields()
    known, meanings = (*ontology.requestable, *ontology.slots), []
    for key in keys_of(slots):
        name = ontology.slot_name(str(key))
        if name is None:
            hint = did_you_mean(key, known)
            raise error("bad-ontology", f"there is no slot '{key}'", key.place, hint)
        meanings.append(name)
    act_names = list(map(fold, acts))
    return attrs.evolve(
        ontology,
        slot_aliases=_others(slots, meanings, known),
        act_aliases=_others(acts, act_names, act_names),
    )


def _rows(name: Text, node: Node) -> tuple[tuple[str, ...], ...]:
    if name in BUILT_IN:
        raise error("bad-ontology", f"the fact '{name}' follows from the slots", name.place)
    rows: list[tuple[str, ...]] = []
    for item in as_items(node, f"the fact '{name}'"):
        row = tuple(map(str, one_or_more(item, f"a row of '{name}'")))
        if not row:
            raise error("bad-ontology", f"this row of '{name}' is empty", item.place)
        if rows and len(row) != len(rows[0]):
            message = f"this row of '{name}' has {len(row)} items, but the first has {len(rows[0])}"
            raise error("bad-ontology", message, item.place)
        rows.append(row)
    return tuple(rows)


def ontology_of(root: Node) -> Ontology:
    """The ontology that a YAML document describes."""
    fields = as_fields(root, "an ontology")
    stated = optional_text(fields, "format"), optional_text(fields, "version")
    check_version(FORMAT, VERSION, *stated, root.place)
    as_fields(root, "an ontology", _KEYS)
    facts = as_fields(fields["facts"], "'facts'") if "facts" in fields else Fields()
    ontology = Ontology(_slots(fields["slots"]) if "slots" in fields else ())
    asked = _names(fields["requestable"], "'requestable'") if "requestable" in fields else ()
    ontology = attrs.evolve(
        ontology,
        requestable=[ontology.slot_name(name) or name for name in asked],
        facts={str(name): _rows(name, facts[name]) for name in keys_of(facts)},
    )
    return _with_aliases(ontology, fields["aliases"]) if "aliases" in fields else ontology


def _by_meaning(spellings: Mapping[str, str]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for spelling, meaning in spellings.items():
        grouped.setdefault(meaning, []).append(spelling)
    return grouped


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _slot_data(slot: Slot) -> object:
    data = _filled(
        {
            "description": slot.description,
            "open": slot.open,
            "many": slot.many,
            "range": slot.numbers and [slot.numbers[0], slot.numbers[-1]],
            "values": list(slot.values),
            "synonyms": _by_meaning(slot.synonyms),
        }
    )
    if slot.domain != _domain_in(slot.name):
        data["domain"] = slot.domain or ""
    return data["values"] if list(data) == ["values"] else data


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        # PyYAML would write some rare line breaks bare, and read them back as spaces.
        return super().represent_scalar(tag, value, style if value.isprintable() else '"')


def ontology_text(ontology: Ontology) -> str:
    """The ontology as YAML that reads back equal."""
    aliases = {"slots": ontology.slot_aliases, "acts": ontology.act_aliases}
    data = {
        "format": FORMAT,
        "version": VERSION,
        "slots": {name: _slot_data(slot) for name, slot in ontology.slots.items()},
        "requestable": list(ontology.requestable),
        "aliases": _filled({kind: _by_meaning(given) for kind, given in aliases.items()}),
        "facts": {name: list(map(list, rows)) for name, rows in ontology.facts.items()},
    }
    return yaml.dump(
        _filled(data),
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=100,
    )


def write_ontology(path: str | PathLike[str], ontology: Ontology) -> None:
    """Writes the ontology as YAML."""
    with replacing(path) as file:
        file.write(ontology_text(ontology))
