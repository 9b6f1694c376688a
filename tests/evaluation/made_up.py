"""Writes small made-up corpora in the layouts that rulekit scores."""

import json
import random

from rulekit.formats.corpora.dialog_lines import write_dialogs
from rulekit.formats.corpora.opening import open_corpus

VALUES = {"food": ["thai", "greek", "indian"], "area": ["north", "south"], "name": ["the mill"]}
REQUESTABLE = ["phone", "addr"]

WEIGHTS = """language 1
tracker weights "Leaves some mass to the values never heard"
track goal separately over informable
  rule inform:
    when user says inform($slot = $value)
    then support $slot = $value
  update by weights: old + 3 * support + 0.02 unknown: 0.5 * old-unknown
end
track method as one of byconstraints, byname, byalternatives, finished
  rule by-constraints:
    when user says inform($slot = _)
    then support method = byconstraints
  update by weights: old + 3 * support + 0.02 unknown: 0.5 * old-unknown
end
track requested as any of requestable
  rule request:
    when user says request($slot)
    then support requested = $slot
end
"""


def write(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = contents if isinstance(contents, str) else json.dumps(contents)
    path.write_text(text, encoding="utf-8")
    return path


def act(name, **arguments):
    return {"act": name, "slots": [list(pair) for pair in arguments.items()]}


def dstc2(folder, dialogs, name="mine"):
    """A list of dialogs, whose turns are (system acts, [(user acts, score)], label)."""
    for id, turns in dialogs.items():
        log = [
            {
                "output": {"dialog-acts": system},
                "input": {"live": {"slu-hyps": [{"slu-hyp": a, "score": p} for a, p in user]}},
            }
            for system, user, _ in turns
        ]
        blank = {"goal-labels": {}, "method-label": "none", "requested-slots": []}
        labels = [{**blank, "semantics": {"json": []}, **label} for _, _, label in turns]
        write(folder / "data" / id / "log.json", {"session-id": id, "turns": log})
        write(folder / "data" / id / "label.json", {"session-id": id, "turns": labels})
    config = folder / "scripts" / "config"
    write(config / "ontology_dstc2.json", {"informable": VALUES, "requestable": REQUESTABLE})
    return write(config / f"{name}.flist", "\n".join(dialogs))


def noisy_dialog(chance):
    """A caller who informs, answers confirmations, denies and requests, and is often misheard."""
    goal, turns = {}, []
    for _ in range(chance.randint(2, 6)):
        slot = chance.choice(["food", "area"])
        value, other = chance.sample(VALUES[slot], 2)
        system, requested = [act("request", slot=slot)], []
        match chance.choice(["inform", "inform", "inform", "confirm", "deny", "request"]):
            case "inform":
                meant, misheard = act("inform", **{slot: value}), act("inform", **{slot: other})
                goal[slot] = value
            case "confirm":
                system = [act(chance.choice(["expl-conf", "impl-conf"]), **{slot: value})]
                meant, misheard = act("affirm"), act("negate")
                if goal.get(slot) != value:
                    meant, misheard = misheard, meant
            case "deny":
                wrong = other if goal.get(slot) == value else value
                meant, misheard = act("deny", **{slot: wrong}), act("reqalts")
            case _:
                system, requested = [act("inform", addr="1 high street")], ["phone"]
                meant, misheard = act("request", slot="phone"), act("request", slot="addr")
        p = chance.choice([0.3, 0.5, 0.6, 0.8, 0.95])
        label = {
            "goal-labels": dict(goal),
            "method-label": "byconstraints" if goal else "none",
            "requested-slots": requested,
            "semantics": {"json": [meant]},
        }
        turns.append((system, [([meant], p), ([misheard], round(1 - p, 2))], label))
    return turns


def noisy(folder, count):
    chance = random.Random(1)
    return dstc2(folder, {f"call-{n}": noisy_dialog(chance) for n in range(count)}, "noisy")


def own_copy(flist, path, change=lambda dialog: dialog):
    """The same dialogs, as JSON Lines."""
    ontology = str(flist.with_name("ontology_dstc2.json"))
    write_dialogs(path, map(change, open_corpus(flist).dialogs()), ontology)
    return path
