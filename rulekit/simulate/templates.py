"""Reads the phrases in which moves are said."""

import re
from collections.abc import Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Literal

import attrs

from rulekit.diagnostics import did_you_mean, error
from rulekit.formats.plain.versions import check_version
from rulekit.formats.plain.yaml_text import (
    Fields,
    Node,
    Text,
    as_fields,
    keys_of,
    load_yaml,
    one_or_more,
    optional_text,
)
from rulekit.model.frozen import EMPTY
from rulekit.model.ontology import Ontology

FORMAT = "rulekit-templates"
VERSION = 1
ENGLISH = Path(__file__).with_name("templates.yaml")
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")

Speaker = Literal["user", "system"]
Phrases = Mapping[tuple[str, str], tuple[str, ...]]
"""By speaker and key."""

_PAIR, _SLOT, _VALUE = ("slot", "value"), ("slot",), ("value",)
_PLACEHOLDERS: dict[str, dict[str, tuple[str, ...]]] = {
    "user": {
        **dict.fromkeys(("inform", "answer", "deny", "add", "remove", "replace"), _PAIR),
        **dict.fromkeys(("dontcare", "request"), _SLOT),
        **dict.fromkeys(("affirm", "negate", "bye"), ()),
        **dict.fromkeys(("task", "nth", "reject"), _VALUE),
        **dict.fromkeys(("lowest", "highest"), _SLOT),
        **dict.fromkeys(("select", "increase", "decrease"), _PAIR),
    },
    "system": {
        **dict.fromkeys(("confirm", "echo", "inform"), _PAIR),
        "request": _SLOT,
        **dict.fromkeys(("welcome", "reqmore"), ()),
        **dict.fromkeys(("offer", "summary", "done"), _VALUE),
    },
    "values": {
        **dict.fromkeys(("first", "second", "third", "last"), ()),
        **dict.fromkeys(("minutes", "days"), _VALUE),
        "between": ("start", "end"),
        "from": ("start",),
        "until": ("end",),
    },
}
_FOR_TASKS = {
    *(("user", key) for key in ("task", "nth", "lowest", "highest", "select")),
    *(("user", key) for key in ("reject", "increase", "decrease")),
    *(("system", key) for key in ("offer", "summary", "done")),
}
"""A file has all of these, or none, and then its dialogs have no tasks, offers or summaries."""


@attrs.frozen
class SlotWords:
    """What the templates say of one slot."""

    name: str | None = None
    examples: tuple[str, ...] = ()
    phrases: Phrases = EMPTY


@attrs.frozen
class Templates:
    """The phrases for any slot, and those of single slots."""

    phrases: Phrases
    slots: Mapping[str, SlotWords] = EMPTY

    @property
    def has_tasks(self) -> bool:
        """Whether it has the phrases for tasks, offers and summaries."""
        return self.phrases.keys() >= _FOR_TASKS

    def of(self, slot: str | None) -> SlotWords:
        """A slot's own words, which may be none."""
        return self.slots.get(slot or "") or SlotWords()


def _phrase(text: Text, key: str, allowed: tuple[str, ...]) -> str:
    used = PLACEHOLDER.findall(text)
    if unknown := [name for name in used if name not in allowed]:
        takes = " and ".join(f"{{{name}}}" for name in allowed) or "no placeholder"
        message = f"a phrase for '{key}' takes {takes}, not {{{unknown[0]}}}"
        raise error("bad-template", message, text.place)
    if {"{", "}"} & set(PLACEHOLDER.sub("", text)):
        raise error("bad-template", "this phrase has a brace without its partner", text.place)
    if not text.strip() or ("value" in allowed and "value" not in used):
        lacks = "{value}" if "value" in allowed else "words"
        raise error("bad-template", f"a phrase for '{key}' needs {lacks}", text.place)
    return text.strip()


def _texts(node: Node, what: str) -> list[Text]:
    # To YAML, a bare {value} is a mapping.
    if any(isinstance(item, Fields) for item in (node if isinstance(node, list) else [node])):
        raise error("bad-template", f"{what} must be text", node.place, 'put each in "quotes"')
    if not (texts := one_or_more(node, what)):
        raise error("bad-template", f"{what} are missing", node.place)
    return texts


def _phrases(fields: Fields, whole: bool) -> Phrases:
    found = {}
    for speaker, keys in _PLACEHOLDERS.items():
        if speaker not in fields:
            continue
        given = as_fields(fields[speaker], f"'{speaker}'", keys)
        # Filling the gaps from the English ones would mix two languages in silence.
        optional = set() if any((speaker, key) in _FOR_TASKS for key in given) else _FOR_TASKS
        missing = [key for key in keys if key not in given and (speaker, key) not in optional]
        if whole and missing:
            message = f"'{speaker}' has no phrases for {', '.join(missing)}"
            raise error("bad-template", message, given.place, "give all its keys, or leave it out")
        for key, node in given.items():
            texts = _texts(node, f"the phrases for '{key}'")
            found[speaker, str(key)] = tuple(_phrase(text, key, keys[key]) for text in texts)
    return found


def _example(text: Text, name: str, ontology: Ontology) -> str:
    slot = ontology.slots.get(name)
    value = slot.resolve(str(text)) if slot else text.strip()
    if not value:
        hint = did_you_mean(text, slot.values if slot else ())
        raise error("bad-template", f"'{text}' is no value of '{name}'", text.place, hint)
    return value


def _slots(node: Node, ontology: Ontology) -> dict[str, SlotWords]:
    listed, slots = as_fields(node, "'slots'"), dict[str, SlotWords]()
    for key in keys_of(listed):
        name = ontology.slot_name(str(key))
        if name is None:
            hint = did_you_mean(key, (*ontology.slots, *ontology.requestable))
            raise error("bad-template", f"the ontology has no slot '{key}'", key.place, hint)
        if name in slots:
            raise error("bad-template", f"the slot '{name}' is given twice", key.place)
        fields = as_fields(listed[key], f"the slot '{key}'", ("name", "examples", "user", "system"))
        examples = _texts(fields["examples"], "the examples") if "examples" in fields else ()
        slots[name] = SlotWords(
            optional_text(fields, "name"),
            tuple(dict.fromkeys(_example(text, name, ontology) for text in examples)),
            _phrases(fields, whole=False),
        )
    return slots


def _fields(path: str | PathLike[str]) -> Fields:
    root = load_yaml(path)
    fields = as_fields(root, "a file of templates")
    stated = optional_text(fields, "format"), optional_text(fields, "version")
    check_version(FORMAT, VERSION, *stated, root.place)
    as_fields(root, "a file of templates", ("format", "version", "slots", *_PLACEHOLDERS))
    if not fields.keys() - {"format", "version"}:
        raise error("bad-template", "it has no 'user', 'system' or 'slots'", root.place)
    return fields


@cache
def english() -> Templates:
    """The templates that serve where no others are given."""
    return Templates(_phrases(_fields(ENGLISH), whole=True))


def read_templates(path: str | PathLike[str], ontology: Ontology) -> Templates:
    """The templates in a file. A speaker that it leaves out speaks English."""
    fields = _fields(path)
    own = {*fields, *(["values"] if fields.keys() & {"user", "system"} else [])}
    kept = {key: texts for key, texts in english().phrases.items() if key[0] not in own}
    phrases = {**kept, **_phrases(fields, whole=True)}
    return Templates(phrases, _slots(fields["slots"], ontology) if "slots" in fields else EMPTY)
