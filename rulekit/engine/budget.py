"""Bounds the time and memory that one track's update may take in one turn."""

_GOAL_OVERHEAD = 20
"""What it costs to build and keep a goal, beside its slots."""

_GUARD, _TEST = 200, 60
"""What it costs to settle the guard of one piece of evidence, and each test of a choice in it."""


class TooManyGoals(Exception):
    """There would be more goals than are allowed."""


class TooMuchWork(TooManyGoals):
    """The goals might be few enough, but finding them would take too long."""


class Budget:
    """Counts work in cells. One cell is one slot of one goal, copied."""

    __slots__ = ("_cells", "most")

    def __init__(self, most: float, cells: float) -> None:
        self.most, self._cells = most, cells
        """The number of goals that one distribution may hold."""

    def spend(self, cells: float) -> None:
        """Count some work, which is best not done yet.

        Raises:
            TooMuchWork: If the budget is used up.
        """
        self._cells -= cells
        if self._cells < 0:
            raise TooMuchWork

    def spend_on_goals(self, count: int, slots: int) -> None:
        """The same, for building this many goals of this many slots."""
        self.spend(count * (slots + _GOAL_OVERHEAD))

    def spend_on_guards(self, count: int, tests: int = 0) -> None:
        """The same, for settling this many guards, which hold this many tests in all."""
        self.spend(count * _GUARD + max(tests, count) * _TEST)
