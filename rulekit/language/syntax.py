"""The syntax tree of a rule file. Two trees that mean the same are equal, wherever they stand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

import attrs

from rulekit.diagnostics import NOWHERE, Place
from rulekit.model.belief import Kind

if TYPE_CHECKING:  # A check has no use for the trace events, and each class costs time to make.
    from rulekit.model.trace import Effect

Speaker = Literal["user", "system"]
RivalPolicy = Literal["split evenly", "ignore"]
ContradictionPolicy = Literal["split evenly", "support wins", "opposition wins"]


@attrs.frozen
class Node:
    """Anything written in a rule file."""

    place: Place = attrs.field(default=NOWHERE, eq=False, repr=False, kw_only=True)

    def children(self) -> Iterator[Node]:
        """The nodes directly inside this one."""
        fields: tuple[str, ...] = self.__match_args__
        for field in fields:
            value = getattr(self, field)
            for item in value if isinstance(value, tuple) else (value,):
                if isinstance(item, Node):
                    yield item

    def walk(self) -> Iterator[Node]:
        """This node and all inside it, in the order of the text."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(list(node.children())))


# Terms


@attrs.frozen
class Variable(Node):
    """`$name`, kept without its `$`."""

    name: str


@attrs.frozen
class Wildcard(Node):
    """`_`."""


@attrs.frozen
class Unknown(Node):
    """A bare `unknown` where a value stands."""


@attrs.frozen
class Text(Node):
    """A slot or value as spelled. In an expression, only a quoted one."""

    text: str
    quoted: bool = False


Term = Variable | Wildcard | Unknown | Text


@attrs.frozen
class Argument(Node):
    """`slot = value`, or a slot alone."""

    slot: Term
    value: Term | None = None


@attrs.frozen
class ActPattern(Node):
    """`inform($slot = $value)`."""

    name: str
    arguments: tuple[Argument, ...] = ()


# Expressions


@attrs.frozen
class Number(Node):
    """A number as spelled, since `$code = 01223` compares texts."""

    text: str

    @property
    def value(self) -> float:
        """What it is worth."""
        return float(self.text)


@attrs.frozen
class Name(Node):
    """A bare name in an expression.

    It is a number if it is a parameter, `user.score`, `user.rank`, a scorer's report or, in a
    formula, a term, a scorer or a `where`. Beside `=` or `!=` any other name is text.
    """

    text: str


@attrs.frozen
class EvidenceOf(Node):
    """`evidence(rule)`."""

    rule: str


@attrs.frozen
class Operation(Node):
    """An operator or a function. `negate` is the leading minus."""

    operator: Literal["+", "-", "*", "/", "^", "negate", "min", "max", "log", "exp", "sigmoid"]
    operands: tuple[Expression, ...]


@attrs.frozen
class Conditional(Node):
    """`if … then … else …`. Its tests are comparisons, and `not` of those."""

    tests: tuple[Condition, ...]
    then: Expression
    otherwise: Expression


Expression = Number | Name | Text | Variable | Unknown | EvidenceOf | Operation | Conditional


# Conditions


@attrs.frozen
class Says(Node):
    """`user says inform($slot = $value)`."""

    speaker: Speaker
    act: ActPattern


@attrs.frozen
class SaysSomething(Node):
    """`user says something`."""

    speaker: Speaker


@attrs.frozen
class Mentions(Node):
    """`user mentions "no thanks"`."""

    phrase: str


@attrs.frozen
class ContextHas(Node):
    """`context has topic = $topic`."""

    key: Term
    value: Term


@attrs.frozen
class Believes(Node):
    """`goal had $slot = $value`, or `has`."""

    track: str
    tense: Literal["had", "has"]
    slot: Term
    value: Term


@attrs.frozen
class Suggests(Node):
    """`words suggests $slot = $value`."""

    scorer: str
    slot: Term
    value: Term


@attrs.frozen
class Holds(Node):
    """`asked-about($slot)`: a define or a fact."""

    name: str
    arguments: tuple[Term, ...]


@attrs.frozen
class InList(Node):
    """`$slot in informable`."""

    item: Term
    list: str


@attrs.frozen
class Compare(Node):
    """`$slot != name`, `user.score >= 0.5`."""

    operator: Literal["=", "!=", "<", "<=", ">", ">="]
    left: Expression
    right: Expression


@attrs.frozen
class Not(Node):
    """`not A`, `not (A and B)`."""

    conditions: tuple[Condition, ...]


@attrs.frozen
class ExactlyOne(Node):
    """`exactly one A for each $x`."""

    conditions: tuple[Condition, ...]
    each: tuple[Variable, ...] = ()


@attrs.frozen
class Supported(Node):
    """`supported $new`, in an update."""

    value: Term


@attrs.frozen
class CurrentIs(Node):
    """`current is $old`, `current is unknown`, in an update."""

    value: Term


@attrs.frozen
class CurrentOpposed(Node):
    """`current opposed`, in an update."""


Condition = (
    Says
    | SaysSomething
    | Mentions
    | ContextHas
    | Believes
    | Suggests
    | Holds
    | InList
    | Compare
    | Not
    | ExactlyOne
    | Supported
    | CurrentIs
    | CurrentOpposed
)


@attrs.frozen
class Clause(Node):
    """One `when`: conditions that must all hold."""

    conditions: tuple[Condition, ...]


# Rules and rewrites


@attrs.frozen
class Conclusion(Node):
    """`support $slot = $value with chance p`.

    `forget $slot` and `note $slot` have no value, and `forget everything` no slot either.
    """

    effect: Effect
    slot: Term | None = None
    value: Term | None = None
    chance: Expression | None = None


@attrs.frozen
class Rule(Node):
    """`rule NAME: when … or when … then …`."""

    name: str
    clauses: tuple[Clause, ...]
    conclusion: Conclusion
    optional: bool = False
    replaces: bool = False
    afterwards: bool = False


@attrs.frozen
class RewriteAction(Node):
    """`replace with ACT, …`, `drop it` or `reuse previous system turn`."""

    kind: Literal["replace", "drop", "reuse"]
    acts: tuple[ActPattern, ...] = ()


@attrs.frozen
class Rewrite(Node):
    """`rewrite NAME: for … when … then … otherwise …`. It may have no `when`."""

    name: str
    speaker: Speaker
    act: ActPattern
    clauses: tuple[Clause, ...]
    then: RewriteAction
    otherwise: RewriteAction | None = None
    optional: bool = False
    replaces: bool = False


@attrs.frozen
class Define(Node):
    """`define NAME($x, …): when … or when …`."""

    name: str
    parameters: tuple[Variable, ...]
    clauses: tuple[Clause, ...]


@attrs.frozen
class Fact(Node):
    """`fact kind(hotel.area, city)`. `fact kind(_, _)` names a relation and gives it no row."""

    name: str
    arguments: tuple[Term, ...]


# Tracks


@attrs.frozen
class Case(Node):
    """`if TESTS then ACTION with chance p`. `otherwise` has no tests."""

    tests: tuple[Condition, ...]
    action: Literal["become", "forget", "keep"]
    value: Term | None = None
    chance: Expression | None = None


@attrs.frozen
class Cases(Node):
    """`update:`. The last case is its `otherwise`."""

    cases: tuple[Case, ...]


@attrs.frozen
class Where(Node):
    """`where heard = EXPRESSION`. These may use each other, in any order but a circle."""

    name: str
    expression: Expression


@attrs.frozen
class Formula(Node):
    """`update by formula: VALUE`, or `update by weights: VALUE unknown: UNKNOWN`."""

    value: Expression
    unknown: Expression | None = None
    """Only weights have one."""
    wheres: tuple[Where, ...] = ()


@attrs.frozen
class OnRivals(Node):
    """`on rivals: …`."""

    policy: RivalPolicy


@attrs.frozen
class OnContradiction(Node):
    """`on contradiction: …`."""

    policy: ContradictionPolicy


@attrs.frozen
class Prune(Node):
    """`prune below floor`, or `prune each factor below floor`."""

    threshold: Expression
    factored: bool = False


TrackItem = Rule | OnRivals | OnContradiction | Cases | Formula | Prune


@attrs.frozen
class Track(Node):
    """`track NAME KIND over … end`."""

    name: str
    kind: Kind
    over: tuple[Text, ...]
    """Slots or, after `one of` and `any of`, members. A bare name of a list stands for the list."""
    items: tuple[TrackItem, ...]
    own_slots: bool = False


@attrs.frozen
class Extend(Node):
    """`extend NAME … end`."""

    track: str
    items: tuple[TrackItem, ...]


# Declarations


@attrs.frozen
class Parameter(Node):
    """`parameter floor = 0.01 between 0 and 1`. With `above 0` it has only a `low`, to exceed."""

    name: str
    value: Number
    low: Number | None = None
    high: Number | None = None


@attrs.frozen
class Set(Node):
    """`set floor = 0.001`."""

    name: str
    value: Number


@attrs.frozen
class Toggle(Node):
    """`enable NAME` or `disable NAME`."""

    name: str
    enabled: bool


@attrs.frozen
class Scores(Node):
    """`rescale scores` or `keep scores`."""

    rescale: bool


@attrs.frozen
class Use(Node):
    """`use "yarbus"`."""

    target: str


@attrs.frozen
class OntologyLine(Node):
    """`ontology "restaurants"`."""

    target: str


@attrs.frozen
class Option(Node):
    """`name = value`."""

    name: str
    value: Text


@attrs.frozen
class ScorerLine(Node):
    """`scorer NAME = KIND(option = value, …)`."""

    name: str
    kind: str
    options: tuple[Option, ...] = ()


# Turns, tests and properties. Only a property has variables in them.


@attrs.frozen
class Guess(Node):
    """One hypothesis of a `user:` line. `nothing` has no acts."""

    acts: tuple[ActPattern, ...]
    score: Number | Variable | None = None


@attrs.frozen
class Wording(Node):
    """Quoted words of a `words:` or `user:` line."""

    text: str
    score: Number | Variable | None = None


@attrs.frozen
class Pretend(Node):
    """`pretend words suggests food = thai at 0.5 with entropy = 0.3`.

    `pretend words suggests nothing` has no pick.
    """

    scorer: str
    pick: Argument | None
    score: Number | Variable | None = None
    reports: tuple[Option, ...] = ()


@attrs.frozen
class TurnScript(Node):
    """The lines of one turn, up to its `user:`."""

    system: tuple[ActPattern, ...] = ()
    context: tuple[Argument, ...] = ()
    pretends: tuple[Pretend, ...] = ()
    words: tuple[Wording, ...] = ()
    user: tuple[Guess, ...] = ()


@attrs.frozen
class Expect(Node):
    """`expect goal(food = thai) at 0.4`. `unchanged` compares with the state before the last turn.

    `expect goal unchanged` names no slots, and means the whole belief.
    """

    track: str
    goal: tuple[Argument, ...]
    relation: Literal["at", "at least", "at most", "unchanged"]
    probability: Number | Variable | None = None


@attrs.frozen
class Test(Node):
    """`test "title" … end`. Its first lines may switch rules and set parameters."""

    __test__ = False  # Keeps pytest from collecting the class wherever a test imports it.

    title: str
    settings: tuple[Toggle | Set, ...]
    steps: tuple[TurnScript | Expect, ...]


@attrs.frozen
class AnyValue(Node):
    """`for any $slot = $value`, or `for any food = $value`."""

    slot: Variable | Text
    value: Variable


@attrs.frozen
class AnyItem(Node):
    """`for any $slot in requestable`."""

    item: Variable
    list: str


@attrs.frozen
class AnyScore(Node):
    """`for any score $p`."""

    score: Variable


@attrs.frozen
class Property(Node):
    """`property "title" for any … where … after any dialog … end`: a test for many cases."""

    title: str
    settings: tuple[Toggle | Set, ...]
    draws: tuple[AnyValue | AnyItem | AnyScore, ...]
    where: tuple[Condition, ...]
    """Comparisons, facts and `not` of those, which the drawn variables must meet."""
    after_any_dialog: bool
    steps: tuple[TurnScript | Expect, ...]


Statement = (
    Use
    | OntologyLine
    | Scores
    | Parameter
    | Set
    | Toggle
    | ScorerLine
    | Fact
    | Define
    | Rewrite
    | Rule
    | Track
    | Extend
    | Test
    | Property
)


@attrs.frozen
class RuleFile(Node):
    """`language 1`, then `tracker NAME "title"`, then the rest."""

    version: int
    name: str
    title: str
    statements: tuple[Statement, ...]
