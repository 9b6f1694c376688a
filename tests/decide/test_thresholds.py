"""Thresholds and their file."""

import pytest

from rulekit import RulekitError
from rulekit.decide import Thresholds


def test_what_is_saved_loads(tmp_path):
    saved = Thresholds(accept=1, confirm=1e-5, slots={"no": {"choose": 0.7}, "größe": {}})
    saved.save(tmp_path / "t.yaml")
    assert Thresholds.load(tmp_path / "t.yaml") == saved


def test_a_file_as_people_type_it(tmp_path):
    (tmp_path / "t.yaml").write_bytes(b'\xef\xbb\xbf---\r\naccept: ".95"  # strict\r\nslots:\r\n')
    assert Thresholds.load(tmp_path / "t.yaml") == Thresholds(accept=0.95)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("accept: 90", ":1:9.*from 0 to 1"),
        ("accept: 90%", ":1:9.*not '90%'"),
        ("accept: 0,9", ":1:9.*not '0,9'"),
        ("accept: nan", ":1:9.*from 0 to 1"),
        ("accept:", ":1:.*from 0 to 1"),
        ("acept: 0.9", "did you mean 'accept'"),
        ("accept: 0.2", "t.yaml.*'confirm' is 0.3, above 'accept'"),
        ("slots: {food: {confirm: 0.95}}", "'slots.food.confirm' is 0.95"),
        ("slots: {food: 0.9}", ":1:15.*must be a mapping"),
        ("# to do", "is empty"),
        ("version: 2", "version 2"),
    ],
)
def test_bad_files(tmp_path, text, message):
    (tmp_path / "t.yaml").write_text(text)
    with pytest.raises(RulekitError, match=message):
        Thresholds.load(tmp_path / "t.yaml")


@pytest.mark.parametrize(
    "arguments",
    [
        {"accept": "0.9"},
        {"choose": True},
        {"slots": ["food"]},
        {"slots": {"food": 0.9}},
        {"slots": {"food": {"acept": 0.9}}},
        {"slots": {"food": {"accept": 2}}},
    ],
)
def test_bad_arguments(arguments):
    with pytest.raises(RulekitError, match="bad-threshold"):
        Thresholds(**arguments)
