"""Writes an ontology in rulekit's own format."""

from collections.abc import Iterable, Mapping
from typing import Any

import yaml

from rulekit.formats.ontologies.ontology_yaml import FORMAT, VERSION, cells_by_slot, domain_in
from rulekit.model.frozen import EMPTY
from rulekit.model.ontology import Ontology, Slot, Task

_SHORT_LIST = 50
"""A slot with more values than this does not repeat those that a table gives it."""


def _by_meaning(spellings: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for spelling, meaning in spellings:
        grouped.setdefault(meaning, []).append(spelling)
    return grouped


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value or type(value) is int}


def _own_values(slot: Slot, cells: list[str], named: set[str | None]) -> list[str]:
    """The values, less those at the end that reading the cells would add again in that order."""
    values = list(slot.values)
    if len(values) > _SHORT_LIST and slot.value_type in (None, "name"):
        for cell in reversed(dict.fromkeys(cells)):
            if values and values[-1] == cell and cell not in named:
                values.pop()
    return values


def _synonyms(slot: Slot) -> dict[str, list[str]]:
    shared = [(other, value) for other, values in slot.shared_synonyms.items() for value in values]
    return _by_meaning([*shared, *slot.synonyms.items()])


def _slot_data(slot: Slot, cells: list[str]) -> object:
    synonyms = _synonyms(slot)
    data = _filled(
        {
            **{key: getattr(slot, key) for key in ("description", "type", "open", "many", "exact")},
            "range": slot.numbers and [slot.numbers[0], slot.numbers[-1]],
            **{key: getattr(slot, key) for key in ("min", "max", "intervals", "region")},
            "shape": list(slot.shape),
            "values": _own_values(slot, cells, {*synonyms, slot.default}),
            "synonyms": synonyms,
            "default": slot.default,
            "expires": slot.expires,
            "called": list(slot.called),
            "phrases": [phrase.text for phrase in slot.phrases],
        }
    )
    if slot.domain != domain_in(slot.name):
        data["domain"] = slot.domain or ""
    return data["values"] if list(data) == ["values"] else data


def _task_data(task: Task) -> object:
    lists = {"needs": list(task.needs), "called": list(task.called)}
    return _filled({"description": task.description, **lists})


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        # PyYAML would write some rare line breaks bare, and read them back as spaces.
        return super().represent_scalar(tag, value, style if value.isprintable() else '"')


def ontology_text(ontology: Ontology, table_files: Mapping[str, str] = EMPTY) -> str:
    """The ontology as YAML that reads back equal. A table with no file is written in place."""
    aliases = {"slots": ontology.slot_aliases, "acts": ontology.act_aliases}
    cells = cells_by_slot(ontology.tables, ontology)
    data = {
        "format": FORMAT,
        "version": VERSION,
        "slots": {name: _slot_data(s, cells.get(name, [])) for name, s in ontology.slots.items()},
        "requestable": list(ontology.requestable),
        "aliases": _filled({kind: _by_meaning(given.items()) for kind, given in aliases.items()}),
        "domains": {name: {"called": list(words)} for name, words in ontology.called.items()},
        "tasks": {name: _task_data(task) for name, task in ontology.tasks.items()},
        "tables": {
            name: table_files.get(name) or list(map(list, (table.columns, *table.rows)))
            for name, table in ontology.tables.items()
        },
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
