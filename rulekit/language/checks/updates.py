"""A track's update suits its kind, and always decides."""

from rulekit.language import resolved
from rulekit.language.findings import Findings
from rulekit.language.program import Program


def check(program: Program, findings: Findings) -> None:
    """Report formulas on joint tracks, and cases that do not end in a sure `otherwise`."""
    for track in program.tracks.values():
        if isinstance(track.update, resolved.Cases):
            _check_cases(track.update, findings)
        elif track.kind == "jointly":
            message = f"a formula updates one slot at a time, but '{track.name}' is a joint track"
            hint = "track its slots 'separately', or update by cases"
            findings.error("formula-on-joint", message, track.update.place, hint)


def _check_cases(update: resolved.Cases, findings: Findings) -> None:
    last = next((at for at, case in enumerate(update.cases) if not case.tests), None)
    if last is None:
        message = "this update does not say what happens when no case holds"
        findings.error("missing-otherwise", message, update.place, "end it with: otherwise keep")
        return
    if chance := update.cases[last].chance:
        message = "the rest of this chance has no case to fall through to"
        hint = "give the chance to an 'if' case, and end with a sure 'otherwise'"
        findings.error("missing-otherwise", message, chance.place, hint)
    for case in update.cases[last + 1 :]:
        message = "this case comes after 'otherwise', so it is never reached"
        findings.error("unreachable-case", message, case.place, "move 'otherwise' to the end")
