"""`check` tells of a comparison by order that the ontology's slots can never meet."""

import pytest

ONTOLOGY = """
slots:
  day: {type: date}
  back: {type: date}
  at: {type: time}
  people: {range: [1, 9]}
  stars: ["3", "4", none]
  food: [thai, greek]
  note: {open: true}
"""


@pytest.mark.parametrize(
    ("one", "other", "test", "severity", "why"),
    [
        ("day", "at", "$a < $b", "error", "day is a date and at is a time"),
        ("day", "at", "not $a >= $b", "error", "day is a date"),
        ("day", "people", "$a < $b", "warning", "people is a number"),
        ("food", "people", "$a < $b", "warning", "food is a text with no order"),
        ("at", "day", "$a < 9 and $b != $a", "warning", "9 is a number"),
        ("day", "back", "$a < $b", None, ""),
        ("at", "day", '$a < "09:00" and $b > "2027-01-01"', None, ""),
        ("stars", "people", "$a < $b", None, ""),
        ("note", "day", "$a < $b", None, ""),
    ],
)
def test_sides_need_a_type_in_common(cli, tmp_path, one, other, test, severity, why):
    (tmp_path / "o.yaml").write_text(ONTOLOGY)
    (path := tmp_path / "t.rules").write_text(
        'language 1\ntracker t\nontology "o.yaml"\ntrack goal jointly over informable\n  rule r:\n'
        f"    when user says inform({one} = $a) and goal had {other} = $b and {test}\n"
        f"    then support {one} = $a\nend\n"
    )
    result = cli("check", path)
    assert result.status == (severity == "error"), result.stderr
    assert ("[never-fires]" in result.stderr) == bool(severity), result.stderr
    assert why in result.stderr
    assert not severity or severity in result.stderr
