"""Numbers of things, in words."""


def counted(count: int, one: str, several: str | None = None) -> str:
    """`1 part`, `2 parts`."""
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def counted_dialogs(count: int, simulated: bool) -> str:
    """Made-up dialogs are always called so, lest their figures pass for real ones."""
    return counted(count, "simulated dialog" if simulated else "dialog")
