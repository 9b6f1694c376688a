"""The editors' grammar colours what the parser reads."""

import json
import re

import pytest

from rulekit.language.resolved import TERMS
from rulekit.language.tokens import spellings, tokenize
from tests.language.samples import EVERY_CONSTRUCT, ROOT

PATTERNS = json.loads((ROOT / "grammars/rules.tmLanguage.json").read_text("utf-8"))["patterns"]


def whole(pattern):
    if "match" in pattern:
        return pattern["match"]
    inside = "|".join(inner["match"] for inner in pattern["patterns"])
    return f"{pattern['begin']}(?:{inside}|.)*?(?:{pattern['end']})"


def scopes(line):
    """The pieces of a line with their scopes: the earliest match wins, then the first pattern."""
    found = []
    for match in re.finditer(
        "|".join(f"(?P<p{n}>{whole(p)})" for n, p in enumerate(PATTERNS)), line
    ):
        pattern = PATTERNS[int(match.lastgroup[1:])]
        parts = re.match(whole(pattern), line[match.start() :])
        for group, named in pattern.get("captures", {"0": pattern}).items():
            found.append((parts[int(group)], named["name"].removesuffix(".rulekit")))
    return found


@pytest.mark.parametrize("word", [*filter(str.isalpha, sorted(spellings().values())), *TERMS])
def test_every_keyword_is_coloured_but_no_name_that_begins_with_one(word):
    assert scopes(f"{word} (")[0][1] != "meta.name" or scopes(f"{word} x")[0][1] == "storage.type"
    assert scopes(f"{word}-x x-{word} {word}x") == [
        (name, "meta.name") for name in (f"{word}-x", f"x-{word}", f"{word}x")
    ]


def test_pieces_are_the_parsers_tokens():
    for line in EVERY_CONSTRUCT.split("\n"):
        tokens = [token for token in tokenize(line) if token not in "(),:"]
        assert [text for text, _ in scopes(line)] == tokens


def test_scopes():
    assert scopes('rule a: when end($x = "#\\"") < 1e-3 # end') == [
        ("rule", "storage.type"),
        ("a", "entity.name.type"),
        ("when", "keyword.control"),
        ("end", "entity.name.function"),
        ("$x", "variable.other"),
        ("=", "keyword.operator"),
        ('"#\\""', "string.quoted.double"),
        ("<", "keyword.operator"),
        ("1e-3", "constant.numeric"),
        ("# end", "comment.line.number-sign"),
    ]
