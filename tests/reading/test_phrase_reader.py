"""The phrase reader does what docs/language.md says, on small rule files of its own."""

import pickle
import random
import string

import pytest

import rulekit
from rulekit import Ontology, RulekitError, Slot, Turn, Utterance, limits
from rulekit.language.program import Source
from rulekit.model import trace
from rulekit.model.act import spell_acts
from rulekit.tracker.tracker import build

ONTOLOGY = Ontology(
    [
        Slot(
            "food", ["thai", "north african", "seafood", "café", "no anchovies"], called=["cuisine"]
        ),
        Slot("area", ["north", "Washington, D.C.", "USA", "Iran", "Terminal 2", "LM2094", "IN"]),
        Slot("venue", ["j restaurant", "the gardenia", "Philips", "fish & chips", "northern inn"]),
        Slot("from", ["leeds", "york"], phrases=["leaving $value"]),
        Slot("to", ["leeds", "york"]),
        Slot("note", open=True),
    ]
)
HEAD = """language 1
tracker sample
reader plain = phrases(language = en, small-words = small, endings = ends, sounds = alike,
  articles = article)
wording article: "the"
wording small: "a|i|in|the|my|no"
wording ends: "[s|ern]"
wording alike: "f|ph"
synonyms ands: "and|&"
"""
STATED = 'phrase stated: for "$value:clear" then means inform($slot = $value)\n'


def tracker_of(rules, ontology=ONTOLOGY, head=HEAD):
    return build(Source(name="sample.rules", text=head + rules), ontology)


def odds(tracker, words, system=()):
    (turn,) = tracker.prepare([Turn(words=words, system=system)])
    return {spell_acts(one.acts): pytest.approx(one.score) for one in turn.user}


def event_of(tracker, words):
    events = []
    tracker.step(tracker.start(), Turn(words=words), events.append)
    return next(event for event in events if isinstance(event, trace.WordsRead))


@pytest.fixture(scope="module")
def stated():
    return tracker_of(STATED)


@pytest.mark.parametrize(
    ("words", "act", "score"),
    [
        ("THAI!", "inform(food = thai)", 1),
        ("“cafe”", 'inform(food = "café")', 1),
        ("north african", 'inform(food = "north african")', 1),
        ("washington, dc", 'inform(area = "Washington, D.C.")', 1),
        ("terminal two", 'inform(area = "Terminal 2")', 1),
        ("gardenia", 'inform(venue = "the gardenia")', 1),
        ("IN", "inform(area = IN)", 1),
        ("northern", "inform(area = north)", 0.9),
        ("sea food", "inform(food = seafood)", 0.9),
        ("u s a", "inform(area = USA)", 0.9),
        ("lm 2094", "inform(area = LM2094)", 0.9),
        ("fish and chips", 'inform(venue = "fish & chips")', 0.9),
        ("seefood", "inform(food = seafood)", 0.7),
        ("fillips", "inform(venue = Philips)", 0.7),
    ],
)
def test_a_mention_scores_by_how_exact_it_is(stated, words, act, score):
    assert odds(stated, words)[act] == score


@pytest.mark.parametrize(
    "words", ["a restaurant", "LM2095", "I ran", "in", "worth", "anchovies", ""]
)
def test_what_names_nothing(stated, words):
    assert odds(stated, words) == {"nothing": 1}


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("no thanks", "oh no thanks", "no, thanks"),
        ("no [,] thanks", "no, thanks", "no; thanks"),
        ("a b|c", "c", "a"),
        ("day[s] off", "days off", "day s off"),
        ("if ... then", "if 1 a 2 b 3 c 4 d then", "if 1 a 2 b 3 c 4 d e then"),
        ("if ... then", "if then", "if so, then"),
        ("^ so ^", "well, so.", "and so"),
        ("^^ so ^^", "...so!", "well, so"),
        ("<not> now", "not now", "now"),
        ("\\\\$ 5", "$5", "5"),
        ("schön", "schon", "schen"),
        ("schon", "schon", "schön"),
        ("$value $slot", "thai cuisine", "usa cuisine"),
        ("$value2 $slot", "north cuisine", "north"),
        ("$value:phrase", "leaving york", "york"),
        ("$value:phrase", "leaving the york", "leaving in york"),
        ("$value = ... african", "north african", "north"),
        ("$ordinal of $number", "third of five", "three of five"),
    ],
)
def test_a_pattern(pattern, matched, unmatched):
    tracker = tracker_of(f'phrase it: for "{pattern}" then means affirm()')
    assert (odds(tracker, matched), odds(tracker, unmatched)) == ({"affirm()": 1}, {"nothing": 1})


@pytest.mark.parametrize(
    ("patterns", "words", "chosen"),
    [
        (["x y", "y z w"], "x y z w", ["p1"]),
        (["x y", "x", "y"], "x y", ["p0"]),
        (["x y", "y z"], "x y z", ["p0"]),
        (["x", "x"], "x", ["p1"]),
        (["<x> y", "x"], "x y", ["p1", "p0"]),
        (["x ... z", "y"], "x y z", ["p0"]),
        (["northern", "$value"], "northern", ["p0"]),
    ],
)
def test_the_choice(patterns, words, chosen):
    rules = (f'phrase p{n}: for "{p}" then means nothing\n' for n, p in enumerate(patterns))
    assert [s.phrase for s in event_of(tracker_of("".join(rules)), words).stretches] == chosen


def test_an_open_value_runs_to_the_clause_end_unless_the_rest_is_explained():
    noted = 'phrase noted: for "note $value:open" then means inform($slot = $value)'
    tracker = tracker_of(STATED + noted)
    assert odds(tracker, "note My Thai visa, ok") == {'inform(note = "My Thai visa")': 1}
    assert odds(tracker, "note quiet in the north") == {
        "inform(area = north), inform(note = quiet)": 1
    }


def test_slots_are_rivals_unless_the_phrase_gathers_them(stated):
    assert odds(stated, "york") == {"inform(from = york)": 0.5, "inform(to = york)": 0.5}
    gathering = tracker_of(STATED + "on several slots: either($slot = $value)")
    assert odds(gathering, "york") == {"either(from = york, to = york)": 1}


def test_stretches_are_independent_and_the_unlikeliest_are_dropped():
    tracker = tracker_of(STATED + "with chance 0.5")
    assert list(odds(tracker, "thai, north").values()) == [0.25] * 4
    assert len(odds(tracker, "thai, north, usa, iran, philips, seafood")) == limits.READINGS


def test_guesses_add_up_and_may_share_the_remainder(stated):
    words = [Utterance("thai", 0.2), Utterance("a thai", 0.1), Utterance("uh", 0.1)]
    assert odds(stated, words) == {"inform(food = thai)": 0.3, "nothing": 0.7}
    sharing = tracker_of(STATED, head=HEAD.replace("language = en", "unlisted = 1"))
    assert odds(sharing, words)["inform(food = thai)"] == 0.6
    assert odds(sharing, words[:1])["inform(food = thai)"] == 0.2


def test_rescaling_keeps_a_phrases_doubt():
    tracker = tracker_of(f"rescale scores\n{STATED} with chance 0.6")
    assert odds(tracker, "thai")["nothing"] == 0.4


def test_only_a_turn_without_acts_is_read(stated):
    turns = [f'words: "thai" user: {acts}' for acts in ("hello() at 0.1", "hello() at 0")]
    kept, read = stated.prepare(map(rulekit.parse_turn, turns))
    assert {spell_acts(one.acts) for one in kept.user} == {"hello()", "nothing"}
    assert [spell_acts(one.acts) for one in read.user] == ["inform(food = thai)"]


def test_conditions_see_the_rewritten_system_turn():
    tracker = tracker_of("""
        rewrite asks: for system ask($slot) then replace with request($slot)
        phrase any: for "any" when system says request($slot) then means inform($slot = dontcare)
    """)
    asked = [rulekit.Act("ask", {"food": None})]
    assert odds(tracker, "any", asked) == {"inform(food = dontcare)": 1}
    assert odds(tracker, "any") == {"nothing": 1}


def test_the_trace_has_the_stretches_and_what_is_left(stated):
    event = event_of(stated, "A spicy dish, Thai, in the city")
    (stretch,) = event.stretches
    assert (stretch.phrase, event.text[stretch.start : stretch.end]) == ("stated", "Thai")
    assert [event.text[start:end] for start, end in event.unexplained] == ["spicy dish", "city"]


def test_extending_replacing_and_switching():
    rules = 'wording yes: "yes" phrase agreed: for "{yes}" then means affirm() extend yes: "aye"\n'
    tracker = tracker_of(rules)
    assert odds(tracker, "aye") == {"affirm()": 1}
    assert odds(tracker_of(rules + 'replace wording yes: "si"'), "aye") == {"nothing": 1}
    for name in "yes", "agreed", "plain":
        variant = tracker.variant(tracker.settings.then(disable=[name]))
        assert odds(variant, "aye") == {"nothing": 1}
        assert variant.reads_words == (name != "plain")
    assert odds(pickle.loads(pickle.dumps(tracker)), "aye") == {"affirm()": 1}


def test_a_users_own_names_do_not_reach_the_bundled_phrases():
    head = 'language 1 tracker mine use "languages/english"\n'
    own = """parameter misspelt-score = 0 wording refusal: "x" wording small-word: "thai"
        wording origin-name: "to" rewrite agreed: for user yes() then drop it"""
    tracker, bundled = tracker_of(own, head=head), tracker_of("", head=head)
    for words in "not thai", "seefood", "from york", "yes":
        assert odds(tracker, words) == odds(bundled, words) != {"nothing": 1}


def test_a_bad_phrase_of_a_slot_is_reported_with_its_place(cli, tmp_path):
    (ontology := tmp_path / "o.yaml").write_text('slots:\n  a: {values: [x], phrases: ["from"]}\n')
    with pytest.raises(RulekitError, match=r"o\.yaml:2:\d+: error: .*must have \$value"):
        rulekit.load("assistant-en", ontology)
    assert "[bad-pattern]" in cli("check", "assistant-en", "--ontology", ontology).stderr


def test_an_unknown_language_is_refused_at_the_load():
    with pytest.raises(RulekitError, match=r"sample\.rules:3:1: .*no language 'xx'"):
        tracker_of("", head=HEAD.replace("= en,", "= xx,"))


def test_wordings_that_double_take_few_steps(monkeypatch):
    monkeypatch.setattr(limits, "PHRASE_STEPS", 50_000)
    doubling = "".join(f'wording w{n}: "{{w{n + 1}}} {{w{n + 1}}}"\n' for n in range(20))
    tracker = tracker_of(doubling + 'wording w20: "[x]" phrase p: for "{w0} y" then means affirm()')
    assert odds(tracker, "x " * 15 + "y") == {"affirm()": 1}


def test_a_pattern_that_matches_in_too_many_ways_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "PHRASE_STEPS", 20_000)
    pattern = " ... ".join(f"$value{n}" for n in range(9))
    tracker = tracker_of(f'phrase p: for "{pattern}" then means affirm()')
    with pytest.raises(RulekitError, match="takes over 20,000 steps"):
        odds(tracker, "york leeds " * 40)


def test_the_longest_text_is_read():
    tracker = rulekit.load("assistant-en", "restaurants")
    words = ("no, not thai or greek, I mean cheap food in the north if not " * 200)[:9999]
    assert tracker.step(tracker.start(), Turn(words=words)).best()["area"] == "north"


def test_any_text_gives_a_distribution(stated):
    dice = random.Random(0)
    pieces = [*string.punctuation, *"\n\u0301\u200d😀東", "thai", "north", "terminal", "2", "york"]
    for _ in range(300):
        words = "".join(dice.choice(pieces) + dice.choice(("", " ")) for _ in range(8))
        (turn,) = stated.prepare([Turn(words=words)])
        assert sum(one.score for one in turn.user) == pytest.approx(1)


TYPED_LETTERS = """language 1
tracker sample
reader plain = phrases(language = de, endings = ends, letters = umlaut, compounds = joint)
wording ends: "[e|en|es]"
wording umlaut: "ä|ae", "ü|ue"
wording joint: "[s]"
phrase elided: for "l' $value" then means deny($slot = $value)
phrase unwanted: for "überhaupt nicht" then means negate()
"""
WORDS = Ontology(
    [
        Slot("word", ["grün", "Kaese", "Fusion", "isola", "libanesisch"]),
        Slot("küche", ["roh"]),
    ]
)


@pytest.mark.parametrize(
    ("words", "acts", "score"),
    [
        ("ueberhaupt nicht", "negate()", 1),
        ("gruen", 'inform(word = "grün")', 1),
        ("gruenes", 'inform(word = "grün")', 0.9),
        ("Käse", "inform(word = Kaese)", 1),
        ("l'isola", "deny(word = isola)", 1),
        ("l' isola", "deny(word = isola)", 1),
        ("Fusionsküche", "inform(word = Fusion)", 0.7),
        ("libanseischen", "inform(word = libanesisch)", 0.7),
        ("Fusionsreaktor", None, 1),
    ],
)
def test_letters_elisions_compounds_and_misspelt_stems(words, acts, score):
    found = odds(tracker_of(STATED, WORDS, TYPED_LETTERS), words)
    expected = rulekit.parse_turn(f"system: {acts or 'nothing'} user: nothing").system
    assert found[spell_acts(expected)] == score
