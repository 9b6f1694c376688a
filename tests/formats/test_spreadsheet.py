"""Ontologies that were saved from a spreadsheet."""

import pytest

from rulekit.diagnostics import RulekitWarning
from rulekit.formats.ontologies.opening import read_ontology
from rulekit.model.ontology import Slot

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def slots(file):
    return lambda text: list(read_ontology(file("o.csv", text)).slots.values())


@pytest.mark.parametrize(
    "text",
    [
        'slot,value,synonyms\ncity,Zürich,"zuri, zh"\ncity,no,\ntime,12:30,\ntime,01223,\n',
        "\ufeffSlot;Value;Synonyms\r\ncity;Zürich;zuri, zh\r\ncity;no;\r\n"
        "time;12:30;\r\ntime;01223;",
        "slot\tvalue\tsynonyms\ncity\tZürich\tzuri|zh\n\tno\ntime\t12:30\n\t01223",
        "Our slots, v2,\n\n,,\nslot, value, synonyms\ncity, Zürich, zuri, zh\n"
        ",,\nCity,no\ntime,12:30\ntime,01223",
        "sep=;\nvalue;slot;alias 1;alias 2\nZürich;city;zuri;zh\nno;city\n12:30;time\n01223;time",
        "slot,values,synonyms\ncity,Zürich,zuri;zh\ncity,no\n"
        'slot,values,synonyms\ntime,"12:30, 01223"',
    ],
)
def test_a_row_for_each_value(slots, text):
    assert slots(text) == [
        Slot("city", ["Zürich", "no"], synonyms={"zuri": "Zürich", "zh": "Zürich"}),
        Slot("time", ["12:30", "01223"]),
    ]


@pytest.mark.parametrize(
    "text",
    [
        'name,hotel.price\nblue heron,"1,5"\nlotus,"2,5"\nLotus,"1,5"',
        "Venues, 2024\nname;hotel.price\nblue heron;1,5\nlotus;2,5",
        ',name,hotel.price\n0,"blue\nheron","1,5"\n1,lotus,"2,5"',
        ";;\n;name;hotel.price\n;blue\xa0heron ;1,5\n;lotus;\n;;2,5",
    ],
)
def test_a_column_for_each_slot(slots, text):
    assert slots(text) == [
        Slot("name", ["blue heron", "lotus"]),
        Slot("hotel.price", ["1,5", "2,5"], domain="hotel"),
    ]


def test_values_may_share_a_synonym(slots):
    assert slots("slot,value,synonyms\na,x,z\na,y,z") == [
        Slot("a", ["x", "y"], shared_synonyms={"z": ["x", "y"]})
    ]


def test_a_domain_column_keeps_slots_of_one_name_apart(slots):
    assert slots("Domain,Slot,Value\nhotel,area,north\n,,south\ntaxi,area,east") == [
        Slot("hotel.area", ["north", "south"], domain="hotel"),
        Slot("taxi.area", ["east"], domain="taxi"),
    ]


@pytest.mark.parametrize(
    ("text", "warning", "last"),
    [
        ("a,b\nx,1\nTotal,1", "o.csv:3: warning: this row is taken for a total", Slot("b", ["1"])),
        ("a,b\nx,1\ny,n/a", "o.csv:3: warning: 'n/a' is taken for an empty", Slot("b", ["1"])),
        ("a,b\nx,#DIV/0!\ny,1", "o.csv:2: warning: '#DIV/0!' is taken", Slot("b", ["1"])),
        ("a,b\n,km\nx,1\ny,2.5", "o.csv:2: warning: .* for units", Slot("b", ["1", "2.5"])),
        ("slot,value,also\na,x,y", "o.csv:1: warning: .* 'also' is not read", Slot("a", ["x"])),
        ("slot,option\na,x", "o.csv:1: warning: no column is headed", Slot("option", ["x"])),
        ("slot,value\na b,x\na_b,y", "o.csv:3: warning: 'a_b' .* 'a b'", Slot("a_b", ["y"])),
        (
            "slot,value\na,x\nb,",
            "o.csv:3: warning: the slot 'b' has no values",
            Slot("b", open=True),
        ),
    ],
)
def test_a_guess_is_never_silent(slots, text, warning, last):
    with pytest.warns(RulekitWarning, match=warning):
        assert slots(text)[-1] == last


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "empty"),
        ("slot,value", 1, "no rows"),
        ("food,thai\nfood,indian", 1, "header may be missing"),
        ("name,area\nx,north\nsalt, pepper,south", 3, "no heading"),
        ("name\nlotus\nsalt, pepper\nheron", 3, "no heading"),
        ("a,A\nx,y", 1, "two columns"),
        ('a,b\nx,y\n"x,y\nz,z', 3, "quote"),
        ("slot,value\n,x", 2, "names no slot"),
        ("slot,synonyms\na,x", 2, "must have one value"),
        ("slot,value,synonyms\na,x,z\na,y,x", 3, "both 'x' and 'y'"),
        ("```csv\na,b\nx,y\n```", 1, "Markdown"),
    ],
)
def test_an_unclear_sheet_is_refused(slots, refusal, text, line, cause):
    problem = refusal(slots, text)
    assert problem.place.line == line
    assert cause in str(problem)


def test_a_title_with_a_date_at_its_far_end(slots):
    with pytest.warns(RulekitWarning, match="taken for a title"):
        found = slots("Bike hire,,Updated 2026\nsize,kind,shop\nbig,road,quay\n")
    assert [slot.name for slot in found] == ["size", "kind", "shop"]
