"""The parts of `rulekit chat`."""
