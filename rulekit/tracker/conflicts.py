"""Tells the `conflict` notices that name no clash of values from those that do."""

from rulekit.language.scopes import HIDDEN
from rulekit.model.state import Notice

_ABOUT_ANSWERS = ("rejected-summary", "whole-option")


def is_about_answer(notice: Notice) -> bool:
    """Whether a library rule ruled the goal out for what the user said of it, as in a no."""
    return (notice.rule or "").removeprefix(HIDDEN) in _ABOUT_ANSWERS
