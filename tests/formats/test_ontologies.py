"""Ontologies in YAML and JSON."""

from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulekit.formats.ontologies import ontology_yaml, yaml_writing
from rulekit.formats.ontologies.opening import bundled_ontologies, read_ontology
from rulekit.formats.plain.yaml_text import parse_yaml
from rulekit.model.ontology import Ontology, Slot, Task, fold

EVERYTHING = """
slots:
  odd: [no, 12:30, 01223, Zürich]
  food:
    description: the kind of food
    values: [thai, north american]
    synonyms: {North American: american, dontcare: [any]}
  hotel.name: {open: yes, synonyms: {Ritz: [the ritz]}}
  people: {range: [1, 12], synonyms: {2: [two, a couple]}, domain: table}
  toppings: {many: true, values: [ham]}
requestable: [phone, FOOD]
aliases:
  slots: {food: [cuisine], phone: tel}
  acts: {Affirm: [yes]}
facts:
  kind: [[hotel.name, place]]
  spicy: [thai]
  none: []
"""

EXPECTED = Ontology(
    [
        Slot("odd", ["no", "12:30", "01223", "Zürich"]),
        Slot(
            "food",
            ["thai", "north american"],
            synonyms={"american": "north american", "any": "dontcare"},
            description="the kind of food",
        ),
        Slot("hotel.name", ["Ritz"], synonyms={"the ritz": "Ritz"}, open=True, domain="hotel"),
        Slot(
            "people", numbers=range(1, 13), synonyms={"two": "2", "a couple": "2"}, domain="table"
        ),
        Slot("toppings", ["ham"], many=True),
    ],
    requestable=["phone", "food"],
    slot_aliases={"cuisine": "food", "tel": "phone"},
    act_aliases={"yes": "affirm"},
    facts={"kind": (("hotel.name", "place"),), "spicy": (("thai",),), "none": ()},
)


def test_every_construct(file):
    ontology = read_ontology(file("o.yaml", EVERYTHING))
    assert ontology == EXPECTED
    assert {type(value) for slot in ontology.slots.values() for value in slot.values} == {str}


def test_what_is_written_reads_back(tmp_path):
    (tmp_path / "o.yaml").write_text(yaml_writing.ontology_text(EXPECTED), "utf-8")
    assert read_ontology(tmp_path / "o.yaml") == EXPECTED


_TRICKY = st.sampled_from(["no", "~", "<<", "a, b", "*a", "1.0", "a.b", "# x", "'"])
_TEXTS = st.lists(
    (st.text(min_size=1, max_size=8) | _TRICKY).filter(fold), min_size=1, max_size=4, unique_by=fold
)


@given(_TEXTS, _TEXTS)
def test_any_names_and_values_read_back(names, values):
    ontology = Ontology((Slot(name, values) for name in names), facts={"f": (tuple(values),)})
    text = yaml_writing.ontology_text(ontology)
    assert ontology_yaml.ontology_of(parse_yaml(text, "o.yaml")) == ontology


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("slots:\n  a:\n    valeus: [x]", 3, "did you mean 'values'"),
        ("slots:\n  a: x, y", 2, "list of values"),
        ("slots:\n  a:", 2, "no values"),
        ("slots:\n  a: [x,\n   X]", 3, "both 'x' and 'X'"),
        ("slots:\n  a: [x]\n  A: [y]", 3, "both 'a' and 'A'"),
        ("slots:\n  a: [x, '']", 2, "empty"),
        ("slots:\n  a: {open: maybe}", 2, "true or false"),
        ("slots:\n  a: {range: [1, 2.5]}", 2, "two whole numbers"),
        ("slots:\n  a: {range: [5, 1]}", 2, "before its start"),
        ("slots:\n  a: {range: [1, 99999999999]}", 2, "[limit]"),
        ("slots:\n  a: {values: [thai], synonyms: {tai: [z]}}", 2, "did you mean 'thai'"),
        ("slots:\n  a: {values: [x, y], synonyms: {x: [y]}}", 2, "both 'y' and 'x'"),
        ("slots:\n  a:\n    values: [x]\n    synonyms:\n      x: y, z", 5, "[y, z] for several"),
        ("slots: {a: [x]}\naliases: {slots: {b: [c]}}", 2, "no slot 'b'"),
        ("slots: {a: [x]}\nfacts:\n  f:\n  - [a, b]\n  - [a]", 5, "the first has 2"),
        ("slots: {a: [x]}\nfacts: {domain: [[a, b]]}", 2, "follows from the slots"),
        ("version: 2\nnovel: 1\nslots: {a: [x]}", 1, "version 2 of 'rulekit-ontology'"),
        ("format: rulekit-dialogs", 1, "not 'rulekit-ontology'"),
        ('slots: {a: ["x\\0"]}', None, "control character"),
        ("", None, "no slots"),
        ("slots:\n  a: {range: [0, 1], synonyms: {0: null}}", 2, '"null" in quotes'),
        ("```yaml\nslots: {a: [x]}\n```", 1, "Markdown fence"),
        ("slots:\n\ta: [x]", 2, "has a tab"),
        ("version:\xa01\nslots: {a: [x]}", 2, "no-break space"),
    ],
)
def test_a_broken_ontology_is_refused_with_its_line_and_cause(file, refusal, text, line, cause):
    path = file("o.yaml", text)
    problem = refusal(read_ontology, path)
    assert (problem.place.file, problem.place.line) == (str(path), line)
    assert cause in str(problem)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("o.json", '{"informable": {"a": ["x"], "a": ["y"]}}', "'a' is given twice"),
        ("o.json", '{"informable": {"a": []}}', "'a' has no values"),
        ("o.json", '{"informable": {"a": "x"}}', "expected `array`"),
        ("o.json", '{"a": ["x"]}', "no ontology"),
        ("o.json", '{"tagsets": {"T": {"S": [{"source": "K", "slot": "N"}]}}}', "refers to 'K'"),
        ("o.json", '[{"dialogue_id": "a", "turns": []}]', "dialogs, not an ontology"),
        ("o.json", '// mine\n{"slots": {"a": ["x"]}}', "no comment"),
        ("o.xlsx", "PK", ".csv"),
    ],
)
def test_other_broken_ontologies(file, refusal, name, text, cause):
    path = file(name, text)
    problem = refusal(read_ontology, path)
    assert problem.place.file == str(path)
    assert cause in str(problem)


def test_our_own_format_may_be_json(file):
    path = file("o.JSON", '\ufeff{"slots": {"price": [1.50, "no"]}}')
    assert read_ontology(path) == Ontology([Slot("price", ["1.50", "no"])])


def test_json_as_python_writes_it(file):
    values = ["😀", "\\ud83d\\ude00", "null"]
    path = file("o.json", {"slots": {"a": {"values": values, "description": None}}})
    assert read_ontology(path) == Ontology([Slot("a", values)])


def test_spellings_that_match_become_one(file):
    path = file("o.json", {"informable": {"food": [" Thai ", "thai"]}, "requestable": ["Food"]})
    assert read_ontology(path) == Ontology([Slot("food", ["Thai"])], requestable=["food"])


def test_dstc_numbers_and_booleans_become_text(file):
    path = file("o.json", {"informable": {"tv": [True, False], "stars": [3]}, "requestable": ["x"]})
    slots = [Slot("tv", ["true", "false"]), Slot("stars", ["3"])]
    assert read_ontology(path) == Ontology(slots, requestable=["x"])


def test_dstc5_topics_are_domains_and_references_are_followed(file):
    reference = {"type": "knowledge", "source": "DISH", "slot": "NAME"}
    data = {
        "tagsets": {"FOOD": {"DISH": ["Soup", reference]}, "SHOPPING": {"INFO": ["Brand"]}},
        "knowledge": {"DISH": [{"NAME": "Laksa", "RATING": 2}, {"CUISINE": ["Thai"]}]},
    }
    assert list(read_ontology(file("o.json", data)).slots.values()) == [
        Slot("FOOD.DISH", ["Soup", "Laksa"], many=True, domain="FOOD"),
        Slot("SHOPPING.INFO", ["Brand"], many=True, domain="SHOPPING"),
    ]


RASA = """
version: "3.1"
intents: [greet]
slots:
  cuisine:
    type: categorical
    values: [thai, no, __other__]
    mappings: [{type: from_entity, entity: food}]
  origin: {type: text, mappings: [{type: from_entity, entity: city, role: from}]}
  outdoor: {type: Bool}
  extras: {type: list}
  custom: {type: addons.slots.Party}
  requested_slot: {type: any}
forms:
  booking: {required_slots: [cuisine, outdoor]}
"""


def test_rasa(file):
    slots = [
        Slot("cuisine", ["thai", "no"]),
        Slot("origin", open=True),
        Slot("outdoor", ["true", "false"]),
        Slot("extras", open=True, many=True),
        Slot("custom", open=True),
    ]
    assert read_ontology(file("domain.yml", RASA)) == Ontology(
        slots,
        requestable=[slot.name for slot in slots],
        tasks=[Task("booking", ["cuisine", "outdoor"])],
        slot_aliases={"food": "cuisine", "city.from": "origin"},
        facts={
            "requires": (("booking", "cuisine"), ("booking", "outdoor")),
            "kind": (("origin", "city"),),
        },
    )


def test_a_rasa_slots_initial_value_is_its_default_if_the_slot_takes_it(file):
    text = """
    slots:
      size: {type: categorical, values: [S, L], initial_value: l}
      stale: {type: categorical, values: [S, L], initial_value: XL}
      outdoor: {type: bool, initial_value: No}
      seats: {type: float, max_value: 1, initial_value: 2.5}
      extras: {type: list, initial_value: [a]}
      note: {type: text, initial_value: null}
    """
    slots = read_ontology(file("domain.yml", text)).slots
    assert [slot.default for slot in slots.values()] == ["L", None, "false", "2.5", None, None]
    assert slots["seats"].resolve("a few") == "a few"


@pytest.mark.parametrize(("slot", "tasks"), [("a", [Task("f", ["a"]), Task("g")]), ("Task", [])])
def test_forms_are_tasks_unless_a_slot_has_that_name(file, slot, tasks):
    text = "slots: {%s: {type: text}}\nforms: {f: {required_slots: [a, gone]}, g: {}}"
    assert list(read_ontology(file("domain.yml", text % slot)).tasks.values()) == tasks


def test_a_schemas_intents_are_tasks(file):
    intent = {"name": "Book", "description": "Get a room", "required_slots": ["city"]}
    schema = [{"service_name": "H", "slots": [{"name": "city"}], "intents": [intent]}]
    ontology = read_ontology(file("schema.json", schema))
    assert ontology.tasks == {"H.Book": Task("H.Book", ["H.city"], description="Get a room")}
    assert ontology.facts["requires"] == (("H.Book", "H.city"),)


@pytest.mark.parametrize("form", ["{%s}", "{ignored_intents: [chat], required_slots: {%s}}"])
def test_rasa_2_keeps_its_mappings_in_forms(file, form):
    mappings = "seats: [{type: from_entity, entity: number}], note: [{type: from_text}]"
    text = (
        f"slots: {{seats: {{type: float}}, note: {{type: text}}}}\nforms: {{f: {form % mappings}}}"
    )
    ontology = read_ontology(file("domain.yml", text))
    assert ontology.facts == {"requires": (("f", "seats"), ("f", "note"))}
    assert ontology.slot_aliases == {"number": "seats"}


def test_an_entity_that_rasa_takes_only_as_an_answer_is_no_alias(file):
    mapping = "{type: from_entity, entity: number, conditions: [{requested_slot: seats}]}"
    ontology = read_ontology(
        file("d.yml", f"slots: {{seats: {{type: any, mappings: [{mapping}]}}}}")
    )
    assert (ontology.slot_aliases, ontology.facts) == ({}, {"kind": (("seats", "number"),)})


def test_a_rasa_domain_may_be_a_folder(file, refusal):
    folder = file("domain/a.yml", "slots: {size: {type: categorical, values: [S, s, L]}}").parent
    file("domain/flows/b.yaml", "slots: {note: {type: categorical}, flow_hashes: {type: any}}")
    file("domain/flows/c.yml", "responses: {}")
    file("domain/config.yml", "language: en")
    slots = [Slot("size", ["S", "L"]), Slot("note", open=True)]
    assert read_ontology(folder) == Ontology(slots, requestable=["size", "note"])
    other = file("domain/z.yml", "slots:\n  size: {type: text}")
    assert str(refusal(read_ontology, folder)).startswith(f"{other}:2:3: error: an earlier file")


def test_convlab_as_its_readme_defines_it(file, tmp_path):
    slots = {
        "price range": {"description": "d", "is_categorical": True, "possible_values": ["cheap"]},
        "type": {"description": "", "is_categorical": False, "possible_values": ["a sample"]},
        "train id": {"description": "", "is_categorical": False},
    }
    data = {
        "domains": {"train": {"description": "", "slots": slots}, "general": {"slots": {}}},
        "intents": {"inform": {"description": ""}},
        "state": {"train": {"price range": "", "type": ""}},
        "dialogue_acts": {"categorical": [], "non-categorical": [], "binary": []},
    }
    path = file("ontology.json", data)
    with ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.write(path, "data/ontology.json")
    expected = Ontology(
        [
            Slot("train.price range", ["cheap"], domain="train", description="d"),
            Slot("train.type", ["a sample"], open=True, domain="train"),
        ],
        requestable=[f"train.{name}" for name in slots],
    )
    assert read_ontology(path) == read_ontology(tmp_path / "data.zip") == expected


def test_a_misspelt_rasa_type(file, refusal):
    problem = refusal(read_ontology, file("slots.yml", "slots:\n  a:\n    type: categorial"))
    assert (problem.place.line, problem.hint) == (3, "did you mean 'categorical'?")


def test_the_bundled_ontologies():
    ontologies = {name: read_ontology(path) for name, path in bundled_ontologies().items()}
    assert ontologies["restaurants"].slots["area"].resolve("Center") == "centre"
    multiwoz = ontologies["multiwoz"]
    assert (len(multiwoz.slots), len(multiwoz.domains)) == (30, 5)
    assert (
        multiwoz.slot_name("Train.Leave") == multiwoz.slot_name("train.leave at") == "train.leaveat"
    )
