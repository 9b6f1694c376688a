import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulekit.reading.tokens import tokens_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("At 19:30, on 3.11.2027.", "at 19:30 , on 3.11.2027 ."),
        ("rated 3.5 or 1,200", "rated 3.5 or 1,200"),
        ("C#, C++ or C; B+ and AB-.", "c# , c++ or c ; b+ and ab- ."),
        ("me+1, a-list", "me + 1 , a list"),
        ("to Jo.Li+x@mail.example.org.", "to jo.li+x@mail.example.org ."),
        ("I don’t know O'Hara's 'plan'", "i dont know oharas ' plan '"),
        ("I do n't , it 's size 's'", "i dont , its size ' s '"),
        ("all'una c'è", "all' una c' è"),
        ("7 P.M. check-in - fine", "7 pm check in - fine"),
        ("ＬＭ２０９５ １９：３０ ٣", "lm2095 19:30 3"),
        ("東京に3人。", "東 京 に 3 人 。"),
        ("서울 हिन्दी ที่นี่", "서울 हिन्दी ที่ นี่"),
        ("Ma\u0301laga Straße Ho\u00adtel", "málaga strasse hotel"),
    ],
)
def test_tokens(text, expected):
    assert [token.text for token in tokens_of(text)] == expected.split()


def test_kinds_gaps_and_clause_ends():
    tokens = tokens_of("Mon-Fri 7pm, a@b.cc\nok")
    assert [(token.kind, token.gap, token.ends_clause) for token in tokens] == [
        ("word", "", False),
        ("word", "-", False),
        ("digits", " ", False),
        ("mark", "", True),
        ("email", " ", False),
        ("mark", "", True),
        ("word", "", False),
    ]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text() | st.text("aB1 .-'’@+#:東\u0301"))
def test_tokens_keep_their_place_and_lose_no_letter(text):
    tokens = tokens_of(text)
    assert all(token.text and text[token.start : token.end] == token.written for token in tokens)
    covered = [place for token in tokens for place in range(token.start, token.end)]
    assert covered == sorted(set(covered))
    assert {n for n, c in enumerate(text) if c.isascii() and c.isalnum()} <= set(covered)
