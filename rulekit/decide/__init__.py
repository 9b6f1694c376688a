"""What a bot should do next about each slot: accept, confirm, choose or ask."""

from rulekit.decide.decisions import Decision, decide
from rulekit.decide.precision import fit_thresholds
from rulekit.decide.thresholds import Thresholds

__all__ = ["Decision", "Thresholds", "decide", "fit_thresholds"]
