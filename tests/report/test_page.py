"""The report's data, and the page in a real browser."""

import json
import re
import shutil
from pathlib import Path

import pytest

import rulekit
from rulekit.formats.corpora.opening import open_corpus
from rulekit.report.page import write_report

DINNER = Path(__file__).parents[2] / "examples" / "dinner.yaml"
HOSTILE = "</script><img src=x onerror=alert(1)><!--<script>$title"


def data_in(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page.read_text())[1])


def dialogs(folder, *turns, id="one", ontology="restaurants"):
    """A file of one dialog. JSON is YAML."""
    content = {"format": "rulekit-dialogs", "version": 1, "ontology": ontology}
    path = folder / "dialogs.yaml"
    path.write_text(
        json.dumps({**content, "dialogs": [{"id": id, "turns": turns}]}, ensure_ascii=False),
        "utf-8",
    )
    return path


@pytest.fixture
def report(cli, tmp_path):
    def write(*arguments):
        result = cli("report", *arguments, "-o", tmp_path / "report.html")
        assert result.status == 0, result.stderr
        return tmp_path / "report.html"

    return write


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("there is no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a report. By the end, it must have logged no error and fetched nothing."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda problem: problems.append(problem))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda r: r.is_navigation_request() or problems.append(r.url))

    def open_page(path, address=""):
        page.goto(path.as_uri() + address)
        page.wait_for_selector("#story h2")
        return page

    yield open_page
    page.close()
    assert not problems


def test_the_scores_are_those_of_eval(cli, report):
    scores = json.loads(cli("eval", "yarbus", DINNER, "--json").stdout)
    tracks = data_in(report("yarbus", DINNER))["tracks"]
    assert {t["name"]: t["figures"] for t in tracks} == {
        name: scores[name] for name in ("goal", "method", "requested")
    }


def test_a_rule_helps_the_turns_that_go_wrong_without_it(report, tmp_path):
    data = dialogs(
        tmp_path,
        {"user": "inform(food = thai)", "label": {"goal": {"food": "thai"}}},
        {"user": "ack()", "label": {"goal": {"food": "thai"}}},
        {"user": "deny(food = thai)", "label": {"goal": {"food": "thai"}}},
    )
    rules = {r["name"]: r for r in data_in(report("yarbus", data, "--disable", "negate"))["rules"]}
    counts = {name: (r["fired"], r["helped"], r["hurt"]) for name, r in rules.items()}
    assert (counts["inform"], counts["deny"], counts["negate"]) == ((1, 2, 0), (1, 0, 1), (0, 0, 0))
    assert [name for name, rule in rules.items() if rule["off"]] == ["negate"]


@pytest.mark.parametrize(
    ("kind", "turn", "food"),
    [
        ("unlisted", {"user": "inform(food = martian)"}, "martian"),
        ("unheard", {"user": "inform(food = greek)"}, "thai"),
        ("unparsed", {"words": "a veggie place", "user": "ack()"}, "vegetarian"),
        ("unused", {"user": "confirm(food = thai)"}, "thai"),
        ("lost", {"user": "inform(food = thai) at 0.001 or ack() at 0.999"}, "thai"),
        ("outweighed", {"user": "inform(food = thai) at 0.4 or ack() at 0.6"}, "thai"),
        ("spurious", {"user": "inform(food = thai)"}, None),
    ],
)
def test_kinds_of_mistake(report, tmp_path, kind, turn, food):
    data = dialogs(tmp_path, {**turn, "label": {"goal": {"food": food} if food else {}}})
    (goal,) = data_in(report("yarbus", data))["tracks"]
    assert [(k["kind"], k["count"]) for k in goal["kinds"]] == [(kind, 1)]
    assert goal["confusions"][0]["expected"] == food


def test_the_figures_cover_dialogs_that_cannot_be_browsed(report):
    data = data_in(report("yarbus", DINNER, "--max-dialogs", 1))
    assert (len(data["dialogs"]), data["tracks"][0]["figures"]["turns"]) == (1, 7)


def test_several_processes_write_the_same_page(report):
    alone = report("yarbus", DINNER, "--jobs", 1).read_text()
    assert report("yarbus", DINNER, "--jobs", 2).read_text() == alone


def test_a_failed_run_leaves_the_old_page_and_the_input(cli, report, tmp_path):
    page, data = report("yarbus", DINNER), shutil.copy(DINNER, tmp_path)
    old = page.read_bytes()
    assert cli("report", "yarbus", data, "-o", page, "--input", "gold").status == 1
    assert "would write over it" in cli("report", "yarbus", data, "-o", data).stderr
    assert (page.read_bytes(), Path(data).read_bytes()) == (old, DINNER.read_bytes())


def test_browsing_from_a_mistake_to_its_explanation(report, visit):
    page = visit(report("yarbus", DINNER))
    assert page.locator("svg circle").count() > 1
    page.get_by_role("button", name="The right value was held").click()
    page.get_by_text("labelled thai, believed turkish").wait_for()
    page.get_by_role("button", name="food = thai, turn 1").click()
    page.get_by_text("Why food = thai is at 0.690").wait_for()
    assert page.locator(".part .figure").all_inner_texts() == ["+0.420", "+0.300", "−0.030"]
    page.keyboard.press("ArrowRight")
    page.get_by_text("Why food = thai is at 1.000").wait_for()
    page.reload()
    page.get_by_text("turn 2: rule impl-conf").wait_for()
    page.fill("#search", "FRENCH")
    assert page.locator(".entry .id").all_inner_texts() == ["greek"]
    page.locator(".tile", has_text="method").click()
    page.get_by_text("Calibration of method").wait_for()


def test_markup_stays_text(report, visit, tmp_path):
    quoted = json.dumps(HOSTILE)
    rules = tmp_path / "my.rules"
    rules.write_text(f'language 1 tracker mine {quoted} use "yarbus"')
    ontology = {
        "format": "rulekit-ontology",
        "version": 1,
        "slots": {HOSTILE: {"values": [HOSTILE]}},
    }
    (tmp_path / "slots.yaml").write_text(json.dumps(ontology))
    turn = {
        "system_words": HOSTILE,
        "user": f'inform({quoted} = {quoted}), inform({quoted} = "<b>")',
        "label": {"goal": {HOSTILE: "=1+1"}, "transcript": HOSTILE},
    }
    data = dialogs(tmp_path, turn, id=HOSTILE, ontology="./slots.yaml").rename(
        tmp_path / "<img>.yaml"
    )
    page = visit(report(rules, data))
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    for part in (
        "#about",
        "#story h2",
        "#story q",
        ".timeline",
        ".account",
        "#scores table",
        "#warnings",
    ):
        assert HOSTILE in page.locator(part).first.text_content()
    assert page.title() == "mine on <img>"


def test_unlabelled_data_has_all_but_the_scores(report, visit, tmp_path):
    page = visit(report("yarbus", dialogs(tmp_path, {"user": "inform(food = thai)"})), "#9/9/9")
    assert "no scores" in page.inner_text("#scores")
    assert "helped" not in page.inner_text("#rules")
    assert "rule inform" in page.inner_text("#story")


def test_attention_is_drawn_over_the_words(visit, tmp_path):
    class Ears:
        def suggest(self, turn):
            return [rulekit.Suggestion("food", "thai", 0.9, {}, (("some", 0.2), ("<thai>", 0.8)))]

    rules = tmp_path / "my.rules"
    rules.write_text(
        'language 1 tracker mine "Mine" scorer ears = attention()'
        " track goal separately over food update by formula: ears end"
    )
    corpus = open_corpus(dialogs(tmp_path, {"words": "some <thai>"}))
    tracker = rulekit.load(rules, corpus.ontology, scorers={"ears": Ears()})
    write_report(tracker, corpus, tmp_path / "report.html", most=1)
    marks = visit(tmp_path / "report.html").locator("mark")
    drawn = marks.evaluate_all(
        "all => all.map(m => [m.textContent, m.style.getPropertyValue('--p')])"
    )
    assert drawn == [["some", "0.25"], ["<thai>", "1"]]


def test_dstc2_dev_is_small_and_can_be_browsed_to_its_end(report, visit, real_data):
    path = report("yarbus", real_data.flist("dstc2_dev"))
    assert path.stat().st_size < 10_000_000
    page = visit(path, "#505/0")
    assert page.inner_text("#story h2") == data_in(path)["dialogs"][-1]["id"]
    assert "0.630" in page.locator(".tile").first.inner_text()


def test_words_are_shown_with_their_phrases_and_stay_text(report, visit, tmp_path):
    words = f"😀 Thai food {HOSTILE}"
    data = dialogs(tmp_path, {"words": words, "label": {"goal": {"food": "thai"}}})
    page = visit(report("assistant-en", data))
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert page.locator(".guess q").first.text_content() == words
    assert page.locator(".explained").first.text_content() == "Thai food"
    first = page.locator(".stretch").first.text_content()
    assert re.search(r"inform\(food = thai\).* by [\w-]+ \([\w-]+\.rules:\d+\)", first)
    assert "onerror" in page.locator(".stretch.note").text_content()
    assert 0 < page.locator("#rules tbody tr:visible").count() < 20


def test_a_label_in_another_letter_case_is_the_same_value(report, tmp_path):
    first, second = ({"user": f'inform(name = "{name}")'} for name in ("ada byrne", "Bo Li"))
    label = {"label": {"goal": {"name": "Ada Byrne"}}}
    data = dialogs(tmp_path, first | label, second | label, ontology="clinic")
    found = data_in(report("yarbus", data))
    assert [kind["kind"] for kind in found["tracks"][0]["kinds"]] == ["lost"]
    assert "Ada Byrne" not in found["dialogs"][0]["values"]
