"""The formatter keeps meaning and comments, and has one style."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulekit.language.formatter import format_text
from rulekit.language.parser import parse
from rulekit.language.tokens import tokenize
from tests.language.faults import HEAD
from tests.language.samples import EVERY_CONSTRUCT, ROOT, TEXTS
from tests.properties.generate import rule_files

YARBUS = (ROOT / "tests/language/files/yarbus.rules").read_text("utf-8")
GAPS = [" "] * 12 + [
    "\n",
    "\n\n\n",
    "\t",
    " # after\n",
    "      # aligned\n",
    "\n# above\n",
    "\n\n  #apart  \n\n",
    "\r\n",
]


@st.composite
def untidy_files(draw):
    """A valid file with any space and comments between its tokens."""
    tokens = tokenize(draw(st.sampled_from(TEXTS) | rule_files()))
    dice = draw(st.randoms(use_true_random=True))
    text = "".join(dice.choice(GAPS) + token for token in tokens)
    return text + dice.choice([*GAPS, " # last", "\n# last"])


def comments(text):
    """Each comment, with the number of tokens before it."""
    tokens = tokenize(text)
    ends, starts = [0, *(t.end_pos for t in tokens)], [*(t.start_pos for t in tokens), None]
    gaps = (text[end:start] for end, start in zip(ends, starts, strict=True))
    return [(at, c.strip()) for at, gap in enumerate(gaps) for c in re.findall("#.*", gap)]


@settings(max_examples=30)
@given(untidy_files())
def test_formatting_keeps_meaning_and_comments_and_is_idempotent(text):
    formatted = format_text(text)
    assert parse(formatted) == parse(text)
    assert tokenize(formatted) == tokenize(text)
    assert comments(formatted) == comments(text)
    assert format_text(formatted) == formatted
    assert not re.search(r"[ \t\r]\n|\n\n\n|\A\n|\n\n\Z", formatted)


@pytest.mark.parametrize("text", [YARBUS, EVERY_CONSTRUCT], ids=["yarbus", "every construct"])
def test_the_standard_style_is_left_as_it_is(text):
    assert format_text(text) == text
    assert (
        format_text(re.sub("(?m)^ +", "", text).replace(" = ", "=").replace("), ", ") ,")) == text
    )


def test_a_file_on_one_line_is_laid_out():
    long = (
        "user says inform(food = thai) and system says request(food) and not user says deny(food)"
    )
    assert format_text(
        HEAD + f"track t as one of a,b rule r:when {long} and 1<-2 or when a( ) then forget t "
        'prune below 0 end test "x" user:a()at .5 expect t(t=a)at 1 end'
    ) == HEAD + (
        "\ntrack t as one of a, b\n"
        "  rule r:\n"
        "    when user says inform(food = thai)\n"
        "     and system says request(food)\n"
        "     and not user says deny(food)\n"
        "     and 1 < -2\n"
        "    or when a()\n"
        "    then forget t\n"
        "\n"
        "  prune below 0\n"
        "end\n"
        '\ntest "x"\n'
        "  user: a() at .5\n"
        "  expect t(t = a) at 1\n"
        "end\n"
    )


def test_comments_that_were_aligned_stay_aligned():
    untidy = HEAD + "\nset a=1      # one\nset long=22  # two\nset b = 3    # three\n"
    tidy = HEAD + "\nset a = 1    # one\nset long = 22  # two\nset b = 3    # three\n"
    assert format_text(untidy) == tidy


def test_comments_stay_with_their_lines():
    untidy = "# top\n\n" + HEAD + "extend t # why\n# about\nprune below 0\n\n# later\n\nend\n#bye"
    tidy = (
        "# top\n\n"
        + HEAD
        + "\nextend t  # why\n  # about\n  prune below 0\n\n  # later\nend\n#bye\n"
    )
    assert format_text(untidy) == tidy
