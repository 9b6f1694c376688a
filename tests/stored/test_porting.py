"""Ontologies, dialogs and templates that were written for a release still mean the same."""

from pathlib import Path

import pytest

from rulekit import Act, Ontology, Slot, Table, Task
from rulekit.formats.corpora.opening import open_corpus
from rulekit.formats.ontologies.opening import read_ontology
from rulekit.model.dialog import Label
from rulekit.simulate import read_templates, simulate

HERE = Path(__file__).parent
ONTOLOGY = Ontology(
    [
        Slot("parking", ["yes", "no"]),
        Slot(
            "hotel.city",
            ["Zürich", "Oslo"],
            synonyms={"zurich": "Zürich"},
            domain="hotel",
            description="where to stay",
        ),
        Slot("code", ["01223", "12:30"], open=True, domain="post"),
        Slot("extras", ["wifi", "cot"], many=True),
        Slot("people", numbers=range(1, 5)),
    ],
    requestable=["price"],
    slot_aliases={"town": "hotel.city"},
    act_aliases={"tell": "inform"},
    facts={"free": (("wifi",),), "near": (("Zürich", "Oslo"),)},
)


def test_version_1_of_an_ontology():
    assert read_ontology(HERE / "ontology-1.yaml") == ONTOLOGY


def test_version_1_of_an_ontology_with_types_tasks_and_tables():
    assert read_ontology(HERE / "ontology-1-typed.yaml") == Ontology(
        [
            Slot("guide", ["Ana", "Bo"], shared_synonyms={"a local": ["Ana", "Bo"]}, default="Ana"),
            Slot("tour.day", type="date", min="today", max="2030-12-31", domain="tour"),
            Slot("start", type="time", intervals=True, called=["hour"], phrases=["from $value"]),
            Slot("length", type="duration", max="PT1H30M", expires="PT10M"),
            Slot("price", type="number", min=0, expires=0),
            Slot("ticket", type="code", shape=["AA99", "XXX"]),
            Slot("phone", type="phone", region="NO"),
            Slot("email", type="email"),
            Slot("name", type="name", exact=True),
        ],
        called={"tour": ["walk"]},
        tasks=[Task("book", ["tour.day", "name"], called=["reserve"], description="Take a place")],
        tables={
            "tours": Table(["guide", "start"], [["Ana", "09:00"], ["Bo", "14:00/16:00"]]),
            "fees": Table(["price", "note"], [["12.5", ""]]),
        },
    )


@pytest.mark.parametrize("name", ["dialogs-1.yaml", "dialogs-1.jsonl"])
def test_version_1_of_dialogs(name):
    corpus = open_corpus(HERE / name)
    [dialog] = corpus.dialogs()
    first, second = dialog.turns
    no = frozenset([Act("inform", {"parking": "no"})])
    assert (corpus.ontology, dialog.id, dict(dialog.about)) == (ONTOLOGY, "007", {"caller": "a"})
    assert (first.system, first.system_words) == ({Act("request", {"parking": None})}, "Parking?")
    assert [(guess.acts, guess.score) for guess in first.user] == [(no, 0.6), (set(), 0.3)]
    assert [(guess.text, guess.score) for guess in first.words] == [("no", 0.6), ("now", 0.3)]
    assert dict(first.context) == {"channel": "phone"}
    [pick] = second.suggestions["words"]
    assert (pick.value, pick.probability, pick.reports["entropy"]) == ("01223", 0.5, 0.25)
    label = Label(
        goal={"parking": ("no",), "extras": ("wifi", "cot")},
        method="byname",
        requested=frozenset(["price"]),
        acts=no,
        transcript="no",
        domains=("hotel",),
    )
    assert dialog.labels == (label, Label())


def test_version_1_of_templates():
    templates = read_templates(HERE / "templates-1.yaml", ONTOLOGY)
    dialogs = list(simulate(ONTOLOGY, 60, templates=templates))
    assert {dialog.turns[0].system_words for dialog in dialogs} == {"Hallo"}
    assert "Postleitzahl 01223" in {dialog.labels[0].transcript for dialog in dialogs}
    assert templates.of("code").phrases == {
        ("user", "answer"): ("die {value}",),
        ("system", "request"): ("Wohin?",),
    }
