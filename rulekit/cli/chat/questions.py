"""Puts a next step into plain words, so that one can talk to an ontology."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import yaml

from rulekit.counts import counted
from rulekit.decide import NextStep
from rulekit.model.ontology import DONTCARE, Ontology, Slot

_NAMED = 6
"""A question names a slot's values if it has no more than this."""
_DURATION = re.compile(
    r"\bP(?=T?\d)(?:#Y)?(?:#M)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?\b".replace("#", r"(\d+)")
)
"""A duration in its one spelling, with a group for each of the templates' `units`."""


@cache
def _templates(language: str) -> dict[str, str]:
    by_language = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    templates: dict[str, str] = by_language.get(language) or by_language["en"]
    return templates


def _spaced(name: str) -> str:
    return re.sub(r"(?<=\w)[._]+(?=\w)", " ", name)


class Questions:
    """The words for the steps of one ontology, in one language."""

    def __init__(self, ontology: Ontology, language: str) -> None:
        self._ontology, self._templates = ontology, _templates(language)

    def words(self, step: NextStep) -> str:
        """What the bot says."""
        if step.action == "ready":
            task = f" ({_spaced(step.task)})" if step.task else ""
            return f"{self._templates['ready']}{task}{': ' * bool(step.goal)}{self._goal(step)}."
        tasks = self._ontology.tasks
        if tasks and step.slot == "task":
            names = [_spaced(name) for name in step.values or tasks]
            names[2 * _NAMED :] = ["…"] * (len(names) > 2 * _NAMED)
            return self._filled("confirm-task" if step.values else "task", step, names)
        match step.action:
            case "invalid":
                key = "invalid" if step.reason else "invalid-unknown"
                return f"{self._filled(key, step, step.values[:1])} {self._ask(step)}"
            case "conflict":
                return f"{self._filled('conflict', step)} {self._ask(step)}"
            case "ask":
                return (
                    self._filled("ask-rest", step, step.values) if step.values else self._ask(step)
                )
        return self._filled(step.action, step, step.values)

    def _ask(self, step: NextStep) -> str:
        name = step.slot or ""
        slot = self._ontology.slots.get(name) or Slot(name, open=True)
        if slot.value_type == "number":
            key = "ask-number"
        else:
            key = "ask-text" if slot.open or (slot.type and not slot.ordered) else "ask"
        few = 0 < len(slot.values) <= _NAMED and not (slot.open or slot.value_type)
        return self._filled(key, step) + (f" ({self._either(name, slot.values)})" if few else "")

    def _filled(self, key: str, step: NextStep, values: Sequence[str] = ()) -> str:
        slot = step.slot or ""
        return self._templates[key].format(
            slot=_spaced(slot),
            values=self._either(slot, values),
            goal=self._goal(step),
            reason=self._worded(slot, step.reason or ""),
        )

    def _worded(self, slot: str, text: str) -> str:
        """A slot's value, or a text about one, with `PT1H30M` as `1 hour 30 minutes`."""
        if text == DONTCARE:
            return self._templates[DONTCARE]
        known = self._ontology.slots.get(slot)
        return _DURATION.sub(self._duration, text) if known and known.type == "duration" else text

    def _duration(self, match: re.Match[str]) -> str:
        parts = zip(match.groups(), self._templates["units"].split(), strict=True)
        return " ".join(counted(int(count), *unit.split("/")) for count, unit in parts if count)

    def _either(self, slot: str, values: Sequence[str]) -> str:
        words = [self._worded(slot, value) for value in values]
        parts = ", ".join(words[:-1]), *words[-1:]
        return f" {self._templates['or']} ".join(filter(None, parts))

    def _goal(self, step: NextStep) -> str:
        sets = {
            slot: (held,) if isinstance(held, str) else held for slot, held in step.goal.items()
        }
        return ", ".join(
            f"{_spaced(slot)} {' + '.join(self._worded(slot, value) for value in held)}"
            for slot, held in sets.items()
        )
