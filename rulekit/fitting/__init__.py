"""Fits a rule file's parameters to labelled dialogs."""
