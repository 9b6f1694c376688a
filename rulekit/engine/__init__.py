"""Compiles a program into a pure function from a state and a turn to a state."""
