"""Compares trackers on corpora: one runner and one result format for every comparison."""
