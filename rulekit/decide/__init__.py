"""What a bot should do next: its one next step, and a decision on each slot."""

from rulekit.decide.decisions import Decision, decide
from rulekit.decide.precision import fit_thresholds
from rulekit.decide.steps import NextStep, next_step
from rulekit.decide.thresholds import Thresholds

__all__ = ["Decision", "NextStep", "Thresholds", "decide", "fit_thresholds", "next_step"]
