"""Runs trackers over corpora, and scores them as each corpus's field does."""

from rulekit.evaluation.feed import Feed
from rulekit.evaluation.protocols import protocol_of
from rulekit.evaluation.scored_items import ScoredItem
from rulekit.evaluation.scores import Scores, tally
from rulekit.evaluation.scoring import evaluate

__all__ = ["Feed", "ScoredItem", "Scores", "evaluate", "protocol_of", "tally"]
