"""Trains a scorer of any kind on labelled dialogs, whole or in folds."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

import attrs

from rulekit.diagnostics import error
from rulekit.model.dialog import Dialog
from rulekit.scorers.folder import Member, Model
from rulekit.scorers.kinds import learner_of
from rulekit.scorers.learner import TrainingRun, parse_options
from rulekit.scorers.torch_runs import repeatable


def split(dialogs: Iterable[Dialog], folds: int, seed: int) -> list[frozenset[str]]:
    """The dialogs' ids in folds of about one size. No caller is in two folds, where that can be."""
    ids, by_caller = set(), defaultdict(set)
    for dialog in dialogs:
        ids.add(dialog.id)
        by_caller[dialog.about.get("caller", dialog.id)].add(dialog.id)
    if len(ids) < folds:
        raise error("too-little-data", f"{folds} folds need as many dialogs, not {len(ids)}")
    groups = list(by_caller.values()) if len(by_caller) >= folds else [{id_} for id_ in sorted(ids)]
    random.Random(seed).shuffle(groups)
    parts: list[set[str]] = [set() for _ in range(folds)]
    for group in sorted(groups, key=len, reverse=True):
        min(parts, key=len).update(group)
    return [frozenset(part) for part in parts]


def train(kind: str, run: TrainingRun, dialogs: Sequence[Dialog]) -> Model:
    """The model that the run trains, whose examples come from `dialogs`."""
    learner = learner_of(kind)
    options = parse_options(run.setup, learner.Options)
    ids = frozenset(example.dialog for example in run.train)
    used = [dialog for dialog in dialogs if dialog.id in ids]
    whole = [frozenset[str]()] * options.networks_without_folds()
    folds = split(used, options.folds, run.seed) if options.folds > 1 else whole
    members = []
    for number, held_out in enumerate(folds):
        title = f"network {number + 1} of {len(folds)}, " if len(folds) > 1 else ""
        part = attrs.evolve(
            run.part(number / len(folds), (number + 1) / len(folds), title),
            train=[example for example in run.train if example.dialog not in held_out],
            seed=run.seed * len(folds) + number,
        )
        with repeatable(part.seed, part.device):
            members.append(Member(learner.train(part, options), held_out))
    return Model(
        kind=kind,
        options=run.setup.options,
        seed=run.seed,
        dialogs=ids,
        simulated=any(dialog.simulated for dialog in used),
        members=tuple(members),
    )
