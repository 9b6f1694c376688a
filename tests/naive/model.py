"""Rules, fusion, update and pruning.

A belief is a dict of independent parts. A tuple of slots has a dict from goals to probabilities,
and the name of a set has one from members to probabilities.
"""

from collections import Counter, defaultdict
from functools import partial
from itertools import combinations, product
from math import prod
from typing import NamedTuple

import attrs

from rulekit.language import syntax
from rulekit.language.findings import Findings
from rulekit.language.layout import layout_of
from rulekit.language.linker import Linker
from rulekit.tracker.sources import find_source
from tests.naive import expressions
from tests.naive.conditions import Scene, meaning_in, solve, text_of
from tests.naive.hearing import hear
from tests.naive.worlds import World, worlds

NEVER_HEARD = "a value that no turn names"


class Outcome(NamedTuple):
    supported: str | None
    opposed: set


class Piece(NamedTuple):
    rule: str
    effect: str
    slot: str
    value: str | None


class Path(NamedTuple):
    """One way to a new goal, with the evidence that the afterwards rules gave on the way."""

    hypothesis: int
    goal: tuple
    probability: float
    later: dict


class Model:
    def __init__(self, program, ontology):
        self.run_order = program.run_order
        # The model reads the syntax as it was linked, so that it checks the resolver too.
        program = Linker(program.sources[0], find_source, Findings()).link(ontology.widths)
        self.program, self.ontology = program, ontology
        self.disabled = program.disabled
        self.parameters = {name: p.value.value for name, p in program.parameters.items()}
        self.layouts = {name: layout_of(track, ontology) for name, track in program.tracks.items()}

    def slot_name(self, text):
        return self.ontology.slot_name(text) or text

    def speller(self, slot, track=None):
        known = (self.layouts[track] if track else self.ontology).slots.get(slot)
        return lambda text: (known and known.resolve(text)) or text

    def start(self):
        return {
            name: {group: {(None,) * len(group): 1.0} for group in groups(layout)}
            | {slot.name: {} for slot in layout.slots.values() if slot.many}
            for name, layout in self.layouts.items()
        }

    def step(self, beliefs, system, turn):
        """The beliefs after the turn, and the system's acts as they were rewritten."""
        system, scenes = hear(self, turn, system)
        after = {}
        for name in self.run_order:
            after[name] = Update(self, name, {"had": beliefs, "has": after}, turn).run(scenes)
        return after, system


def groups(layout):
    """The slots of each distribution. A joint track has one, however it is pruned."""
    single = tuple(name for name, slot in layout.slots.items() if not slot.many)
    return [single] if layout.kind == "jointly" else [(name,) for name in single]


def summed(goals, columns):
    sums = Counter()
    for goal, p in goals.items():
        sums[tuple(goal[at] for at in columns)] += p
    return sums


def factors(goals, columns):
    """The finest split of the columns into independent groups, by trying every subset."""
    for size in range(1, len(columns)):
        for some in combinations(columns, size):
            rest = tuple(at for at in columns if at not in some)
            both = summed(goals, some + rest)
            pairs = product(summed(goals, some).items(), summed(goals, rest).items())
            if all(abs(both[a + b] - p * q) <= 1e-12 for (a, p), (b, q) in pairs):
                return [some, *factors(goals, rest)]
    return [columns]


def scaled(goals, threshold):
    # No ontology that is small enough for this model has the 1,000 goals that would stay.
    kept = reaching(goals, threshold) or reaching(goals, 0)
    return {goal: p / sum(kept.values()) for goal, p in kept.items()}


def reaching(entries, threshold):
    return {entry: p for entry, p in entries.items() if p and p >= threshold - 1e-12}


def too_spread(goals, threshold):
    return sum(reaching(goals, threshold).values()) < 0.9 - 1e-12


def ruled_out(paths):
    hypotheses = defaultdict(list)
    for path in paths:
        hypotheses[path.hypothesis].append(path)
    within = (rescaled(own, "rule out within the hypothesis") for own in hypotheses.values())
    return rescaled([path for own in within for path in own], "rule out")


def rescaled(paths, effect):
    """The paths of one scope, weighed by the rules of one effect, with the same total."""

    def weights(rules):
        return [
            path.probability * prod(1 - path.later.get(rule, 0) for rule in rules) for path in paths
        ]

    rules = {piece for path in paths for piece in path.later if piece.effect == effect}
    new = weights([rule for rule in rules if any(weights([rule]))])
    if not any(new):
        return paths
    scale = sum(weights([])) / sum(new)
    return [path._replace(probability=p * scale) for path, p in zip(paths, new, strict=True)]


def marginal(belief, slot):
    if slot in belief:
        return belief[slot]
    (group,) = (group for group in belief if isinstance(group, tuple) and slot in group)
    total = Counter()
    for goal, p in belief[group].items():
        total[goal[group.index(slot)]] += p
    return total


def outcomes(track, pieces, values):
    """The equally likely outcomes of some evidence. `values` are those that matter to `forget`."""
    supported = {piece.value for piece in pieces if piece.effect == "support"}
    opposed = {piece.value for piece in pieces if piece.effect == "oppose"}
    if any(piece.effect == "forget" for piece in pieces):
        opposed |= set(values) - supported
    if track.contradiction == "support wins":
        opposed -= supported
    if track.contradiction == "opposition wins":
        supported -= opposed
    if track.rivals == "ignore" and len(supported) > 1:
        supported = set()
    if not supported:
        return [Outcome(None, opposed)]
    both = supported & opposed
    each = [Outcome(value, opposed - both) for value in sorted(supported)]
    return [*each, Outcome(None, both)] if both else each


def tossed(world, evidence, slot, member=None):
    """The pieces of evidence on a slot, or on one member of it, whose coins are up."""
    return [
        piece
        for piece, chance in evidence.items()
        if piece.slot == slot and (member is None or piece.value in (member, None))
        if world.flip(piece, chance)
    ]


class Update:
    """One track in one turn."""

    def __init__(self, model, name, beliefs, turn):
        self.model, self.beliefs, self.turn = model, beliefs, turn
        self.track, self.layout = model.program.tracks[name], model.layouts[name]
        self.old = beliefs["had"][name]
        self.rules = [rule for rule in self.track.rules if rule.name not in model.disabled]

    def run(self, scenes):
        undecided = World()
        cases = [
            (p * q, world, scene, evidence)
            for p, scene in scenes
            for q, world, evidence in worlds(self.evidence, undecided, scene)
        ]
        by = self.by_cases if isinstance(self.track.update, syntax.Cases) else self.by_formula
        return {part: self.pruned(part, by(part, cases)) for part in self.old}

    # Reading tracks and scorers

    def held(self, world, slot):
        """A slot's own old value, which is part of the very goal being updated."""
        (group,) = (group for group in groups(self.layout) if slot in group)
        return world.choose(group, self.old[group].items())[group.index(slot)]

    def picks(self, scorer, slot):
        spell = self.model.speller(slot)
        given = self.turn.suggestions[scorer]
        return {spell(s.value): s for s in given if self.model.slot_name(s.slot) == slot}

    def read_scorer(self, world, scorer, slot):
        picks = self.picks(scorer, slot)
        own = [layout for layout in self.model.layouts.values() if layout.kind == "as any of"]
        if any(
            slot in x.slots and x.slots[slot].many for x in (self.model.ontology, self.layout, *own)
        ):
            chosen = [v for v, s in picks.items() if world.flip((scorer, slot, v), s.probability)]
        else:
            options = [((value,), s.probability) for value, s in picks.items()]
            chosen = world.choose((scorer, slot), [*options, ((), 1 - sum(p for _, p in options))])
        return {value: picks[value].reports for value in chosen}

    def read_track(self, world, goal, name, tense, slot):
        if name == self.track.name and slot in self.layout.positions:
            values = [goal[slot] if tense == "has" else self.held(world, slot)]
        elif slot in self.model.layouts[name].positions:
            values = [world.choose((name, slot), marginal(self.beliefs[tense][name], slot).items())]
        else:
            members = self.beliefs[tense][name][slot]
            values = [m for m, p in members.items() if world.flip((name, slot, m), p)]
        return {value: {} for value in values if value is not None}

    def source(self, world, goal, condition):
        if isinstance(condition, syntax.Suggests):
            slots = {self.model.slot_name(s.slot) for s in self.turn.suggestions[condition.scorer]}
            return {
                slot: partial(self.read_scorer, world, condition.scorer, slot) for slot in slots
            }
        name, tense = condition.track, condition.tense
        slots = (
            goal if (name, tense) == (self.track.name, "has") else self.model.layouts[name].slots
        )
        return {slot: partial(self.read_track, world, goal, name, tense, slot) for slot in slots}

    def evidence(self, world, scene, goal=None):
        """Each piece with its chance. Given the updated goal, those of the afterwards rules."""
        scene = attrs.evolve(scene, source=partial(self.source, world, goal))
        found = {}
        for rule in self.rules:
            if rule.afterwards != (goal is not None):
                continue
            then = rule.conclusion
            for env in (e for clause in rule.clauses for e in solve(clause.conditions, scene, {})):
                if then.effect.startswith("rule out"):
                    piece = Piece(rule.name, then.effect, None, None)
                    chance = expressions.chance(then.chance, meaning_in(scene, env))
                    found[piece] = max(chance, found.get(piece, 0))
                    continue
                names = [text_of(then.slot, env)] if then.slot else self.layout.slots
                for slot in filter(
                    None, (self.layout.find(self.model.slot_name(n)) for n in names)
                ):
                    value = then.value and slot.resolve(text_of(then.value, env))
                    if then.value and not value:
                        continue
                    piece = Piece(rule.name, then.effect, slot.name, value)
                    chance = expressions.chance(then.chance, meaning_in(scene, env))
                    found[piece] = max(chance, found.get(piece, 0))
        return {piece: chance for piece, chance in found.items() if chance or not piece.slot}

    # By cases

    def moved(self, world, evidence, slot, current, member=None, afterwards=False):
        pieces = tossed(world, evidence, slot, member)
        if afterwards and not pieces:
            return current
        key = (slot, member, afterwards)
        options = outcomes(self.track, pieces, [current])
        outcome = options[world.choose(key, [(at, 1 / len(options)) for at in range(len(options))])]
        if member and not current and not outcome.supported:
            return None
        scene = Scene(model=self.model, current=current, outcome=outcome)
        for number, case in enumerate(self.track.update.cases):
            env = next(solve(case.tests, scene, {(None, "slot"): slot}), None)
            if env and world.flip(
                (*key, number), expressions.chance(case.chance, meaning_in(scene, env))
            ):
                if case.action == "become":
                    return (
                        member
                        or self.layout.slots[slot].resolve(text_of(case.value, env))
                        or current
                    )
                return current if case.action == "keep" else None
        raise AssertionError("an update ends in `otherwise`")

    def first_pass(self, world, evidence, group):
        return {slot: self.moved(world, evidence, slot, self.held(world, slot)) for slot in group}

    def second_evidence(self, world, scene, evidence):
        if not any(rule.afterwards for rule in self.rules):
            return {}
        return self.evidence(world, scene, self.first_pass(world, evidence, groups(self.layout)[0]))

    def new_goal(self, world, group, evidence, later):
        goal = self.first_pass(world, evidence, group)
        return tuple(self.moved(world, later, s, goal[s], afterwards=True) for s in group)

    def new_member(self, world, slot, member, evidence, later):
        had = world.flip((self.track.name, slot, member), self.old[slot].get(member, 0))
        current = self.moved(world, evidence, slot, member if had else None, member)
        return self.moved(world, later, slot, current, member, afterwards=True)

    def by_cases(self, part, cases):
        new, paths = Counter(), []
        for p, first, scene, evidence in cases:
            for q, world, later in worlds(self.second_evidence, first, scene, evidence):
                if isinstance(part, tuple):
                    for r, _, goal in worlds(self.new_goal, world, part, evidence, later):
                        paths.append(Path(id(scene), goal, p * q * r, later))
                    continue
                named = {piece.value for piece in (*evidence, *later) if piece.slot == part}
                for member in (named - {None}).union(self.old[part]):
                    ways = worlds(self.new_member, world, part, member, evidence, later)
                    new[member] += p * q * sum(r for r, _, held in ways if held)
        for path in ruled_out(paths):
            new[path.goal] += path.probability
        return new

    def conflicts(self, scenes, goal):
        """The rules whose conditions this goal meets as likely as not."""
        self.held = lambda world, slot: world.choose(slot, marginal(self.old, slot).items())
        odds = Counter()
        for p, scene in scenes:
            for q, _, later in worlds(self.evidence, World(), scene, goal):
                odds.update({piece.rule: p * q for piece in later if not piece.slot})
        return {rule for rule, p in odds.items() if p >= 0.5 - 1e-12}

    # By formula and by weights

    def by_formula(self, part, cases):
        formula = self.track.update
        slot = self.layout.slots[part if isinstance(part, str) else part[0]]
        old = Counter({v: p for v, p in marginal(self.old, slot.name).items() if v is not None})
        names = {n.text.removesuffix(".none") for n in formula.walk() if isinstance(n, syntax.Name)}
        scored = {
            scorer: Counter({v: s.probability for v, s in self.picks(scorer, slot.name).items()})
            for scorer in names & set(self.model.program.scorers)
        }
        values = {piece.value for *_, found in cases for piece in found if piece.slot == slot.name}
        values |= {v for given in (old, *scored.values()) for v in +given if slot.resolve(v)}
        if formula.unknown and not slot.many:
            values |= set(slot.listed())
        values.discard(None)

        sums = defaultdict(Counter)
        for p, world, _, evidence in cases:
            for value in (*values, NEVER_HEARD):
                member = value if slot.many else None
                for q, _, pieces in worlds(tossed, world, evidence, slot.name, member):
                    options = outcomes(self.track, pieces, [value])
                    for outcome in options:
                        sums["support"][value] += (
                            p * q * (outcome.supported == value) / len(options)
                        )
                        sums["opposition"][value] += (
                            p * q * (value in outcome.opposed) / len(options)
                        )
                    for rule in {piece.rule for piece in pieces if piece.value in (value, None)}:
                        sums[syntax.EvidenceOf(rule)][value] += p * q

        def result(expression, value):
            terms = {"opposition": sums["opposition"][value], **self.model.parameters}
            for name, given in [("old", old), ("support", sums["support"])]:
                terms[name] = given[value]
                terms[f"rival-{name}"] = sum(p for v, p in given.items() if v != value)
                terms[f"best-{name}"] = max(given.values(), default=0)
            terms["old-unknown"] = 1 - old[value] if slot.many else self.old[part].get((None,), 0)
            for scorer, given in scored.items():
                terms[scorer] = given[value]
                terms[f"{scorer}.none"] = max(0, 1 - (given[value] if slot.many else given.total()))
            wheres = {where.name: where.expression for where in formula.wheres}

            def meaning(node):
                if isinstance(node, syntax.Variable):
                    return slot.name
                if isinstance(node, syntax.EvidenceOf):
                    return float(sums[node][value])
                if node.text in wheres:
                    return expressions.number(wheres[node.text], meaning)
                return terms.get(node.text)

            return max(0.0, expressions.finite(expression, meaning))

        new = {value: result(formula.value, value) for value in values}
        if slot.many and formula.unknown:
            absent = {value: result(formula.unknown, value) for value in values}
            return {v: w and w / (w + absent[v]) for v, w in new.items()}
        if slot.many:
            return {value: min(1.0, p) for value, p in new.items()}
        total = sum(new.values())
        new[None] = result(formula.unknown, NEVER_HEARD) if formula.unknown else max(0, 1 - total)
        total += new[None]
        return {(value,): w / total for value, w in new.items()} if total else {(None,): 1.0}

    def pruned(self, part, new):
        threshold = 0
        if self.track.prune:
            threshold = expressions.finite(
                self.track.prune, meaning_in(Scene(model=self.model), {})
            )
        if isinstance(part, str):
            return reaching(new, threshold)
        if not self.layout.factored:
            return scaled(new, threshold)
        split = []
        for some in factors(new, tuple(range(len(part)))):
            split += [(at,) for at in some] if too_spread(summed(new, some), threshold) else [some]
        order = [at for some in split for at in some]
        goals = {}
        for picks in product(*(scaled(summed(new, some), threshold).items() for some in split)):
            values = dict(zip(order, (v for own, _ in picks for v in own), strict=True))
            goals[tuple(values[at] for at in range(len(part)))] = prod(p for _, p in picks)
        return goals
