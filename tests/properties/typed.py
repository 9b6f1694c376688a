"""Rule files that compare and compute typed values, and read a table and a turn's facts."""

from rulekit.model.act import Act
from rulekit.model.ontology import Ontology, Slot, Table
from rulekit.model.turn import Hypothesis, Turn

VALUES = {
    "city": ("rome", "oslo", "dontcare"),
    "day": ("2028-02-28", "2028-03-01", "2027-12-31"),
    "time": ("09:00", "23:30", "08:30/10:00", "14:00/.."),
    "size": ("2", "0.5", "dontcare"),
}
STEPS = {"day": ("P1D", "P2D", "PT1H"), "time": ("PT30M", "PT1H15M", "P1D"), "size": ("1", "0.1")}
ROWS = [("rome", "2028-02-28", "09:00"), ("oslo", "", "13:00/15:00"), ("oslo", "2028-03-01", "")]

ONTOLOGY = Ontology(
    [
        Slot("city", ["rome", "oslo"]),
        Slot("day", type="date"),
        Slot("time", type="time", intervals=True),
        Slot("size", type="number"),
    ],
    tables={"open": Table(["city", "day", "time"], ROWS)},
)

HEAD = """\
language 1
tracker typed
act choose(nth)
fact free(_)
track goal jointly over informable
  rule inform: when user says inform($slot = $value) then support $slot = $value
"""

EXPRESSIONS = (
    *(
        "$old + $by",
        "$old - $by",
        "$old + $by * 2",
        "max($old, $old - $by)",
        "min($old, $old + $by)",
    ),
    *(
        "start($old) + $by",
        "end($old)",
        "$old - start($old)",
        "length($old)",
        "weekday($old + $by)",
    ),
    *("interval($old, $old + $by)", "join($old, $by)", "size($old)", "slice($old, 2, 5)"),
)
TESTS = (
    *(f'$old {sign} "{limit}"' for sign in ("<", ">=") for limit in ("09:00", "2028-02-29")),
    *("$old + $by > $old", "weekday($old) != monday", "$old <= 1", "free($old)", "not free(_)"),
    *('within($old, "08:00/12:00")', 'overlaps($old, "09:30/..")', "typed($slot, time)"),
    *("open(_, $old, _)", "open(oslo, _, $old)", "column(open, $slot)"),
    *("now($today, _) and $old > $today", "now(_, $clock) and $clock < $old"),
)
CLASHES = (
    "not goal fits open",
    "column($table, _) and not goal fits $table and user says inform()",
    "goal fits open and goal has size = 2",
    'goal has time = $t and $t > "12:00" and goal has city = rome',
    "goal has time = $t and not free($t) and not goal had time = $t",
)


def make_rules(dice):
    pick = dice.pick

    def computed(name, conclusion):
        conditions = ["user says increase($slot = $by)", "goal had $slot = $old"]
        conditions.append(f"let $new = {pick('$old + $by', *EXPRESSIONS)}")
        conditions += dice.some(lambda: pick(*TESTS), 0, 0, 1)
        return f"  rule {name}: when {' and '.join(conditions)} then {conclusion}\n"

    def clash(name):
        then = f"rule out{pick('', ' within the hypothesis')}{pick('', ' with chance 0.9')}"
        then = pick(then, then, "forget day")
        return f"  afterwards rule {name}: when {pick(*CLASHES)} then {then}\n"

    goal = computed("edit", "support $slot = $new") + "".join(
        clash(f"r{n}") for n in range(pick(0, 1, 2))
    )
    prune = pick("", "  prune each factor below 0.0213\n", "  prune below 0.0213\n")
    # These slots take any text, so they show results that the goal's would refuse.
    results = "".join(computed(name, f"support {name} = $new") for name in ("one", "other"))
    second = f"track results separately over own slots one, other\n{results}end\n"
    return f"{HEAD}{goal}{prune}end\n{second}"


def make_turns(dice):
    pick, some = dice.pick, dice.some

    def act(name):
        slot = pick(*(values := VALUES if name == "inform" else STEPS))
        return Act(name, {slot: pick(*values[slot])})

    def turn(*names):
        def guess(p):
            return Hypothesis(some(lambda: act(pick(*names)), 1, 2, 3), p)

        return Turn(
            user=list(map(guess, pick((1.0,), (0.7,), (0.6, 0.4)))),
            context={"now": pick("2028-02-28T08:00", "2028-01-01T12:00")},
            facts=pick({}, {"free": [("09:00",)]}, {"open": [("rome", "2027-12-31", "23:30")]}),
        )

    return [turn("inform"), *some(lambda: turn("inform", "increase", "increase"), 1, 2, 3)]
