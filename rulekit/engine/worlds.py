"""Splits guarded evidence by the ways in which its choices may fall."""

from collections.abc import Callable, Hashable, Iterable

from rulekit import limits
from rulekit.diagnostics import error
from rulekit.engine.budget import Budget
from rulekit.engine.guards import EVERY_VALUE, Choice, Picks, atoms, given
from rulekit.engine.rules import Piece
from rulekit.engine.sources import Sources

Pieces = tuple[Piece, ...]

OTHER = ""
"""Stands for all the values that no guard names. No slot has it."""


def choices_in(pieces: Iterable[Piece]) -> dict[Choice, None]:
    """The choices that the guards test, in order."""
    return {atom.choice: None for p in pieces if p.guard is not True for atom in atoms(p.guard)}


def shared_choices(pieces: Pieces, group: Callable[[Piece], Hashable]) -> list[Choice]:
    """The choices that link pieces of different groups. Given these, groups are independent."""
    groups: dict[Choice, set[Hashable]] = {}
    for piece in pieces:
        for atom in atoms(piece.guard):
            groups.setdefault(atom.choice, set()).add(group(piece))
    return [choice for choice, linked in groups.items() if len(linked) > 1]


def assume(pieces: Pieces, picks: Picks) -> Pieces:
    """The pieces that may still hold once these choices are made."""
    left = []
    for piece in pieces:
        if piece.guard is True or (guard := given(piece.guard, picks)) is piece.guard:
            left.append(piece)
        elif guard is not False:
            left.append(piece._replace(guard=guard))
    return tuple(left)


def split(
    pieces: Pieces, choices: Iterable[Choice], sources: Sources, budget: Budget | None = None
) -> dict[Pieces, float]:
    """What is left of the pieces in each world, with its probability. Equal worlds are merged."""
    worlds = {pieces: 1.0}
    for choice in choices:
        odds = sources[choice.source].odds(choice)
        before, worlds = worlds, {}
        for world, p in before.items():
            tests = [atom for piece in world for atom in atoms(piece.guard)]
            named = {atom.value for atom in tests if atom.choice == choice}
            ways: dict[str | None, float] = {}
            for value, q in odds.items():
                way = value if value in named or EVERY_VALUE in named else OTHER
                ways[way] = ways.get(way, 0.0) + q
            if budget:
                budget.spend_on_guards(len(ways) * len(world), len(ways) * len(tests))
            for way, q in ways.items():
                left = assume(world, {choice: way}) if named else world
                worlds[left] = worlds.get(left, 0.0) + p * q
            check_worlds(len(worlds), pieces)
    return worlds


def check_worlds(count: int, pieces: Pieces) -> None:
    """Refuse pieces whose choices have fallen in this many ways, if those are too many."""
    if count > limits.WORLDS:
        rules = ", ".join(dict.fromkeys(piece.rule for piece in pieces))
        raise error(
            "limit",
            f"rules link more than {limits.WORLDS:,} combinations of choices: {rules}",
            hint="read each track or scorer only at the slot that the rule concludes on",
        )


def best_pieces(pieces: Iterable[Piece]) -> dict[str, Piece]:
    """Each rule's piece of the highest chance, which is the only one that counts."""
    return {piece.rule: piece for piece in sorted(pieces, key=lambda piece: piece.chance)}


def best_chances(pieces: Pieces, sources: Sources) -> list[tuple[dict[str, Piece], float]]:
    """For pieces on one value: in each world, each rule's piece of the highest chance."""
    return [
        (best_pieces(world), p) for world, p in split(pieces, choices_in(pieces), sources).items()
    ]


def rule_odds(pieces: Pieces, sources: Sources) -> dict[tuple[str, str | None], float]:
    """For pieces on one slot: the probability that each rule gives evidence on each value."""
    groups: dict[tuple[str, str | None], Pieces] = {}
    for piece in pieces:
        groups[piece.rule, piece.value] = (*groups.get((piece.rule, piece.value), ()), piece)
    return {
        key: sum(p * best[key[0]].chance for best, p in best_chances(group, sources) if best)
        for key, group in groups.items()
    }
