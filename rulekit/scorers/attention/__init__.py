"""Scorers that attend to the words: the default model, and that of Jang et al. (2016)."""
