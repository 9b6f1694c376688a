"""The grammar, and what the parser makes of text."""

import contextlib
import logging
import warnings
from pathlib import Path

import lark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulekit import limits
from rulekit.diagnostics import RulekitError
from rulekit.language import bundled_trees, disk_cache, grammar, syntax
from rulekit.language.notation import parse_acts, parse_hypotheses, parse_turn, parse_words
from rulekit.language.parser import parse
from rulekit.language.printer import show
from rulekit.language.program import Source
from rulekit.tracker.review import review
from rulekit.tracker.sources import load_program
from rulekit.tracker.tracker import Tracker
from tests.language.faults import HEAD, ONTOLOGY
from tests.language.samples import EVERY_CONSTRUCT, damaged_files, word_soups
from tests.properties.generate import rule_files


def condition(text):
    (define,) = parse(f"{HEAD}define d(): when {text}").statements
    (only,) = define.clauses[0].conditions
    return only


def bracketed(node):
    if isinstance(node, syntax.Operation):
        return f"({node.operator} {' '.join(map(bracketed, node.operands))})"
    return show(node)


def conflicts(text, starts, caplog):
    """Lark raises on a reduce/reduce conflict, but settles a shift/reduce one with a log line."""
    with caplog.at_level(logging.DEBUG, logger="lark"):
        lark.Lark(text, parser="lalr", lexer="basic", start=list(starts), debug=True)
    return [line for line in caplog.messages if "conflict" in line.lower()]


def test_the_grammar_has_no_conflicts(caplog):
    assert conflicts(grammar.grammar_text(), grammar.STARTS, caplog) == []
    assert conflicts('start: start "+" start | "1"', ["start"], caplog) != []


def test_the_sample_has_every_kind_of_node():
    tree = parse(EVERY_CONSTRUCT)
    yarbus = parse(load_program("yarbus").sources[0].text)
    additions = parse(
        (Path(__file__).parents[1] / "stored/language-1/additions.rules").read_text("utf-8")
    )
    kinds = {k for k in vars(syntax).values() if isinstance(k, type) and issubclass(k, syntax.Node)}
    missing = kinds - {type(node) for root in (tree, yarbus, additions) for node in root.walk()}
    assert missing <= {syntax.Node, syntax.InList, syntax.ListName}


def test_every_node_has_its_place():
    lines = EVERY_CONSTRUCT.split("\n")
    for node in parse(EVERY_CONSTRUCT, "tour.rules").walk():
        assert node.place.file == "tour.rules"
        there = lines[node.place.line - 1][node.place.column - 1 :]
        assert there.lstrip('"').startswith(show(node).split()[0].strip('"')), node


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("1 - 2 - 3", "(- (- 1 2) 3)"),
        ("1 + 2 * 3 / 4", "(+ 1 (/ (* 2 3) 4))"),
        ("2 ^ 3 ^ 4", "(^ 2 (^ 3 4))"),
        ("-2 ^ 2", "(- (^ 2 2))"),
        ("2 ^ -a * b", "(* (^ 2 (- a)) b)"),
        ("a-b - c", "(- a-b c)"),
        ("a -1", "(- a 1)"),
        ("-1e-10", "-1e-10"),
        ("-(2)", "(- 2)"),
        ("max(1, a.b, 2)", "(max 1 a.b 2)"),
    ],
)
def test_precedence(text, meaning):
    assert bracketed(condition(f"{text} > 0").left) == meaning


@pytest.mark.parametrize(
    "word",
    ["android", "nothing", "end", "not", "user", "min", "4th", "1.2.3", "01223", "खाना", "é"],
)
def test_any_word_is_an_act_a_slot_and_a_value(word):
    pair = syntax.Argument(syntax.Text(word), syntax.Text(word))
    expected = syntax.Says("user", syntax.ActPattern(word, (pair,)))
    assert condition(f"user says {word}({word} = {word})") == expected


@pytest.mark.parametrize("word", ["user", "current", "exactly", "rule", "everything", "words"])
def test_a_keyword_that_is_not_reserved_can_name_a_track_or_stand_bare(word):
    assert condition(f"{word} had a = b").track == word
    assert condition(f"{word} = {word}").right == syntax.Name(word)


def test_everything_is_special_only_bare_after_forget():
    def slot(text):
        return parse(f"{HEAD}rule r: when a() then {text}").statements[0].conclusion.slot

    assert slot("forget everything") is None
    assert slot('forget "everything"') == syntax.Text("everything", quoted=True)
    assert slot("note everything") == syntax.Text("everything")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + EVERY_CONSTRUCT,
        EVERY_CONSTRUCT.replace("\n", "\r\n"),
        EVERY_CONSTRUCT.replace("\n", " # a remark\r"),
        EVERY_CONSTRUCT.replace("  ", "\t"),
        EVERY_CONSTRUCT.replace("  ", "\u00a0"),
        EVERY_CONSTRUCT.replace("\n", " "),
    ],
    ids=["bom", "crlf", "cr", "tabs", "no-break spaces", "one line"],
)
def test_the_way_a_file_is_saved_means_nothing(saved):
    assert parse(saved) == parse(EVERY_CONSTRUCT)


@pytest.mark.parametrize(
    "text",
    [
        "not " * 20_000 + "a()",
        "(" * 20_000 + "1" + ")" * 20_000 + " > 0",
        "1" + " + 1" * 20_000 + " > 0",
        "a" * limits.RULE_FILE_BYTES,
    ],
    ids=["not", "parentheses", "operators", "size"],
)
def test_text_past_a_limit_is_refused(text):
    with pytest.raises(RulekitError, match=r"\[limit\]"):
        condition(text)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache.platformdirs, "user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "rulekit"


def test_tables_are_built_once_and_again_if_the_cache_is_damaged(cache, monkeypatch):
    built = [grammar.build(grammar.grammar_text())]
    monkeypatch.setattr(grammar, "build", lambda text: built.append(built[0]) or built[0])
    for _ in range(2):
        assert grammar.tables.__wrapped__().parse("a()", "acts")
    assert len(built) == 2
    (file,) = cache.iterdir()
    file.write_bytes(file.read_bytes()[:1000])
    for _ in range(2):
        assert grammar.tables.__wrapped__().parse("a()", "acts")
    assert len(built) == 3


def test_a_cache_that_cannot_be_written_is_no_error(cache):
    cache.write_text("a file where the folder should be")
    assert grammar.tables.__wrapped__().parse("a()", "acts")


@settings(max_examples=40)
@given(rule_files() | st.just(EVERY_CONSTRUCT))
def test_a_printed_tree_parses_back(text):
    tree = parse(text)
    assert parse(show(tree)) == tree


@given(st.text())
def test_any_text_is_printed_as_itself(text):
    printed = show(syntax.Holds("f", (syntax.Text(text),)))
    assert condition(printed).arguments[0].text == text


DIALOG = [
    parse_turn(f"{text} pretend words suggests food = thai at 0.5 with entropy = 1 {user}")
    for text, user in [
        ("system: offer(food = thai)", "user: inform(food = greek, area = north) at 0.6"),
        ("system: expl-conf(food = greek)", 'words: "no thanks" user: negate(), select() at 0.5'),
        ("system: repeat()", "user: inform(this = dontcare), deny(food = thai) or restart()"),
    ]
]


@settings(max_examples=300)
@given(st.one_of(*[damaged_files()] * 2, word_soups(), st.text()))
def test_any_text_gives_a_diagnostic_or_a_program_that_runs(text):
    source = Source(name="any.rules", text=text)
    found = review(source, ONTOLOGY)
    for diagnostic in found:
        assert diagnostic.place.line and diagnostic.place.column and str(diagnostic)
    try:
        program = load_program(source)
    except RulekitError as refusal:
        assert refusal.diagnostics and set(refusal.diagnostics) <= set(found)
        return
    with warnings.catch_warnings(action="ignore"), contextlib.suppress(RulekitError):
        list(Tracker(program, ONTOLOGY).track(DIALOG))


TURN_READERS = parse_turn, parse_acts, parse_hypotheses, parse_words
TURN_PIECES = 'user: system: words: context: "hi" nothing bye() f(a=b) at 0.5 or , = a pretend end'


@settings(max_examples=300)
@given(st.lists(st.sampled_from(TURN_PIECES.split()), max_size=6).map(" ".join))
def test_any_typed_turn_is_read_or_gives_a_diagnostic(text):
    for read, prefix in [(parse_turn, "user: bye() "), *((read, "") for read in TURN_READERS)]:
        try:
            assert read(prefix + text) is not None
        except RulekitError as refusal:
            assert refusal.diagnostics[0].place.line


def test_a_line_after_the_users_is_refused():
    with pytest.raises(RulekitError, match="'system:' follows the turn's end"):
        parse_turn("user: affirm() system: request(food)")


def test_a_bundled_tree_comes_back_from_the_cache_with_its_places(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache.platformdirs, "user_cache_path", lambda name: tmp_path)
    text = load_program("assistant").sources[0].text
    tree_of = bundled_trees.sound_tree.__wrapped__
    parsed = tree_of(text, "a.rules")
    assert tree_of(text.replace("disable fade", "enable fade"), "a.rules") != parsed
    monkeypatch.setattr(bundled_trees, "parse_leniently", None)
    kept = tree_of(text, "a.rules")
    assert kept == parsed
    assert [node.place for node in kept.walk()] == [node.place for node in parsed.walk()]
