"""Every built-in function and relation: what it takes, what it gives, and how it is worked out.

To add one, add a row here, a case in tests/language/test_builtins.py and a line in
docs/language.md. The parser, the checker, the engine and fitting all go by these rows.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial, reduce
from typing import Any, Literal, NamedTuple

from rulekit.counts import counted
from rulekit.model import options, typed_values
from rulekit.model.ontology import Ontology, Slot
from rulekit.model.sameness import same
from rulekit.model.setting import Setting

Kind = Literal["number", "text", "value", "truth"]
"""A number is a float, and NaN if there is none. A value is a number, a date, a time, a duration or
an interval. A text or a value that is missing is `None`, and makes the result missing or false."""

Row = tuple[str, ...]


class Function(NamedTuple):
    """One form of a function or an operator."""

    name: str
    takes: tuple[Kind, ...]
    gives: Kind
    compute: Callable[..., Any]
    """It never raises."""
    on_tensors: Callable[..., Any] | None = None
    """The same, given the torch module first. Without it, `fit` has no gradient and searches."""
    repeats: bool = False
    """It takes any number of further operands like its last."""

    def kinds_for(self, count: int) -> tuple[Kind, ...] | None:
        """What so many operands must be, if it takes so many."""
        more = count - len(self.takes)
        return (
            self.takes + self.takes[-1:] * more
            if more == 0 or (more > 0 and self.repeats)
            else None
        )

    @property
    def needs(self) -> str:
        """Its operands, in words."""
        what = "number" if self.takes[0] == "number" else "argument"
        digits, noun = counted(len(self.takes), what).split()
        return f"{('one', 'two', 'three')[int(digits) - 1]} {noun}{' or more' * self.repeats}"


class Constants(NamedTuple):
    """What a relation that is the same in every turn is made of."""

    ontology: Ontology
    own_acts: frozenset[Row]
    """The speaker and the name of each act that the user's own files read, and don't declare."""


class Relation(NamedTuple):
    """A relation, with either `rows` or `solve`."""

    name: str
    takes: tuple[Literal["slot", "text"], ...]
    rows: Callable[[Constants], Iterable[Row]] | None = None
    solve: Callable[..., Iterable[Row]] | None = None
    """Gives the rows for a `Setting` and the arguments, of which a free one is `None`. A slot
    comes as a `Slot`, since a free one is each of the ontology's in turn."""
    needs: tuple[int, ...] = ()
    """Its binding mode: the arguments that must have a value."""
    reads: frozenset[str] = frozenset()
    """The fields of the `Setting` that it looks at, besides the date."""
    is_vast: bool = False
    """With its last argument free it has very many rows, so it should run as late as it can."""

    def runs_with(self, given: Sequence[bool]) -> bool:
        """Whether it can be worked out when these arguments have a value."""
        return all(given[at] for at in self.needs if at < len(given))


# Conversions

_NUMERAL = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def number_of(text: str | None) -> float:
    """The number that a text spells, or NaN."""
    number = float(text) if text and _NUMERAL.fullmatch(text) else math.nan
    return number if math.isfinite(number) else math.nan


def value_of(text: str | None) -> Any:
    """The value that a text is the spelling of, or `None`."""
    if math.isnan(number := number_of(text)):
        return _inexact(typed_values.parse(text)) if text else None
    return number


def text_of(value: Any) -> str | None:
    """The spelling of a number or a value, or `None`."""
    is_rounded = isinstance(value, float) and abs(value) >= 1e15
    exact = None if is_rounded else _exact(value)
    return None if exact is None else typed_values.spell(exact)


def is_typed(text: str) -> bool:
    """Whether a text spells a date, a time, a duration or an interval."""
    return not isinstance(value_of(text), float | None)


def _exact(value: Any) -> Any:
    return typed_values.number(value) if isinstance(value, float) else value


def _inexact(value: Any) -> Any:
    return float(value) if isinstance(value, Decimal) else value


def _typed(compute: Callable[..., Any], on_floats: Callable[..., Any] | None = None) -> Any:
    """A function of `typed_values`, whose numbers are decimals, as one of values."""

    def typed(*values: Any) -> Any:
        if on_floats and all(isinstance(value, float) for value in values):
            return on_floats(*values)
        exact = list(map(_exact, values))
        return None if None in exact else _inexact(compute(*exact))

    return typed


# Functions


def _divide(a: float, b: float) -> float:
    return a / b if b else a * math.inf


def _power(base: float, exponent: float) -> float:
    if -1e-9 < base < 0:  # What rounding leaves of `1 - support - rival-support`.
        base = 0.0
    try:
        return math.pow(base, exponent)
    except OverflowError:
        return math.inf
    except ValueError:
        return math.nan if base else math.inf


def _power_of_tensors(torch: Any, base: Any, exponent: Any) -> Any:
    # The root of 0 has no gradient, and rounding may leave a base just below 0.
    return torch.where((base <= 0) & (base > -1e-9), 0.0, base) ** exponent


def _log(x: float) -> float:
    return math.log(x) if x > 0 else -math.inf if x == 0 else math.nan


def _exp(x: float) -> float:
    return math.inf if x > 709.78 else math.exp(x)


def _differ(a: Any, b: Any) -> Any:
    return (a < b) | (a > b)  # Unlike `!=`, false for NaN.


def _differ_within_type(a: Any, b: Any) -> bool:
    return typed_values.type_of(a) == typed_values.type_of(b) and bool(a != b)


def _plain(
    name: str, takes: tuple[Kind, ...], gives: Kind, compute: Callable[..., Any]
) -> Function:
    """An operation that Python's own operators do on floats and on tensors alike."""
    return Function(name, takes, gives, compute, lambda _, *operands: compute(*operands))


def _arithmetic(name: str, floats: Any, tensors: Any, values: Any) -> Iterator[Function]:
    yield Function(name, _NUMBERS, "number", floats, lambda _, a, b: tensors(a, b))
    yield Function(name, _VALUES, "value", _typed(values, floats))


def _order(name: str, floats: Callable[[Any, Any], Any]) -> Iterator[Function]:
    yield _plain(name, _NUMBERS, "truth", floats)
    values = _typed(lambda a, b: typed_values.compare(a, name, b), floats)
    yield Function(name, _VALUES, "truth", lambda a, b: bool(values(a, b)))


def _extreme(name: str, order: Literal["<", ">"], on_tensors: str) -> Iterator[Function]:
    wins = operator.lt if order == "<" else operator.gt

    def floats(*numbers: float) -> float:
        return reduce(lambda a, b: a if wins(a, b) or math.isnan(a) else b, numbers)

    def values(*values: Any) -> Any:
        ranked = (a for a in values if all(typed_values.compare(a, f"{order}=", b) for b in values))
        return next(ranked, None)

    def tensors(torch: Any, *operands: Any) -> Any:
        return reduce(getattr(torch, on_tensors), operands)

    yield Function(name, _NUMBERS, "number", floats, tensors, repeats=True)
    yield Function(name, _VALUES, "value", _typed(values, floats), repeats=True)


def _slice(text: str, first: float, last: float) -> str | None:
    if not (first.is_integer() and last.is_integer() and 1 <= first <= last + 1 <= len(text) + 1):
        return None
    return text[int(first) - 1 : int(last)]


_NUMBER: tuple[Kind, ...] = ("number",)
_NUMBERS: tuple[Kind, ...] = ("number", "number")
_VALUES: tuple[Kind, ...] = ("value", "value")
_TEXTS: tuple[Kind, ...] = ("text", "text")

_FUNCTIONS = (
    _plain("-", _NUMBER, "number", operator.neg),
    *_arithmetic("+", operator.add, operator.add, typed_values.add),
    *_arithmetic("-", operator.sub, operator.sub, typed_values.subtract),
    *_arithmetic("*", operator.mul, operator.mul, typed_values.multiply),
    *_arithmetic("/", _divide, operator.truediv, typed_values.divide),
    Function("^", _NUMBERS, "number", _power, _power_of_tensors),
    *_extreme("min", "<", "minimum"),
    *_extreme("max", ">", "maximum"),
    Function("log", _NUMBER, "number", _log, lambda torch, x: torch.log(x)),
    Function("exp", _NUMBER, "number", _exp, lambda torch, x: torch.exp(x)),
    Function("sigmoid", _NUMBER, "number", lambda x: 1 / (1 + _exp(-x)), lambda t, x: t.sigmoid(x)),
    Function("weekday", ("value",), "text", _typed(typed_values.weekday)),
    Function("start", ("value",), "value", _typed(typed_values.start)),
    Function("end", ("value",), "value", _typed(typed_values.end)),
    Function("length", ("value",), "value", _typed(typed_values.length)),
    Function("interval", _VALUES, "value", _typed(typed_values.interval)),
    Function("join", _TEXTS, "text", lambda *texts: "".join(texts), repeats=True),
    Function("size", ("text",), "number", lambda text: float(len(text))),
    Function("slice", ("text", "number", "number"), "text", _slice),
    _plain("=", _TEXTS, "truth", same),
    _plain("=", _NUMBERS, "truth", operator.eq),
    Function("=", _VALUES, "truth", operator.eq),
    _plain("!=", _TEXTS, "truth", lambda a, b: not same(a, b)),
    _plain("!=", _NUMBERS, "truth", _differ),
    Function("!=", _VALUES, "truth", _typed(_differ_within_type, _differ)),
    *_order("<", operator.lt),
    *_order("<=", operator.le),
    *_order(">", operator.gt),
    *_order(">=", operator.ge),
    # What the tests of an `if` become. No rule file can call these.
    _plain("and", ("truth",), "truth", lambda *tests: reduce(operator.and_, tests))._replace(
        repeats=True
    ),
    _plain("not", ("truth",), "truth", partial(operator.xor, True)),
)

FUNCTIONS = {f.name: tuple(g for g in _FUNCTIONS if g.name == f.name) for f in _FUNCTIONS}
"""The forms of each function. Operands that fit none as they are get converted for the last."""


# Relations


def _slot_rows(column: Callable[[Slot], object]) -> Callable[[Constants], Iterable[Row]]:
    """Each slot that has something in this column, with that."""
    return lambda constants: [
        (name, str(cell))
        for name, slot in constants.ontology.slots.items()
        if (cell := column(slot)) is not None
    ]


def _domains(constants: Constants) -> list[Row]:
    stated = constants.ontology.facts.get("domain", ())
    return [*stated, *_slot_rows(lambda slot: slot.domain or None)(constants)]


def _allows(setting: Setting, slot: Slot, text: str | None) -> Iterable[Row]:
    if text is None:
        return ((slot.name, value) for value in slot.listed())
    return [(slot.name, text)] if slot.resolve(text, setting.today) else []


def _synonyms(constants: Constants) -> list[Row]:
    slots = constants.ontology.slots.values()
    return [(s.name, text, v) for s in slots for text, vs in s.shared_synonyms.items() for v in vs]


def _columns(constants: Constants) -> list[Row]:
    ontology = constants.ontology
    named = (
        (name, ontology.slot_name(c)) for name, t in ontology.tables.items() for c in t.columns
    )
    return [(name, slot) for name, slot in named if slot and slot in ontology.slots]


def _test(holds: Callable[[Any, Any], bool]) -> Callable[[Setting, str, str], list[Row]]:
    typed = _typed(holds)
    return lambda _, a, b: [(a, b)] if typed(value_of(a), value_of(b)) else []


def _spelling(spell: Callable[[Slot, str], str | None]) -> Callable[..., list[Row]]:
    return lambda _, slot, text, __: [(slot.name, text, s)] if (s := spell(slot, text)) else []


def _now(setting: Setting, *_: str | None) -> list[Row]:
    return [(setting.now.date().isoformat(), f"{setting.now:%H:%M}")] if setting.now else []


def _listed(setting: Setting, act: str, _: str | None) -> list[Row]:
    rows = options.list_of([one for one in setting.system if one.name == act], setting.order)
    return [(act, rows)] if rows else []


_TEXT: Literal["text"] = "text"
_RELATIONS = (
    Relation("allows", ("slot", _TEXT), solve=_allows, is_vast=True),
    Relation("domain", (_TEXT,) * 2, _domains),
    Relation(
        "many", (_TEXT,), lambda c: [(n,) for n, slot in c.ontology.slots.items() if slot.many]
    ),
    Relation("typed", (_TEXT,) * 2, _slot_rows(lambda slot: slot.type)),
    Relation("expires", (_TEXT,) * 2, _slot_rows(lambda slot: slot.expires)),
    Relation("slot-default", (_TEXT,) * 2, _slot_rows(lambda slot: slot.default)),
    Relation("synonym", (_TEXT,) * 3, _synonyms),
    Relation("column", (_TEXT,) * 2, _columns),
    Relation("is-task", (_TEXT,), lambda c: [(task,) for task in c.ontology.tasks]),
    Relation(
        "task-needs",
        (_TEXT,) * 2,
        lambda c: [(t.name, s) for t in c.ontology.tasks.values() for s in t.needs],
    ),
    Relation("own-act", (_TEXT,) * 2, lambda constants: sorted(constants.own_acts)),
    Relation("within", (_TEXT,) * 2, solve=_test(typed_values.within), needs=(0, 1)),
    Relation("overlaps", (_TEXT,) * 2, solve=_test(typed_values.overlaps), needs=(0, 1)),
    Relation("piece", ("slot", _TEXT, _TEXT), solve=_spelling(Slot.piece), needs=(1,)),
    Relation("dictated", ("slot", _TEXT, _TEXT), solve=_spelling(Slot.dictated), needs=(1,)),
    Relation("now", (_TEXT,) * 2, solve=_now, reads=frozenset({"now"})),
    Relation(
        "age", (_TEXT,) * 4, solve=lambda setting, *_: setting.ages, reads=frozenset({"ages"})
    ),
    Relation("system-list", (_TEXT,) * 2, solve=_listed, needs=(0,), reads=frozenset({"order"})),
    Relation("cell", (_TEXT,) * 4, solve=lambda _, rows, *__: options.cells_of(rows), needs=(0,)),
)

RELATIONS = {relation.name: relation for relation in _RELATIONS}

RESERVED_RELATIONS = ("allows", "domain", "many")
"""The built-ins that no file may declare. Any other gives way to a user's relation of its name."""
