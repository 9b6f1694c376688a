"""Each fault gets one diagnostic, in the right place and with the likely fix."""

import ast
import re
from pathlib import Path

import pytest

from rulekit.diagnostics import RulekitError
from rulekit.language.notation import parse_turn
from rulekit.language.program import Source
from rulekit.tracker.review import review
from rulekit.tracker.sources import load_program
from tests.language.faults import ERRORS, HEAD, ONTOLOGY, WARNINGS, also

ROOT = Path(__file__).parents[2]
TURNS = [parse_turn("system: offer() user: inform()")]
NEEDS_FILES = {"use-cycle", "file", "encoding"}
"""test_sources.py has the cases of these."""


def source(text):
    return Source(name="sample.rules", text=text)


def only_diagnostic(code, marked, words):
    if code not in ("missing-header", "unknown-version"):
        marked = HEAD + marked
    before = marked[: marked.index("‸")].split("\n")
    text = marked.replace("‸", "")
    found = review(source(text), ONTOLOGY, TURNS if code == "act-not-in-data" else None)
    assert [diagnostic.code for diagnostic in found] == [code], "\n".join(map(str, found))
    assert str(found[0].place) == f"sample.rules:{len(before)}:{len(before[-1]) + 1}", found[0]
    assert found[0].source == text.split("\n")[len(before) - 1]
    assert words in f"{found[0].message}\n{found[0].hint}"
    return found[0], text


@pytest.mark.parametrize(("code", "marked", "words"), ERRORS, ids=[case[0] for case in ERRORS])
def test_error(code, marked, words):
    found, text = only_diagnostic(code, marked, words)
    assert found.severity == "error"
    runs_anyway = ("unknown-slot", "unknown-value", "unknown-define", "unreachable-case")
    if code not in runs_anyway and "near(" not in text:
        with pytest.raises(RulekitError) as refusal:
            load_program(source(text))
        assert refusal.value.diagnostics == (found,)


@pytest.mark.parametrize(("code", "marked", "words"), WARNINGS, ids=[case[0] for case in WARNINGS])
def test_warning(code, marked, words):
    found, text = only_diagnostic(code, marked, words)
    assert found.severity == "warning"
    load_program(source(text))


def codes_in_the_source():
    reporters = {"error", "warning", "unknown", "Slip", "_UnknownName"}
    files = [*(ROOT / "rulekit/language").rglob("*.py"), ROOT / "rulekit/tracker/sources.py"]
    for node in (n for file in files for n in ast.walk(ast.parse(file.read_text("utf-8")))):
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [ast.Constant(code), *_]):
                if name in reporters:
                    yield code


def test_every_code_has_a_case_and_an_entry():
    codes = {*codes_in_the_source(), *NEEDS_FILES}
    assert {code for code, *_ in ERRORS + WARNINGS} | NEEDS_FILES == codes
    page = (ROOT / "docs/diagnostics.md").read_text("utf-8")
    assert sorted(re.findall(r"(?m)^\| `([a-z][a-z-]+)` \|", page)) == sorted(codes)


def test_one_run_reports_faults_of_every_kind():
    text = HEAD + (
        "parameter floor = low\n"
        "define asked($slot) when system says request($slot)\n"
        "track goal jointly over informable\n"
        "  rule one:\n"
        "    when user say inform($slot = $value) and $slot == food\n"
        "    then support $slot = $vlaue\n"
        "  rule two:\n"
        "    when ) (\n"
        "    then forget food\n"
        "  rule three:\n"
        "    when asked(fod) and user says inform(fod = thai)\n"
        "    then forget food\n"
        "  prune below floor\n"
        "disable two\n"
        'test "last"\n'
        "  user: inform(food thai)\n"
        "  expect gaol(food = thai) at 1\n"
        "end\n"
    )
    assert [(found.place.line, found.code) for found in review(source(text), ONTOLOGY)] == [
        (3, "syntax"),
        (4, "syntax"),
        (7, "misspelt-keyword"),
        (7, "wrong-operator"),
        (8, "unbound-variable"),
        (10, "syntax"),
        (13, "unknown-slot"),
        (16, "missing-end"),
        (18, "syntax"),
        (19, "unknown-track"),
    ]


@pytest.mark.parametrize("head", ["track goal over informable", "track", "extend 7"])
def test_a_broken_first_line_of_a_track_is_one_error(head):
    rest = "\n  rule a:\n    when user says bye()\n    then forget food\nend\ndisable a\n"
    assert len(review(source(HEAD + head + rest), ONTOLOGY)) == 1


def test_with_no_ontology_a_relation_is_an_error_only_if_it_is_a_near_miss():
    text = HEAD + "define asked($s): when $s in informable\ndefine b(): when askd(_) and near(_)"
    found = review(source(text))
    assert [(d.code, d.severity) for d in found] == [
        ("unknown-define", "error"),
        ("unknown-define", "warning"),
    ]


def test_a_text_that_is_no_rule_file_gets_a_bounded_report():
    assert len(review(source(HEAD + "rule ;\n" * 5000))) == 100


def test_an_unbound_variable_deep_inside_nots_is_found():
    """Planning this afresh at each retry would take 2^45 steps."""
    nots = "".join(f"not (user says a($v{n}) and " for n in range(45))
    found = review(source(f"{HEAD}define a(): when {nots}$x = 1{')' * 45}"))
    assert [diagnostic.message for diagnostic in found] == ["nothing gives $x a value"]


def test_an_act_may_carry_what_a_fact_names():
    acts = "user says pick(domain = a, kind = b, city = c) and kind(area, _)"
    assert review(source(HEAD + "fact kind(area, city)\n" + also(acts)), ONTOLOGY) == []
