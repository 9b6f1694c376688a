"""Finds the rule files, grammars and demo dialog that ship with rulekit."""

from pathlib import Path
from typing import Literal


def bundled_folder(name: Literal["rules", "grammars", "examples"]) -> Path:
    """The folder inside the installed package or, in a checkout, beside it."""
    package = Path(__file__).resolve().parent
    return package / name if (package / name).is_dir() else package.parent / name
