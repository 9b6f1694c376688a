"""The `rulekit` command."""
