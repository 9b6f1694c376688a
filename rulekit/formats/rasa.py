"""Reads the slots of a Rasa `domain.yml` as an ontology."""

from collections.abc import Iterator

from rulekit.diagnostics import did_you_mean, error
from rulekit.formats.yaml_text import (
    Fields,
    Items,
    Node,
    Text,
    as_fields,
    as_items,
    as_texts,
    optional_text,
)
from rulekit.model.ontology import Ontology, Slot, fold

_OWN_KEYS = {"intents", "entities", "responses", "templates", "forms", "actions", "session_config"}
_BOOKKEEPING = {"requested_slot", "session_started_metadata"}
_TYPES = ("text", "bool", "categorical", "float", "list", "any", "unfeaturized")


def is_domain(root: Node) -> bool:
    """Whether a YAML document is Rasa's."""
    if not isinstance(root, Fields) or "format" in root:
        return False
    slots = root.get("slots")
    definitions = slots.values() if isinstance(slots, Fields) else ()
    typed = [isinstance(slot, Fields) and "type" in slot for slot in definitions]
    return bool(_OWN_KEYS & root.keys() or (typed and all(typed)))


def _slot(name: str, fields: Fields) -> Slot:
    kind = fold(optional_text(fields, "type") or ("categorical" if "values" in fields else "any"))
    if kind not in _TYPES and "." not in kind.strip("."):  # A dotted type is the bot's own class.
        message = f"'{kind}' is no type of Rasa slot"
        raise error("bad-ontology", message, fields["type"].place, did_you_mean(kind, _TYPES))
    values = as_texts(fields["values"], "'values'") if "values" in fields else []
    return Slot(
        name,
        ("true", "false") if kind == "bool" else (str(v) for v in values if v != "__other__"),
        open=kind not in ("bool", "categorical"),
        many=kind == "list",
        description=(optional_text(fields, "description") or "").strip(),
    )


def _entities(slot: Fields) -> Iterator[str]:
    """Those that fill the slot whatever their role or group."""
    for node in as_items(slot["mappings"], "'mappings'") if "mappings" in slot else ():
        mapping = as_fields(node, "a mapping")
        entity = optional_text(mapping, "entity")
        if entity and not {"role", "group"} & mapping.keys():
            yield entity


def _aliases(slots: dict[str, Fields]) -> dict[str, str]:
    """An entity that fills just one slot is another name for it."""
    filled: dict[str, set[str]] = {}
    for name, slot in slots.items():
        for entity in _entities(slot):
            filled.setdefault(fold(entity), set()).add(name)
    taken = set(map(fold, slots))
    return {e: min(names) for e, names in filled.items() if len(names) == 1 and e not in taken}


def _required(forms: Node | None) -> Iterator[tuple[str, str]]:
    for name, form in forms.items() if isinstance(forms, Fields) else ():
        slots = as_fields(form, f"the form '{name}'").get("required_slots", Items())
        # Rasa 2 has a mapping here, and Rasa 3 a list.
        listed = slots if isinstance(slots, Fields) else as_items(slots, "'required_slots'")
        yield from ((str(name), str(slot)) for slot in listed if isinstance(slot, Text))


def ontology_of(root: Node) -> Ontology:
    """The domain's slots, with what its forms require as facts."""
    domain = as_fields(root, "a domain")
    given = as_fields(domain["slots"], "'slots'") if "slots" in domain else Fields()
    slots = {
        str(name): as_fields(slot, f"the slot '{name}'")
        for name, slot in given.items()
        if name not in _BOOKKEEPING
    }
    required = tuple(_required(domain.get("forms")))
    return Ontology(
        (_slot(name, slot) for name, slot in slots.items()),
        requestable=slots,
        slot_aliases=_aliases(slots),
        facts={"requires": required} if required else {},
    )
