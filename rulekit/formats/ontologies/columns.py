"""Reads what one cell leaves unclear from the other cells of its column."""

import re

_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_DECIMALS = re.compile(r"([.,])(\d\d?|\d{4,})$")
_YEAR_LAST = re.compile(r"(\d\d?)[-/](\d\d?)[-/](\d{4})")


def unclear_number(cells: list[str]) -> str | None:
    """A cell such as `1,200` or `1.200`, unless others show that decimals follow a point."""
    grouped = next(filter(_GROUPED.fullmatch, cells), None)
    if grouped and {match[1] for match in map(_DECIMALS.search, cells) if match} != {"."}:
        return grouped
    return None


def settled_dates(cells: list[str]) -> dict[str, str]:
    """Cells such as `3/4/2027` with the year first, if one such as `25/4/2027` shows the order."""
    dates = {cell: match for cell in cells if (match := _YEAR_LAST.fullmatch(cell))}
    match [part for part in (1, 2) if any(int(found[part]) > 12 for found in dates.values())]:
        case [day]:
            return {cell: f"{m[3]}-{m[3 - day]}-{m[day]}" for cell, m in dates.items()}
    return {}
