"""Small trackers and dialogs, written in place."""

from rulekit.language.notation import parse_turn
from rulekit.language.program import Source
from rulekit.tracker.settings import Settings
from rulekit.tracker.tracker import build

INFORM = "rule inform: when user says inform($slot = $value) then support $slot = $value"


def tracker(*lines, **settings):
    """Line 3 of `my.rules` is the first of these."""
    text = "\n".join(["language 1", 'tracker mine "Mine"', *lines])
    return build(Source(name="my.rules", text=text), "restaurants", Settings(**settings))


def yarbus(**settings):
    return build("yarbus", "restaurants", Settings(**settings))


def turns(*texts):
    return [parse_turn(text) for text in texts]
