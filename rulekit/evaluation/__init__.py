"""Runs trackers over corpora, and scores them as each corpus's field does."""

from rulekit.evaluation.feed import Feed
from rulekit.evaluation.protocols import protocol_of
from rulekit.evaluation.scores import Scores, tally
from rulekit.evaluation.scoring import evaluate
from rulekit.evaluation.verdict import Verdict

__all__ = ["Feed", "Scores", "Verdict", "evaluate", "protocol_of", "tally"]
