"""What a user can want: slots, the tasks that need them, and tables and facts about them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeVar

import attrs

from rulekit.diagnostics import did_you_mean, error
from rulekit.model.folding import fold
from rulekit.model.frozen import EMPTY, freeze
from rulekit.model.slot import DONTCARE, Slot, bad_setting, texts
from rulekit.model.table import Row, Table, joined

__all__ = ["DONTCARE", "LISTS", "TASK", "Ontology", "Slot", "Table", "Task", "fold"]

LISTS = ("informable", "requestable", "domains")
TASK = "task"
"""The argument by which an act names a task, as in `inform(task = book)`."""


@attrs.frozen
class Task:
    """Something that the user may want done.

    Args:
        name: What acts call it, as in `inform(task = book)`.
        needs: The slots that must have a value first, in the order in which to ask for them.
        called: What users call it, besides its name.
        description: Words for people and scorers.
    """

    name: str
    needs: tuple[str, ...] = attrs.field(default=(), converter=texts)
    called: tuple[str, ...] = attrs.field(default=(), converter=texts, kw_only=True)
    description: str = attrs.field(default="", kw_only=True)


_Named = TypeVar("_Named", Slot, Task)


def _by_name(kind: type[_Named], given: Iterable[object], hint: str) -> Mapping[str, _Named]:
    named = {}
    for each in given.values() if isinstance(given, Mapping) else given:
        if not isinstance(each, kind):
            message = f"an ontology holds {kind.__name__}s, not {each!r:.60}"
            raise error("bad-ontology", message, hint=hint)
        named[each.name] = each
    return freeze(named)


def _slots(given: Mapping[str, Slot] | Iterable[Slot]) -> Mapping[str, Slot]:
    return _by_name(Slot, given, 'write Ontology([Slot("size", ["small", "large"])])')


def _tasks(given: Mapping[str, Task] | Iterable[Task]) -> Mapping[str, Task]:
    return _by_name(Task, given, 'write tasks=[Task("book", ["day", "time"])]')


def _called(given: Mapping[str, Iterable[str]]) -> Mapping[str, tuple[str, ...]]:
    return freeze((domain, texts(words)) for domain, words in given.items())


@attrs.frozen(cache_hash=True)
class Ontology:
    """The slots of one application, its tasks, and constant facts about them.

    Its arguments are the attributes below. `slots` and `tasks` may be given as lists. Its methods
    and properties serve the engine, and may change.

    Raises:
        RulekitError: If a task needs a slot that is not there, or a cell breaks its slot's type.
    """

    slots: Mapping[str, Slot] = attrs.field(converter=_slots)
    """The informable slots."""
    requestable: tuple[str, ...] = attrs.field(default=(), converter=texts, kw_only=True)
    """The names of the slots that a user may ask about."""
    facts: Mapping[str, tuple[tuple[str, ...], ...]] = attrs.field(
        default=EMPTY, converter=freeze, kw_only=True
    )
    """The rows of each relation."""
    slot_aliases: Mapping[str, str] = attrs.field(default=EMPTY, converter=freeze, kw_only=True)
    """From another name to that of an informable or requestable slot."""
    act_aliases: Mapping[str, str] = attrs.field(default=EMPTY, converter=freeze, kw_only=True)
    """From another name to the one that rules use."""
    tasks: Mapping[str, Task] = attrs.field(default=EMPTY, converter=_tasks, kw_only=True)
    """What users may want done, by name."""
    tables: Mapping[str, Table] = attrs.field(default=EMPTY, converter=freeze, kw_only=True)
    """A column that is headed like a slot gets that slot's spelling, and adds to its values."""
    called: Mapping[str, tuple[str, ...]] = attrs.field(
        default=EMPTY, converter=_called, kw_only=True
    )
    """What users call a domain, besides its name."""

    def __attrs_post_init__(self) -> None:
        slots, tables = dict(self.slots), {}
        for name, table in self.tables.items():
            if not isinstance(table, Table):
                hint = 'write Table(["doctor", "branch"], [["Patel", "Northside"]])'
                raise error("bad-table", f"a table is a Table, not {table!r:.60}", hint=hint)
            if name in self.facts:
                raise bad_setting(name, f"'{name}' is both a table and a fact", "rename one")
            tables[name] = joined(table, slots, self.slot_name)
        for domain in self.called:
            if domain not in self.domains:
                hint = did_you_mean(domain, self.domains) or "give a slot this domain"
                raise bad_setting(domain, f"no slot has the domain '{domain}'", hint)
        object.__setattr__(self, "slots", freeze(slots))
        object.__setattr__(self, "tables", freeze(tables))
        object.__setattr__(self, "tasks", _tasks(map(self._checked_task, self.tasks.values())))

    def _checked_task(self, task: Task) -> Task:
        if self.slot_name(TASK) in self.slots:
            message = f"acts name a task by '{TASK}', so no slot may have that name too"
            raise bad_setting(task.name, message, "rename the slot")
        for name in task.needs:
            if self.slot_name(name) not in self.slots:
                message = f"the task '{task.name}' needs '{name}', which is no slot"
                hint = did_you_mean(name, self.slots) or "add it under 'slots'"
                raise bad_setting(task.name, message, hint)
        return attrs.evolve(task, needs=[self.slot_name(name) or name for name in task.needs])

    @cached_property
    def relations(self) -> Mapping[str, tuple[Row, ...]]:
        """The rows of each fact and each table."""
        return freeze({**self.facts, **{name: table.rows for name, table in self.tables.items()}})

    @cached_property
    def widths(self) -> Mapping[str, int | None]:
        """How many columns each fact and each table has, where that can be told."""
        facts = {name: len(rows[0]) if rows else None for name, rows in self.facts.items()}
        return freeze(facts | {name: len(table.columns) for name, table in self.tables.items()})

    @cached_property
    def needs_now(self) -> bool:
        """Whether a date, a time or an expiry gives the context's `now` a meaning."""
        slots = self.slots.values()
        return any(s.type in ("date", "time") or isinstance(s.expires, str) for s in slots)

    @cached_property
    def domains(self) -> tuple[str, ...]:
        """The domains that have a slot."""
        return texts(slot.domain for slot in self.slots.values() if slot.domain)

    @cached_property
    def _slot_names(self) -> dict[str, str]:
        names = {fold(name): name for name in (*self.requestable, *self.slots)}
        return {fold(alias): name for alias, name in self.slot_aliases.items()} | names

    @cached_property
    def _act_names(self) -> dict[str, str]:
        return {fold(alias): fold(name) for alias, name in self.act_aliases.items()}

    def named_list(self, name: str) -> tuple[str, ...]:
        """One of `LISTS`."""
        lists = (tuple(self.slots), self.requestable, self.domains)
        return lists[LISTS.index(name)]

    def slot_name(self, text: str) -> str | None:
        """The ontology's spelling of an informable or requestable slot, if it has the slot."""
        return text if text in self.slots else self._slot_names.get(fold(text))

    def act_name(self, text: str) -> str:
        """The name by which rules know an act: lower case, with aliases resolved."""
        folded = fold(text)
        return self._act_names.get(folded, folded)
