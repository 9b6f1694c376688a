"""The built-in kinds of scorer, and their training."""
