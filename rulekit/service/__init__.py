"""`rulekit serve`: a tracker behind HTTP. Its routes are public, and its modules are not."""
