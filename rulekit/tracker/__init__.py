"""Loads a tracker, with the files and scorers that it names."""
