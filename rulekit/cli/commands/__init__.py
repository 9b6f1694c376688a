"""A module for each command, with a function `command` or, for a group, a Typer `app`."""
