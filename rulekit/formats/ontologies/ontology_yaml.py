"""Reads rulekit's own ontology format."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import starmap
from pathlib import Path
from typing import Any

import attrs

from rulekit import limits
from rulekit.diagnostics import Diagnostic, did_you_mean, error, warn
from rulekit.formats.ontologies.checks import Spellings, Synonym, with_synonyms
from rulekit.formats.plain.text import exists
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
from rulekit.language.builtins import RESERVED_RELATIONS
from rulekit.model.ontology import Ontology, Slot, Table, Task, fold
from rulekit.model.slot import TYPES, BadSetting, SlotPhrase

FORMAT = "rulekit-ontology"
VERSION = 1

_SECTIONS = ("slots", "requestable", "aliases", "domains", "tasks", "tables", "facts")
_FLAGS = ("open", "many", "intervals", "exact")
_TEXTS = ("type", "min", "max", "region", "default", "expires")
_LISTS = ("values", "shape", "called", "phrases")
_SLOT_KEYS = ("description", "domain", "range", "synonyms", *_FLAGS, *_TEXTS, *_LISTS)


def domain_in(name: str) -> str | None:
    """The domain of a slot that states none: its name up to the first dot."""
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


def _names(node: Node, what: str, exact: bool = False) -> list[str]:
    spellings, names = Spellings(exact=exact), as_texts(node, what)
    for name in names:
        spellings.add(name, name, name.place)
    return list(map(str, names))


@contextmanager
def _placed(fields: Fields) -> Iterator[None]:
    """Gives an error about a key of these fields the place of that key's value."""
    try:
        yield
    except BadSetting as problem:
        raise problem.within(fields.get(problem.key, fields).place) from None


def _section(fields: Mapping[str, Node], key: str) -> Fields:
    return as_fields(fields[key], f"'{key}'") if key in fields else Fields()


def _words(fields: Mapping[str, Node], key: str) -> list[Text]:
    words = one_or_more(fields[key], f"'{key}'") if key in fields else []
    for word in words:
        if not word.strip():
            raise error("bad-ontology", f"an item of '{key}' is empty", word.place, "remove it")
    return words


def _other_spellings(fields: Fields, key: Text) -> list[Text]:
    if fields[key] == "":
        hint = 'list them, and put the word "null" in quotes'
        raise error("bad-ontology", f"'{key}' is given no other spellings", fields[key].place, hint)
    return one_or_more(fields[key], f"the other spellings of '{key}'")


def _others(fields: Fields, meanings: list[str], own: Collection[str]) -> dict[str, str]:
    """From each spelling that a key lists to that key's meaning."""
    spellings, others = Spellings(own), {}
    for key, meaning in zip(keys_of(fields), meanings, strict=True):
        for other in _other_spellings(fields, key):
            spellings.add(other, meaning, other.place)
            others[str(other)] = meaning
    return others


def _with_synonyms(slot: Slot, fields: Fields) -> Slot:
    meanings = {}
    for key in keys_of(fields):
        meanings[key] = slot.resolve(str(key)) or ""
        if not meanings[key]:
            hint = did_you_mean(key, slot.values) or "write VALUE: [SYNONYM, …]"
            raise error("bad-ontology", f"'{key}' is no value of '{slot.name}'", key.place, hint)
    unlisted = (value for value in meanings.values() if not slot.lists(value))
    values = (*slot.values, *(() if slot.type and not slot.free_text else unlisted))
    given = [
        Synonym(str(other), value, other.place)
        for key, value in meanings.items()
        for other in _other_spellings(fields, key)
    ]
    return with_synonyms(attrs.evolve(slot, values=values), given)


def _slot_fields(name: Text, node: Node) -> Fields:
    what = f"the slot '{name}'"
    if isinstance(node, Text) and node:
        message = f"{what} must be a list of values or a mapping, not '{node!s:.60}'"
        hint = f"write {{type: {node}}}" if node in TYPES else "write [a, b] or {open: true}"
        raise error("bad-shape", message, node.place, hint)
    if not isinstance(node, Items):
        return as_fields(node, what, _SLOT_KEYS)
    fields = Fields(values=node)
    fields.place = node.place
    return fields


def _slot(name: Text, fields: Fields) -> Slot:
    """A slot without its synonyms and default, which may name values that a table adds."""
    domain = optional_text(fields, "domain")
    flags: dict[str, Any] = {k: as_flag(fields[k], f"'{k}'") for k in _FLAGS if k in fields}
    given: dict[str, Any] = {k: optional_text(fields, k) or None for k in _TEXTS if k != "default"}
    exact = flags.get("exact", False)
    with _placed(fields):
        return Slot(
            str(name),
            _names(fields["values"], "'values'", exact) if "values" in fields else (),
            numbers=_range(fields["range"]) if "range" in fields else None,
            domain=domain_in(str(name)) if domain is None else domain or None,
            description=(optional_text(fields, "description") or "").strip(),
            shape=map(str, _words(fields, "shape")),
            called=map(str, _words(fields, "called")),
            phrases=[SlotPhrase(str(text), text.place) for text in _words(fields, "phrases")],
            **flags,
            **given,
        )


def _completed(name: Text, fields: Fields, slot: Slot, cells: list[str]) -> Slot:
    """A slot with its synonyms and default. `cells` are those that tables have under its name."""
    if not (slot.values or slot.value_type or slot.open or cells):
        hint = "list its values, or give it a 'type', a 'range' or 'open: true'"
        raise error("bad-ontology", f"the slot '{name}' has no values", name.place, hint)
    synonyms, default = _section(fields, "synonyms"), optional_text(fields, "default") or None
    if cells and slot.value_type in (None, "name") and (synonyms or default):
        column = Slot(slot.name, cells, exact=slot.exact)
        named = [str(text) for text in (*synonyms, default) if text and not slot.listed_value(text)]
        slot = attrs.evolve(slot, values=(*slot.values, *filter(None, map(column.resolve, named))))
        if default and not (slot.values or slot.free_text):  # It is wrong, as `_placed` will say.
            slot = attrs.evolve(slot, values=cells)
    slot = _with_synonyms(slot, synonyms) if synonyms else slot
    with _placed(fields):
        return attrs.evolve(slot, default=default) if default else slot


def cells_by_slot(tables: Mapping[str, Table], ontology: Ontology) -> dict[str | None, list[str]]:
    """The cells under each slot's name."""
    cells: dict[str | None, list[str]] = {}
    for table in tables.values():
        for column, heading in enumerate(table.columns):
            if name := ontology.slot_name(heading):
                cells.setdefault(name, []).extend(table.cells(column))
    return cells


def _task(name: Text, node: Node) -> Task:
    if isinstance(node, Items):
        hint = f"write {name}: {{needs: [SLOT, …]}}"
        raise error("bad-shape", f"the task '{name}' must be a mapping", node.place, hint)
    fields = as_fields(node, f"the task '{name}'", ("needs", "called", "description"))
    return Task(
        str(name),
        map(str, _words(fields, "needs")),
        called=map(str, _words(fields, "called")),
        description=(optional_text(fields, "description") or "").strip(),
    )


def _domain_called(name: Text, node: Node) -> list[str]:
    return list(map(str, _words(as_fields(node, f"the domain '{name}'", ("called",)), "called")))


def _table(name: Text, node: Node, ontology: Ontology) -> Table:
    """A CSV file, found from the ontology's folder, or rows written in place below their header."""
    if name in RESERVED_RELATIONS:
        message = f"the fact '{name}' follows from the slots"
        raise error("bad-ontology", message, name.place, "give the table another name")
    if isinstance(node, Items) and node:
        header, *rows = (tuple(map(str, as_texts(row, f"a row of '{name}'"))) for row in node)
        lines = [row.place.line or 1 for row in node]
        return Table(header, rows, file=node.place.file, lines=lines)
    hint = f"write {name}: ./{name}.csv, with a path from the folder of this file"
    if not isinstance(node, Text) or not node:
        raise error("bad-table", f"the table '{name}' names no file", node.place, hint)
    path = Path(node.place.file or "").parent / node
    if not exists(path):
        raise error("file", f"there is no file '{path}'", node.place, hint)
    from rulekit.formats.ontologies.table_csv import read_table

    return read_table(path, ontology)


def _distinct_keys(fields: Fields) -> list[Text]:
    names = Spellings()
    for name in keys_of(fields):
        names.add(name, name, name.place)
    return keys_of(fields)


def _with_aliases(ontology: Ontology, node: Node) -> Ontology:
    fields = as_fields(node, "'aliases'", ("slots", "acts"))
    slots, acts = _section(fields, "slots"), _section(fields, "acts")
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
    if name in RESERVED_RELATIONS:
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


def _check_order(node: Node, ontology: Ontology) -> None:
    """Warns of a row of the fact `before` that names a typed slot, and yet can never bind."""
    for item in as_items(node, "the fact 'before'"):
        names = one_or_more(item, "a row of 'before'")
        slots = [ontology.slots.get(ontology.slot_name(str(name)) or "") for name in names]
        types = [slot.type if slot else None for slot in slots]
        if not any(types) or (len(types) == 2 and types[0] == types[1]):
            continue
        if len(names) != 2:
            why, hint = "it needs two slots", "write before: [[FIRST, SECOND]]"
        elif unknown := [name for name, slot in zip(names, slots, strict=True) if not slot]:
            why = f"there is no slot '{unknown[0]}'"
            hint = did_you_mean(unknown[0], ontology.slots) or "name a slot"
        else:
            why, hint = f"'{names[0]}' and '{names[1]}' differ in type", "give them the same type"
        message = f"this row of 'before' orders nothing, as {why}"
        warn(Diagnostic("bad-ontology", message, item.place, hint))


def ontology_of(root: Node) -> Ontology:
    """The ontology that a YAML document describes."""
    fields = as_fields(root, "an ontology")
    stated = optional_text(fields, "format"), optional_text(fields, "version")
    check_version(FORMAT, VERSION, *stated, root.place)
    as_fields(root, "an ontology", ("format", "version", *_SECTIONS))
    slots, facts = _section(fields, "slots"), _section(fields, "facts")
    written = {name: _slot_fields(name, slots[name]) for name in _distinct_keys(slots)}
    ontology = Ontology(starmap(_slot, written.items()))
    asked = _names(fields["requestable"], "'requestable'") if "requestable" in fields else ()
    ontology = attrs.evolve(
        ontology,
        requestable=[ontology.slot_name(name) or name for name in asked],
        facts={str(name): _rows(name, facts[name]) for name in keys_of(facts)},
    )
    if "before" in facts:
        _check_order(facts["before"], ontology)
    ontology = _with_aliases(ontology, fields["aliases"]) if "aliases" in fields else ontology
    domains, tasks, named = (_section(fields, key) for key in ("domains", "tasks", "tables"))
    with _placed(domains):
        called = {str(name): _domain_called(name, domains[name]) for name in keys_of(domains)}
        ontology = attrs.evolve(ontology, called=called)
    with _placed(tasks):
        ontology = attrs.evolve(ontology, tasks=[_task(n, tasks[n]) for n in _distinct_keys(tasks)])
    tables = {str(name): _table(name, named[name], ontology) for name in keys_of(named)}
    cells = cells_by_slot(tables, ontology)
    completed = [_completed(n, f, ontology.slots[n], cells.get(n, [])) for n, f in written.items()]
    with _placed(named):
        return attrs.evolve(ontology, slots=completed, tables=tables)
