"""Warns of act names that a corpus never has."""

from collections.abc import Iterable

from rulekit.diagnostics import did_you_mean
from rulekit.language import resolved
from rulekit.language.findings import Findings
from rulekit.language.program import Program
from rulekit.language.resolved import reach
from rulekit.model.ontology import Ontology
from rulekit.model.turn import Turn


def check(
    program: Program, ontology: Ontology | None, turns: Iterable[Turn], findings: Findings
) -> None:
    """Warn once of each act that a rule waits for, and that no turn has and no rewrite makes."""
    name_of = (ontology or Ontology(())).act_name
    written: dict[str, set[str]] = {"system": set(), "user": set()}
    for turn in turns:
        written["system"].update(act.name for act in turn.system)
        written["user"].update(act.name for guess in turn.user for act in guess.acts)

    active = program.enabled(program.disabled)
    awaited = [
        (n.speaker, n.act) for n in reach(active, program.defines) if isinstance(n, resolved.Says)
    ]
    for rewrite in (switch for switch in active if isinstance(switch, resolved.Rewrite)):
        awaited.append((rewrite.speaker, rewrite.act))
        written[rewrite.speaker].update(
            act.name for act in rewrite.writes if act.name != rewrite.act.name
        )

    for phrase in program.phrases:
        written["user"].update(act.name for act in phrase.writes)

    heard = {speaker: set(map(name_of, names)) for speaker, names in written.items()}
    warned = set()
    for speaker, act in awaited:
        name, other = name_of(act.name), "user" if speaker == "system" else "system"
        if name in heard[speaker] or (speaker, name) in warned:
            continue
        warned.add((speaker, name))
        hint = f"only the {other} says it" if name in heard[other] else None
        hint = hint or did_you_mean(name, heard[speaker]) or "correct it, or give it an alias"
        message = f"the {speaker} never says '{act.name}' in this data"
        findings.warning("act-not-in-data", message, act.place, hint)
