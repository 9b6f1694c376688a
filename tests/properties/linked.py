"""Rule files with one joint track over several small slots, whose rules read across them."""

from rulekit.model.act import Act
from rulekit.model.ontology import Ontology, Slot
from rulekit.model.turn import Hypothesis, Suggestion, Turn

SLOTS, VALUES = ("city", "b", "c", "d"), ("x", "y")
SCORES = ((0.7,), (1.0,), (0.6, 0.4), (0.85, 0.1), (0.5, 0.3, 0.05))
ONTOLOGY = Ontology([*(Slot(name, VALUES) for name in SLOTS), Slot("set", VALUES, many=True)])

HEAD = """\
language 1
tracker linked
scorer words = fuzzy()
fact trusted(b, 0.5)
fact trusted(c, 0.8)
track goal jointly over informable
  rule inform: when user says inform($slot = $value) then support $slot = $value
"""


def make_rules(dice):
    pick = dice.pick

    def condition(tenses):
        read = f"goal {pick(*tenses)} {pick(*SLOTS)} = {pick(*VALUES, '_', 'unknown')}"
        other = pick("user says affirm()", "words suggests city = x", "goal had set = x")
        return pick(read, read, f"not {read}", other)

    def rule(name):
        afterwards = dice.one_in(2)
        tenses = ("has", "has", "had") if afterwards else ("had",)
        when = " and ".join(dice.some(lambda: condition(tenses), 1, 2, 2))
        slot, value = pick(*SLOTS, "set"), pick(*VALUES)
        then = pick(f"support {slot} = {value}", f"oppose {slot} = {value}", f"forget {slot}")
        if dice.one_in(4):
            when, then = f"goal {pick(*tenses)} {pick(*SLOTS)} = $v", f"support {slot} = $v"
        chance = pick("", "", " with chance 0.3")
        return f"  {'afterwards ' * afterwards}rule {name}: when {when} then {then}{chance}\n"

    def ruling(name):
        whens = dice.some(
            lambda: dice.some(lambda: condition(("has", "has", "had")), 1, 2, 2), 1, 1, 2
        )
        when = " or when ".join(map(" and ".join, whens))
        chance = pick("", "", " with chance 0.9", " with chance 0")
        if dice.one_in(4):
            when = f"goal has {pick(*SLOTS)} = $v and goal has $slot = $v and trusted($slot, $p)"
            chance = " with chance $p"
        scope = pick("", " within the hypothesis")
        return f"  afterwards rule {name}: when {when} then rule out{scope}{chance}\n"

    rules = "".join(rule(f"r{number}") for number in range(pick(0, 1, 2, 3)))
    rules += "".join(ruling(f"out{number}") for number in range(pick(0, 0, 1, 2, 3)))
    fading = "update: if supported $v then become $v if current is y then forget otherwise keep\n"
    factored = f"each factor below {pick('0.0213', '0.0713', '0.0037', '0.4519', '0')}"
    prune = pick(factored, factored, f"below {pick('0.0213', '0.1379', '0.4519', '0.7137')}")
    return f"{HEAD}{rules}{fading * dice.one_in(6)}  prune {prune}\nend\n"


def make_turns(dice):
    pick, some = dice.pick, dice.some

    def act():
        informed = Act("inform", {pick(*SLOTS, *SLOTS, "set"): pick(*VALUES)})
        return Act("affirm") if dice.one_in(6) else informed

    def turn():
        common = some(act, 0, 0, 1)
        guesses = [Hypothesis(common + some(act, 1, 1, 2, 0), p) for p in pick(*SCORES)]
        return Turn(user=guesses, suggestions={"words": pick((), (Suggestion("city", "x", 0.4),))})

    return some(turn, 2, 3, 4, 5)
