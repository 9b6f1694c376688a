"""Types, tasks and tables in an ontology's files."""

from pathlib import Path

import pytest

from rulekit import Ontology, RulekitError, RulekitWarning, Slot, Table, limits
from rulekit.formats.ontologies.opening import read_ontology
from rulekit.formats.ontologies.yaml_writing import ontology_text
from rulekit.formats.plain.files_read import noting_reads

pytestmark = pytest.mark.filterwarnings("error")
STORED = Path(__file__).parents[1] / "stored"
STAFFED = "slots: {doctor: [Patel], opens: {type: time}, fee: {type: number}}\ntables: {t: t.csv}"


@pytest.fixture
def table(file):
    def read(text):
        file("t.csv", text)
        return read_ontology(file("o.yaml", STAFFED)).tables["t"]

    return read


def test_every_key_is_written_and_reads_back(tmp_path):
    ontology = read_ontology(STORED / "ontology-1-typed.yaml")
    (tmp_path / "o.yaml").write_text(ontology_text(ontology), "utf-8")
    assert read_ontology(tmp_path / "o.yaml") == ontology


def test_an_ontologys_files_are_noted_and_its_phrases_know_their_places():
    with noting_reads() as files:
        ontology = read_ontology(STORED / "ontology-1-typed.yaml")
    assert list(map(Path, files)) == [STORED / "ontology-1-typed.yaml", STORED / "table-1.csv"]
    assert ontology.slots["start"].phrases[0].place.line == 7


def test_a_tables_many_values_are_not_written_twice(tmp_path):
    rows = [[f"v{number}"] for number in range(100)]
    slot = Slot("a", ["own", "v0", "v1"], synonyms={"one": "v1"})
    ontology = Ontology([slot], tables={"t": Table(["a"], rows)})
    (tmp_path / "o.yaml").write_text(ontology_text(ontology), "utf-8")
    assert (tmp_path / "o.yaml").read_text().count("v99") == 1
    assert read_ontology(tmp_path / "o.yaml") == ontology


def test_what_only_looks_new_keeps_its_meaning(file):
    text = "slots: {task: [İl, Il], type: [date]}\nfacts: {before: [[a, b]], tables: [x]}"
    ontology = read_ontology(file("o.yaml", text))
    assert [ontology.slots["task"].resolve(text) for text in ("İl", "Il")] == ["İl", "Il"]
    assert not (ontology.tasks or ontology.tables or ontology.needs_now)


def test_an_exact_slot_lists_spellings_that_differ_in_case(file):
    slot = read_ontology(file("o.yaml", "slots: {a: {exact: true, values: [mW, MW]}}")).slots["a"]
    assert list(map(slot.resolve, ("mW", "MW", "mw"))) == ["mW", "MW", None]


def test_json_with_domains_is_not_taken_for_convlabs(file):
    path = file("o.json", {"slots": {"a.b": {"type": "date"}}, "domains": {"a": {"called": "x"}}})
    assert read_ontology(path).called == {"a": ("x",)}


@pytest.mark.parametrize(
    ("first", "last", "cause"),
    [
        ("", "type: dat", "did you mean 'date'"),
        ("called: b", "type: text\n  b: [x]", "open: true"),
        ("type: date", "open: true", "cannot be open"),
        ("type: date", "range: [1, 2]", "whole numbers"),
        ("type: date", "min: 2027-02-30", "not in the calendar"),
        ("type: date", "max: tomorrow", "or today"),
        ("type: time", "min: today", "write one time"),
        ("type: time", "max: 24:00", "23:59"),
        ("type: time\n    min: 18:00", "max: 8:00", "less than its min"),
        ("range: [1, 2]", "min: 1", "by its range"),
        ("values: [x]", "max: 3", "'max' means nothing"),
        ("type: code", "intervals: true", "'intervals' means nothing"),
        ("type: code", "shape: QX4710", "A for a letter"),
        ("type: name", "shape: AA", "the type code"),
        ("type: phone", "region: UK", "GB"),
        ("type: email", "exact: true", "'exact' means nothing"),
        ("range: [1, 6]", "default: 7", "is above 6"),
        ("values: [thai]", "default: tai", "did you mean 'thai'"),
        ("values: [thai]", "default: [thai]", "must be text"),
        ("open: true", "expires: -1", "a number of turns"),
        ("open: true", "expires: soon", "PT10M"),
        ("open: true", "called: [x, '']", "is empty"),
    ],
)
def test_a_bad_key_of_a_slot_is_refused_at_its_line(file, refusal, first, last, cause):
    above = f"slots:\n  a:\n    {first}\n"
    path = file("o.yaml", f"{above}    {last}")
    problem = refusal(read_ontology, path)
    assert (problem.place.file, problem.place.line) == (str(path), above.count("\n") + 1)
    assert cause in str(problem)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  b: date", "{type: date}"),
        ("  b: {called: c}", "has no values"),
        ("tasks: {t: {needs: [dai]}}", "did you mean 'day'"),
        ("tasks: {t: {need: [day]}}", "did you mean 'needs'"),
        ("tasks: {t: [day]}", "needs: ["),
        ("  task: [x]\ntasks: {t: }", "rename the slot"),
        ("domains: {hotel: {called: [inn]}}", "no slot has the domain"),
        ("tables: {t: gone.csv}", "from the folder of this file"),
        ("tables: {t: }", "names no file"),
        ("tables: {many: [[a]]}", "another name"),
        ("facts: {t: [x]}\ntables: {t: [[a]]}", "both a table and a fact"),
        ("tables:\n  t:\n  - [day]\n  - [soon]", "'soon' in the column 'day' is no date"),
        ("tables:\n  t:\n  - [a, b]\n  - [x]", "not 2 texts"),
        ("tables: {t: [[a, A]]}", "two columns"),
    ],
)
def test_a_bad_task_domain_or_table_is_refused_at_its_line(file, refusal, text, cause):
    path = file("o.yaml", f"slots:\n  day: {{type: date}}\n{text}")
    problem = refusal(read_ontology, path)
    assert (problem.place.file, problem.place.line) == (str(path), text.count("\n") + 3)
    assert cause in str(problem)


@pytest.mark.parametrize(
    "text",
    [
        "doctor,opens,fee\nPatel,09:00,80.5\nTotal,,1200",
        "\ufeffDoctor;Opens;Fee\r\nPATEL ;9.00;80,50\r\n;;\r\nTotal;;1 200\r\n",
        'Our staff\n\ndoctor,opens,fee,\npatel,9am,80.50,\ndoctor,opens,fee,\nTotal,,"1,200",',
        "Doctor,,\ndoctor,opens,fee\nPatel,9:00,80.5\nTotal,,1200",
        ",doctor,opens,fee\n0,Patel,09:00:00,80.5\n1,Total,,1200.0",
    ],
)
def test_a_table_as_people_save_it_keeps_every_row(table, text):
    with pytest.warns(RulekitWarning, match="'Total' is taken for a record"):
        found = table(text)
    rows = [["Patel", "09:00", "80.5"], ["Total", "", "1200"]]
    assert found == Table(["doctor", "opens", "fee"], rows)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("doctor,fee\nn/a,1", "t.csv:2: warning: 'n/a' is taken for a value"),
        ("doctors,fee\nPatel,1", "t.csv:1: warning: .* not taken for the slot 'doctor'"),
        ("doctor,fee\nPatel,1\nAs of May,", "t.csv:3: warning: 'As of May' is taken for a record"),
    ],
)
def test_a_doubtful_table_gets_a_warning(table, text, warning):
    with pytest.warns(RulekitWarning, match=warning):
        assert len(table(text).rows) == text.count("\n")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "empty"),
        ("Patel,80\nNguyen,90", 1, "header may be missing"),
        ("Staff,2027\ndoctor,fee\nPatel,80", 1, "remove the rows above"),
        ("doctor,fee\nPatel,80\nNguyen", 3, "ends before the column 'fee'"),
        ("doctor,fee\nPatel,80,x", 2, "no heading"),
        ("doctor\nPatel\nNguyen, Dr\nOkafor", 3, "no heading"),
        ("doctor,opens\nPatel,9:00\n\nNguyen,25:00", 4, "'25:00' in the column 'opens' is no time"),
        ("doctor;fee\nPatel;80\nNguyen;1.200", 3, "write 1200, or 1.2000"),
        ("doctor,fee,Fee\nPatel,1,2", 1, "two columns"),
    ],
)
def test_an_unclear_table_is_refused_at_its_line(table, refusal, text, line, cause):
    problem = refusal(table, text)
    assert (Path(problem.place.file).name, problem.place.line) == ("t.csv", line)
    assert cause in str(problem)


@pytest.mark.parametrize(("other", "day"), [("25/4/2027", "04-03"), ("4/25/2027", "03-04")])
def test_one_date_shows_the_order_of_its_column(file, other, day):
    file("t.csv", f"day\n3/4/2027\n{other}")
    ontology = read_ontology(file("o.yaml", "slots: {day: {type: date}}\ntables: {t: t.csv}"))
    assert ontology.relations["t"] == ((f"2027-{day}",), ("2027-04-25",))


@pytest.mark.parametrize("limit", ["TABLE_ROWS", "TABLE_COLUMNS"])
@pytest.mark.parametrize("rows", [2, 9])
def test_a_table_has_limits(table, refusal, monkeypatch, limit, rows):
    monkeypatch.setattr(limits, limit, 1)
    assert refusal(table, "doctor,fee" + "\nPatel,1" * rows).code == "limit"


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ("[from, x]", "it needs two slots"),
        ("[[from, too]]", "there is no slot 'too'"),
        ("[[from, at]]", "'from' and 'at' differ in type"),
    ],
)
def test_an_order_that_cannot_bind_is_warned_of(file, rows, why):
    slots = "slots: {from: {type: date}, to: {type: date}, at: {type: time}}"
    read_ontology(file("o.yaml", f"{slots}\nfacts: {{before: [[From, to]]}}"))
    with pytest.warns(RulekitWarning, match=why):
        read_ontology(file("o.yaml", f"{slots}\nfacts: {{before: {rows}}}"))


def test_a_wrong_shape_is_quoted_as_written():
    with pytest.raises(RulekitError, match=r"'\[a-z\]9' is no shape"):
        Slot("a", type="code", shape="[a-z]9")
