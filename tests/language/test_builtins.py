"""Each row of the table of built-ins gives what docs/language.md says."""

import re
from pathlib import Path

import pytest

from rulekit import Ontology, Slot, parse_turn
from rulekit.language.builtins import FUNCTIONS, RELATIONS
from rulekit.language.program import Source
from rulekit.model.ontology import Table, Task
from rulekit.tracker.tracker import build

ONTOLOGY = Ontology(
    [
        Slot("day", type="date", min="today"),
        Slot(
            "taxi.from",
            ["north", "south"],
            shared_synonyms={"pole": ["north", "south"]},
            domain="taxi",
        ),
        Slot("extras", ["wifi"], many=True, expires=3),
        Slot("code", type="code", shape="AA99", default="ab12"),
        Slot("phone", type="phone", region="GB"),
    ],
    tasks=[Task("book", ["day"])],
    tables={"open": Table(["Day", "note"], [["2027-03-05", "late"]])},
)
TURNS = [
    "user: inform(extras = wifi)",
    'context: now = "2027-03-04T10:15" system: offer(a = y), offer(a = x), offer(b = z)'
    " user: hello()",
]

EXPRESSIONS = {
    "0.1 + 0.2": "0.3",
    '"2027-01-31" + P1M': "2027-02-28",
    '"23:30" + PT1H': None,
    '"14:00/16:00" - PT30M': "13:30/15:30",
    '"2028-03-01" - "2028-02-28"': "P2D",
    '"10:00" + 1': None,
    "PT45M * 2": "PT1H30M",
    "P1D / 4": "PT6H",
    "1 / 0": None,
    "1234567890123456 + 1": None,
    '"10:00" - "11:00"': "-PT1H",
    "-2 ^ 2": "-4",
    "min(3, 1, 2)": "1",
    'max("09:00", "14:00")': "14:00",
    'max("09:00", 3)': None,
    "log(exp(2))": "2",
    "sigmoid(0)": "0.5",
    'weekday("2027-03-04")': "thursday",
    'weekday("10:00")': None,
    'start("14:00/16:00")': "14:00",
    'end("14:00/..")': None,
    'length("2027-03-04/2027-03-06")': "P2D",
    'interval("09:00", "11:00")': "09:00/11:00",
    'join(QX, 007, weekday("2027-03-04"))': "QX007thursday",
    'join(QX, weekday("10:00"))': None,
    "size(café)": "4",
    "slice(QX4710, 3, 4)": "47",
    "slice(QX4710, 3, 9)": None,
}
CONDITIONS = {
    '"09:00" < "14:00" and "2027-03-04" >= "2027-03-04" and P1D > PT23H and let $x = yes': "yes",
    '"09:00/15:00" < "14:00" and let $x = yes': None,
    '"09:00" <= "2027-03-04" and let $x = yes': None,
    '"2027-03-04" != 0 + 0 and let $x = yes': None,
    "Leeds = LEEDS and 01 != 1 and 1 + 0 = 01 and let $x = yes": "yes",
    'start("14:00/16:00") = "14:00" and end("14:00/16:00") != "14:00" and let $x = yes': "yes",
    'end("14:00/..") != "14:00" and let $x = yes': None,
    "allows(taxi.from, $x) and $x != dontcare": "north south",
    'allows(day, "2027-03-04") and not allows(day, "2027-03-03") and let $x = yes': "yes",
    "domain($x, taxi)": "taxi.from",
    "many($x)": "extras",
    "typed($x, date)": "day",
    "expires(extras, $x)": "3",
    "synonym(taxi.from, pole, $x)": "north south",
    "column(open, $x)": "day",
    "slot-default(code, $x)": "AB12",
    "is-task($x)": "book",
    "task-needs(book, $x)": "day",
    "own-act(user, $x)": "inform",
    'within("15:00", "14:00/..") and not within("13:00/15:00", "14:00/..") and let $x = yes': "yes",
    'overlaps("13:00/15:00", "14:00/..") and not overlaps(3, "14:00/..") and let $x = yes': "yes",
    'piece(code, "q x", $x)': "QX",
    'dictated(phone, "+442079460123", $x)': "02079460123",
    "now($day, $time) and let $x = join($day, T, $time)": "2027-03-04T10:15",
    "age(goal, extras, wifi, $x)": "1",
    "system-list(offer, $l) and cell($l, $n, $s, $v) and let $x = join($n, $s, $v)": (
        "1ay 1bz 2ax 2bz"
    ),
}
CASES = {f"let $x = {text}": result for text, result in EXPRESSIONS.items()} | CONDITIONS


@pytest.mark.parametrize("conditions", CASES)
def test_result(conditions):
    text = f"""language 1 tracker sample
        track goal jointly over informable
          rule inform: when user says inform($slot = $value) then support $slot = $value
        end
        track found as sets over own slots x
          rule find: when {conditions} then support x = $x
          update: if supported $new then become $new otherwise forget
        end"""
    tracker = build(Source(name="sample.rules", text=text), ONTOLOGY)
    *_, state = tracker.track(map(parse_turn, TURNS))
    assert state.best("found").get("x", ()) == tuple((CASES[conditions] or "").split())


def test_each_has_a_case_and_a_line_in_the_manual():
    named = {name for name in (*FUNCTIONS, *RELATIONS) if name[0].isalpha()} - {"and", "not"}
    page = (Path(__file__).parents[2] / "docs/language.md").read_text("utf-8")
    for text in " ".join(CASES), page:
        assert named - set(re.findall(r"([\w-]+)\(", text)) == set()
