"""Runs a function once for every way in which its random choices can fall."""

from itertools import count

BUDGET = 3000
"""Runs for one track in one turn. Their number is exponential, and each may leave a result."""


class TooLarge(Exception):
    """Brute force would take too long."""


class Undecided(Exception):
    """A choice was read that this world has not made yet."""


class World:
    """Some choices, made. A choice is a key, and a list of options with their probabilities."""

    def __init__(self, made=None, runs=None):
        self.made, self.runs = made or {}, runs or count()

    def choose(self, key, options):
        if key in self.made:
            return self.made[key]
        options = [(option, p) for option, p in options if p > 0]
        if len(options) == 1:
            return options[0][0]
        raise Undecided(key, options)

    def flip(self, key, chance):
        return self.choose(key, [(True, chance), (False, 1 - chance)])


def worlds(function, world, *arguments):
    """Each probability, extension of `world`, and result of `function(world, *arguments)`."""
    pending = [(1.0, world)]
    while pending:
        p, world = pending.pop()
        if next(world.runs) > BUDGET:
            raise TooLarge
        try:
            result = function(world, *arguments)
        except Undecided as undecided:
            key, options = undecided.args
            pending += [(p * q, World({**world.made, key: o}, world.runs)) for o, q in options]
        else:
            yield p, world, result
