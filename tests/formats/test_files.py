"""Reading text, JSON and YAML, and writing whole or not at all."""

import os

import pytest

from rulekit import limits
from rulekit.formats.plain.atomic import replacing, replacing_folder
from rulekit.formats.plain.json_text import read_json
from rulekit.formats.plain.text import read_text
from rulekit.formats.plain.yaml_text import load_yaml


def test_text_loses_its_byte_order_mark_and_carriage_returns(file):
    assert read_text(file("a", "\ufeffZürich\r\nb\rc"), 100) == "Zürich\nb\nc"


def test_other_encodings_are_refused_with_their_line(file, refusal):
    problem = refusal(read_text, file("a", "ok\nZürich".encode("latin-1")), 100)
    assert (problem.code, problem.place.line) == ("encoding", 2)


def test_a_file_may_reach_its_limit_but_not_pass_it(file, refusal):
    assert read_text(file("a", "abc"), 3) == "abc"
    assert refusal(read_text, file("a", "abcd"), 3).code == "limit"


def test_missing_files_and_folders_are_named(tmp_path, refusal):
    assert refusal(read_text, tmp_path / "gone", 9).place.file == str(tmp_path / "gone")
    assert refusal(read_text, tmp_path, 9).code == "file"


@pytest.mark.parametrize(
    ("text", "code", "line", "cause"),
    [
        ('{"a":\n NaN}', "bad-json", 2, "finite"),
        ('{"a":\n 1,\n}', "bad-json", 3, "trailing comma"),
        ('{"a":\n 1', "bad-json", 2, "ends too early"),
        ("", "bad-json", 1, "empty"),
        ("[1]", "bad-shape", None, "expected `object`"),
        ('{"a": ' + "[" * 100_000, "limit", None, "nested"),
        ('{"a": 1}'.encode("utf-16"), "encoding", 1, "UTF-8"),
        ('{"a":\n "café"}'.encode("latin-1"), "encoding", 2, "UTF-8"),
    ],
    ids=lambda given: str(given)[:12],
)
def test_bad_json(file, refusal, text, code, line, cause):
    problem = refusal(read_json, file("a.json", text), dict[str, object], limits.MIB)
    assert (problem.code, problem.place.line) == (code, line)
    assert cause in problem.message


def test_yaml_scalars_stay_as_typed_and_know_their_lines(file):
    root = load_yaml(file("a.yaml", "a: [no, 12:30, 01223, 1.50, ~]\nb:\nc: !!int 7\n"))
    assert root == {"a": ["no", "12:30", "01223", "1.50", "~"], "b": "", "c": "7"}
    assert root["c"].place.line == 3


def test_yaml_merges_keep_a_mappings_own_keys(file):
    assert load_yaml(file("a.yaml", "a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}"))["b"] == {
        "x": "1",
        "y": "3",
    }


def _aliases_of_aliases():
    rows = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 9))
    return "\n".join(["a0: &a0 x", *rows])


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("a: 1\nb: 2\na: 3", "bad-yaml", 3),
        ("a: 1\n---\nb: 2", "bad-yaml", 3),
        ("a:\n\tb: 1", "bad-yaml", 2),
        ("a: &a [*a]", "bad-yaml", 1),
        ("a: \0", "bad-yaml", None),
        ("[a]: 1", "bad-shape", 1),
        ("[" * 500 + "]" * 500, "limit", 1),
        (_aliases_of_aliases(), "limit", 6),
    ],
    ids=lambda given: repr(given)[:12],
)
def test_bad_yaml(file, refusal, text, code, line):
    problem = refusal(load_yaml, file("a.yaml", text))
    assert (problem.code, problem.place.line) == (code, line)


def test_a_file_survives_an_interrupted_write(file):
    path = file("out", "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as out:
        out.write("new")
        raise KeyboardInterrupt
    assert [p.read_text() for p in path.parent.iterdir()] == ["old"]


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_a_replaced_file_keeps_its_mode_and_links_to_it(file, tmp_path):
    path, link = file("out", "old"), tmp_path / "link"
    path.chmod(0o640)
    link.symlink_to(path)
    with replacing(link) as out:
        out.write("Zürich\n")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("Zürich\n".encode(), 0o640)


def test_a_folder_is_replaced_whole_or_not_at_all(file, tmp_path):
    folder = file("model/old", "").parent
    with pytest.raises(KeyboardInterrupt), replacing_folder(folder) as scratch:
        (scratch / "half").touch()
        raise KeyboardInterrupt
    assert sorted(p.name for p in tmp_path.rglob("*")) == ["model", "old"]
    with replacing_folder(folder) as scratch:
        (scratch / "new").touch()
    assert sorted(p.name for p in tmp_path.rglob("*")) == ["model", "new"]


def test_neither_takes_the_place_of_the_other_kind(file, tmp_path, refusal, monkeypatch):
    assert "a folder" in refusal(replacing(tmp_path).__enter__).message
    assert "not a folder" in refusal(replacing_folder(file("a", "")).__enter__).message
    monkeypatch.chdir(tmp_path)
    assert "current folder" in refusal(replacing_folder(".").__enter__).message
