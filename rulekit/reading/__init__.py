"""Reads the user's words: tokens, the values that they name, and the acts that they mean."""
