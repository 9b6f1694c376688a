"""Why a tracker believes what it does, and why not something else.

`explain(tracker, turns)` accounts for every value after the last turn, and
`why_not(tracker, turns, slot, value)` names the nearest miss. Each result is frozen, prints as
text, and has `as_data()` for JSON.
"""

from rulekit.explain.accounts import Account, Explanation, explain
from rulekit.explain.parts import Part
from rulekit.explain.reasons import why_not
from rulekit.explain.why_not_result import Reason, WhyNot

__all__ = ["Account", "Explanation", "Part", "Reason", "WhyNot", "explain", "why_not"]
