"""Reads dialogs: rulekit's own, and those of the public corpora."""
