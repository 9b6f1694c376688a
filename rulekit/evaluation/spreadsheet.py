"""Keeps users' text from being run as a formula when a CSV file is opened."""


def as_text(cell: str) -> str:
    """The cell, behind the apostrophe that marks text if it starts as a formula does."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
