"""Writes and reads what a tracker believed in each turn."""
