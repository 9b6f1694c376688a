"""Shows a state in the terminal."""

from collections.abc import Mapping

from rich.table import Table
from rich.text import Text

from rulekit.formats.plain.text import escape_controls
from rulekit.model.options import cells_of, readable
from rulekit.model.state import State

_BAR = 20
_SMALLEST = 0.005
"""What would print as 0.00 is left out."""


def belief_table(
    state: State, before: State | None = None, values: int = 4, least: float = 0.0
) -> Table:
    """Each slot's likeliest values as bars, with how far each moved since `before`.

    Values that are less likely than `least`, and were so before, are left out.
    """
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim")
    for justify in ("left", "left", "right", "left", "right"):
        table.add_column(justify=justify, overflow="fold")
    for track, belief in state.beliefs.items():
        now = belief.marginals()
        then = before.marginals(track) if before and track in before.beliefs else now
        title = track
        for slot in belief.layout.slots:
            name = "" if slot == track else escape_controls(slot)
            for value, p, change in _rows(now.get(slot, {}), then.get(slot, {}), values):
                if max(p, p - change) < least:
                    continue
                if change < _SMALLEST and cells_of(value):
                    continue  # A list of options is shown once, in the turn that gave it.
                bar = Text("#" * round(p * _BAR), "cyan")
                moved = Text(f"{change:+.2f}", "green" if change > 0 else "red")
                shown = escape_controls(readable(value, "\n"))
                cells = Text(title), Text(name, "bold"), Text(shown), f"{p:.2f}", bar
                table.add_row(*cells, moved if abs(change) >= _SMALLEST else "")
                title = name = ""
    if not table.row_count:
        table.add_row("nothing is known")
    return table


def _rows(
    now: Mapping[str, float], then: Mapping[str, float], most: int
) -> list[tuple[str, float, float]]:
    """The likeliest values, and those that were likeliest until now. A set shows all it holds."""
    shown = [
        value
        for side in (now, then)
        for rank, (value, p) in enumerate(side.items())
        if p >= (_SMALLEST if rank < most else 0.5)
    ]
    return [(v, now.get(v, 0.0), now.get(v, 0.0) - then.get(v, 0.0)) for v in dict.fromkeys(shown)]
