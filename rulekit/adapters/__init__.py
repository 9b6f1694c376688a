"""Turns from the output of Rasa and Amazon Lex, and a tracker for ConvLab."""

from rulekit.adapters.adapter import Adapter
from rulekit.adapters.convlab import ConvLabTracker

__all__ = ["Adapter", "ConvLabTracker"]
