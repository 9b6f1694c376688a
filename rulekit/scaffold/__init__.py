"""Writes the project that `rulekit init` starts."""
