"""Times whole commands, from the original files, against the peer or the baseline."""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from figures import Figure, Usage, process, ratios, side_by_side

from rulekit.formats.corpora.flist import listed_folders

RULEKIT = Path(sys.executable).with_name("rulekit")
RULES = "inform", "expl-conf", "impl-conf", "negate", "deny"

_BASELINE = """
import json, pathlib, sys
flist = pathlib.Path(sys.argv[1])
for folder in flist.read_text().split():
    json.loads((flist.parents[2] / "data" / folder / "log.json").read_bytes())
"""


def baseline(flist: Path) -> list[object]:
    """The standard library reads the logs, and does nothing with them."""
    return [sys.executable, "-c", _BASELINE, flist]


def _rival(flist: Path, peer: Path | None) -> list[object]:
    return (
        [peer, flist, flist.with_name("ontology_dstc2.json"), 0.01, 0] if peer else baseline(flist)
    )


def _times(runs: list[Usage]) -> list[float]:
    return [run.seconds for run in runs]


def _memory(runs: list[Usage]) -> list[float]:
    return [run.megabytes for run in runs]


def _probabilities(output: Path) -> dict[Any, float]:
    found = {}
    for session in json.loads(output.read_bytes())["sessions"]:
        for number, turn in enumerate(session["turns"]):
            entries = [
                (frozenset(g["slots"].items()), g["score"]) for g in turn["goal-labels-joint"]
            ]
            entries += [*turn["method-label"].items(), *turn["requested-slots"].items()]
            found.update({(session["session-id"], number, key): p for key, p in entries})
    return found


def _require_agreement(ours: Path, theirs: Path, tolerance: float) -> None:
    a, b = _probabilities(ours), _probabilities(theirs)
    gap = max(abs(a.get(key, 0) - b.get(key, 0)) for key in a.keys() | b.keys())
    if not math.isfinite(gap) or gap > tolerance:
        sys.exit(f"{ours.name} and {theirs.name} differ by {gap}")


def tracking(train: Path, peer: Path | None, folder: Path, rounds: int) -> Iterator[Figure]:
    """`rulekit track` on dstc2_train."""
    track = RULEKIT, "track", "yarbus", train, "-o"
    runs = side_by_side(
        rounds,
        rival=process(folder, *_rival(train, peer)),
        default=process(folder, *track, "default.json"),
        alone=process(folder, *track, "alone.json", "--jobs", 1),
    )
    _require_agreement(folder / "default.json", folder / "alone.json", 0)
    if peer:
        _require_agreement(folder / "default.json", folder / "dstc2_train-output.json", 1e-9)
    rival, name = _times(runs["rival"]), "the peer" if peer else "the baseline"
    yield Figure(f"Time of {name} on train", rival, " s")
    yield Figure(f"Peak memory of {name} on train", _memory(runs["rival"]), " MB")
    for key, command, target in ("default", "`track`", 5), ("alone", "`track --jobs 1`", 3):
        speed = ratios(rival, _times(runs[key]))
        yield Figure(
            f"Speed of {command}, against {name}", speed, "×", f"≥ {target}" if peer else ""
        )
        yield Figure(f"Peak memory of {command}", _memory(runs[key]), " MB")


def ablation(dev: Path, peer: Path | None, folder: Path, rounds: int) -> Iterator[Figure]:
    """All 32 rule sets on dstc2_dev, scored, with intervals."""
    ablate = process(folder, RULEKIT, "ablate", "yarbus", dev, "--toggle", ",".join(RULES))
    runs = side_by_side(rounds, rival=process(folder, *_rival(dev, peer)), ablate=ablate)
    name = (
        f"Time of 32 rule sets, against one run of {'the peer' if peer else 'the baseline'} on dev"
    )
    cost = ratios(_times(runs["ablate"]), _times(runs["rival"]))
    yield Figure(name, cost, "×", "≤ 4" if peer else "")


def checking(folder: Path, rounds: int) -> Iterator[Figure]:
    """`rulekit check`, once the grammar's tables are in the user's cache."""
    check = process(folder, RULEKIT, "check", "yarbus")
    check()
    imports = process(folder, sys.executable, "-c", "import lark, attrs, yaml")
    runs = side_by_side(3 * rounds, imports=imports, check=check)
    cost = ratios(_times(runs["check"]), _times(runs["imports"]))
    yield Figure("Time of `check`, against importing lark, attrs and yaml", cost, "×", "≤ 3")


def scaling(dev: Path, folder: Path, rounds: int) -> Iterator[Figure]:
    """dstc2_dev, and ten copies of it under other ids."""
    config = folder / "scripts" / "config"
    config.mkdir(parents=True)
    ontology = dev.with_name("ontology_dstc2.json")
    (config / ontology.name).write_bytes(ontology.read_bytes())
    names = []
    for copy in range(10):
        for number, source in enumerate(listed_folders(dev)):
            names.append(f"{copy}/{number}")
            (folder / "data" / names[-1]).mkdir(parents=True)
            log = Path(source, "log.json").read_bytes().replace(b'"voip-', b'"%d-' % copy)
            (folder / "data" / names[-1] / "log.json").write_bytes(log)
    measures = {}
    for name, listed in ("once", names[: len(names) // 10]), ("tenfold", names):
        (flist := config / f"{name}.flist").write_text("\n".join(listed))
        track = RULEKIT, "track", "yarbus", flist, "-o", "scaled.json", "--jobs", 1
        measures[name] = process(folder, *track)
    runs = side_by_side(rounds, **measures)
    for what, read, target in ("Time", _times, "≤ 11"), ("Peak memory", _memory, "≤ 1.5"):
        growth = ratios(read(runs["tenfold"]), read(runs["once"]))
        yield Figure(f"{what} of ten times the dialogs", growth, "×", target)
