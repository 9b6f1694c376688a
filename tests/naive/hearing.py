"""Names, scores and rewrites: what rules get to see of a turn."""

from collections import defaultdict

import attrs

from rulekit.model.act import Act
from tests.naive.conditions import Scene, matches, solve, text_of


def named(model, name, arguments):
    slots = [(model.slot_name(slot), value) for slot, value in arguments]
    values = [(slot, value and model.speller(slot)(value)) for slot, value in slots]
    return Act(model.ontology.act_name(name), values)


def scaled(scored, rescale):
    """The entries with their shares, and the remainder."""
    total = sum(score for _, score in scored)
    scale = total if total > 1 or (rescale and total) else 1
    remainder = 1 - total / scale
    return [(entry, s / scale) for entry, s in scored if s], remainder if remainder > 1e-12 else 0


def merged(hypotheses, remainder):
    """Each distinct set of acts with its score and rank."""
    own = defaultdict(float)
    for acts, score in hypotheses:
        own[acts] += score
    if remainder:
        own[frozenset()] += 0
    return [
        (acts, score + (0 if acts else remainder), 1 + sum(s > score + 1e-12 for s in own.values()))
        for acts, score in own.items()
    ]


def rewritten(model, speaker, scene, previous):
    for rewrite in model.program.rewrites:
        if rewrite.speaker != speaker or rewrite.name in model.disabled:
            continue
        after = set()
        for act in getattr(scene, speaker):
            touched, left = False, set(act.arguments)
            for env, used in matches(rewrite.act, act, model, {}):
                ways = [way for c in rewrite.clauses for way in solve(c.conditions, scene, env)]
                action = rewrite.then if ways or not rewrite.clauses else rewrite.otherwise
                if action is None:
                    continue
                if action.kind == "reuse":
                    return previous
                touched, left = True, left - set(used)
                for way in ways or [env]:
                    for new in action.acts:
                        pairs = [
                            (text_of(a.slot, way), text_of(a.value, way)) for a in new.arguments
                        ]
                        after.add(named(model, new.name, pairs))
            if left or not touched:
                after.add(Act(act.name, left))
        scene = attrs.evolve(scene, **{speaker: frozenset(after)})
    return getattr(scene, speaker)


def hear(model, turn, previous):
    """The system's acts, and a scene with its probability for each choice of words and acts."""

    def spelled(acts):
        return frozenset(named(model, act.name, act.arguments) for act in acts)

    def each(scene, hypotheses):
        for acts, score, rank in merged(hypotheses, remainder):
            yield attrs.evolve(scene, user=acts, score=score, rank=rank)

    rescale = model.program.rescale
    scene = Scene(model=model, context=turn.context, facts=turn.facts, system=spelled(turn.system))
    scene = attrs.evolve(scene, system=rewritten(model, "system", scene, previous))
    hypotheses, remainder = scaled([(spelled(h.acts), h.score) for h in turn.user], rescale)
    wordings, silence = scaled([(u.text, u.score) for u in turn.words], rescale)
    scenes = []
    for words, p in [*wordings, ("", silence)] if silence else wordings:
        worded = attrs.evolve(scene, words=words)
        after = [
            (
                rewritten(model, "user", before, previous),
                before.score - (0 if before.user else remainder),
            )
            for before in each(worded, hypotheses)
        ]
        scenes += [(p * heard.score, heard) for heard in each(worded, after)]
    return scene.system, scenes
