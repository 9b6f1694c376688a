"""Finding files, and linking them into one program."""

import pytest

from rulekit import limits
from rulekit.diagnostics import RulekitError
from rulekit.language.checks import ontology_warnings
from rulekit.language.printer import show
from rulekit.model.ontology import Ontology, Slot
from rulekit.tracker.review import review
from rulekit.tracker.sources import bundled_names, find_ontology, load_program, load_with_ontology
from tests.language.faults import HEAD, ONTOLOGY, rule
from tests.language.samples import ROOT


def refusal(load, *arguments):
    with pytest.raises(RulekitError) as raised:
        load(*arguments)
    (found,) = raised.value.diagnostics
    return found


def test_only_whole_trackers_are_listed():
    assert {"yarbus", "focus"} <= set(bundled_names())
    assert all("/" not in name for name in bundled_names())


def test_linking_applies_extensions_replacements_and_switches():
    program = load_program(ROOT / "tests/language/files/assistant.rules")
    goal = {rule.name: rule for rule in program.tracks["goal"].rules}
    assert next(iter(goal)) == "inform" and goal["inform"].written.replaces
    assert all("start-over" in [r.name for r in track.rules] for track in program.tracks.values())
    assert program.run_order.index("offered") < program.run_order.index("goal")
    assert program.disabled == {"new-area"}
    assert not program.rescale
    assert len(program.tests) == 2


def test_later_lines_win(write):
    write("base.rules", 'use "yarbus"\ndisable deny disable negate set floor = 0.5')
    program = load_program(
        write(
            "main.rules",
            'keep scores use "./base.rules" set floor = 0.25 disable repeat enable repeat\n'
            "replace rule deny: when user says no($s = $v) then oppose $s = $v\n"
            "replace optional rewrite repeat: for system again() then drop it\n"
            "extend goal on rivals: ignore prune below 0 update: otherwise keep end",
        )
    )
    goal = program.tracks["goal"]
    assert program.parameters["floor"].value.value == 0.25
    assert program.disabled == {"negate", "repeat"}
    assert [rewrite.act.name for rewrite in program.rewrites] == ["again", "inform"]
    assert (goal.rivals, show(goal.prune), len(goal.update.cases)) == ("ignore", "0", 1)
    assert "deny" not in [rule.name for rule in program.tracks["method"].rules]
    assert not program.rescale


def test_a_file_reached_twice_is_included_once(write):
    write("parts/base.rules", rule())
    write("parts/left.rules", 'use "base.rules"')
    program = load_program(write("main.rules", 'use "parts/left.rules" use "./parts/base.rules"'))
    assert [s.name for s in program.sources] == [
        "main.rules",
        "parts/left.rules",
        "parts/base.rules",
    ]


def test_files_may_not_use_each_other(write):
    write("b.rules", 'use "./a.rules"')
    found = refusal(load_program, write("a.rules", 'use "./b.rules"'))
    assert (found.code, str(found.place)) == ("use-cycle", "b.rules:3:1")
    assert "a.rules → b.rules → a.rules" in found.message


def test_use_has_a_depth_limit(write):
    for number in range(limits.USE_DEPTH + 1):
        write(f"{number}.rules", f'use "./{number + 1}.rules"')
    write(f"{limits.USE_DEPTH + 1}.rules", "")
    assert len(load_program("1.rules").sources) == limits.USE_DEPTH + 1
    assert refusal(load_program, "0.rules").code == "limit"


def test_a_name_is_bundled_and_a_path_is_not_whatever_files_there_are(write):
    write("yarbus", "")
    write("yarbus.rules", "")
    write("mine.rules", "")
    assert load_program("yarbus").name == "yarbus"
    assert load_program("yarbus.rules").name == load_program("./yarbus").name == "sample"
    assert refusal(load_program, "mine").hint == "for your own file, write ./mine.rules"
    assert refusal(load_program, "mien.rules").hint == "did you mean 'mine.rules'?"
    assert refusal(find_ontology, "resturants").hint == "did you mean 'restaurants'?"


@pytest.mark.parametrize("target", ["", "a\\u0000.rules", "x" * 5000, "x" * 5000 + ".rules", "../"])
def test_no_use_line_breaks_the_search(write, target):
    found = refusal(load_program, write("main.rules", f'use "{target}"'))
    assert found.code in ("unknown-file", "file") and str(found.place) == "main.rules:3:1"


def test_a_file_that_cannot_be_read(tmp_path):
    (tmp_path / "latin.rules").write_bytes(HEAD.encode() + b"# caf\xe9\n")
    (tmp_path / "large.rules").write_text("#" * (limits.RULE_FILE_BYTES + 1))
    assert refusal(load_program, tmp_path / "latin.rules").code == "encoding"
    assert refusal(load_program, tmp_path / "large.rules").code == "limit"
    assert refusal(load_program, tmp_path).code == "file"


def test_an_ontology_line_is_relative_to_its_own_file(write, tmp_path, monkeypatch):
    write("parts/base.rules", 'ontology "./menu.yaml"')
    (tmp_path / "parts/menu.yaml").write_text("slots:\n  dish: [soup]\n")
    _, ontology = load_with_ontology(write("main.rules", 'use "parts/base.rules"'))
    assert list(ontology.slots) == ["dish"]


def test_a_missing_ontology_is_reported_at_its_line(write):
    (found,) = review(write("main.rules", 'ontology "./menu.yaml"'))
    assert (found.code, str(found.place)) == ("unknown-file", "main.rules:3:1")


def test_a_bundled_file_does_not_pass_on_its_ontology(write):
    files = (ROOT / "rules").rglob("*.rules")
    path = next(path for path in sorted(files) if '\nontology "' in path.read_text("utf-8"))
    name = path.relative_to(ROOT / "rules").with_suffix("").as_posix()
    assert load_program(name).ontology
    assert load_program(write("main.rules", f'use "{name}"')).ontology is None
    own = 'ontology "./own.yaml"'
    for body in (f'use "{name}" {own}', f'{own} use "{name}"'):
        assert load_program(write("main.rules", body)).ontology.target == "./own.yaml"


@pytest.mark.parametrize("fact", ["many($slot)", "domain($slot, _)", "allows($slot, $value)"])
@pytest.mark.parametrize("ontology", [None, ONTOLOGY])
def test_a_built_in_fact_needs_no_declaration(write, fact, ontology):
    assert (
        review(write("main.rules", rule(f"user says a($slot = $value) and {fact}")), ontology) == []
    )


def test_a_missing_slot_is_an_error_only_in_the_file_being_checked(write):
    write(
        "base.rules", 'use "yarbus" extend goal rule a: when user says a(fod) then forget fod end'
    )
    main = write("main.rules", 'use "./base.rules"')
    no_name = Ontology([Slot("food", ["thai"])])
    (warning,) = ontology_warnings(load_program(main), no_name)
    assert (warning.severity, warning.hint) == ("warning", "did you mean 'food'?")
    assert review(main, no_name) == [warning]
    assert [found.severity for found in review("base.rules", no_name)] == ["error", "error"]


def test_a_load_refuses_a_relation_that_nothing_gives(write):
    near = load_program(write("near.rules", rule("near($slot, $value)")))
    assert ontology_warnings(near, ONTOLOGY) == []
    assert refusal(ontology_warnings, near, Ontology([])).code == "unknown-define"
    declared = load_program(write("near.rules", "fact near(_, _)" + rule("near($slot, $value)")))
    assert ontology_warnings(declared, Ontology([])) == []
