"""Tests and verifies trackers. Its Hypothesis strategies serve properties written in Python."""

from rulekit.testing.strategies import dialogs, turns

__all__ = ["dialogs", "turns"]
