"""Writes a project whole or not at all, and over nothing."""

import os
import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from rulekit import limits
from rulekit.diagnostics import Place, error
from rulekit.formats.corpora.dialog_lines import write_dialogs
from rulekit.formats.ontologies.yaml_writing import ontology_text
from rulekit.formats.plain.text import too_large
from rulekit.language.program import Source
from rulekit.model.ontology import Ontology
from rulekit.scaffold.rule_file import rule_file
from rulekit.simulate import simulate
from rulekit.simulate.templates import ENGLISH
from rulekit.testing.runner import run_test
from rulekit.tracker.review import review
from rulekit.tracker.sources import load_program
from rulekit.tracker.tracker import Tracker

_RULES, _ONTOLOGY, _DIALOGS = "bot.rules", "ontology.yaml", "dialogs.jsonl"
_SIMULATED = 200
_COPIED = ENGLISH, *(Path(__file__).with_name(name) for name in ("experiment.yaml", "README.md"))


def _try_out(rules: str, ontology: Ontology, source: str) -> None:
    """An ontology's facts and aliases reach into the library, and can clash with it."""
    file = Source(name=_RULES, text=rules)
    found = [problem for problem in review(file, ontology) if problem.severity == "error"]
    if not found:
        tracker = Tracker(load_program(file), ontology)
        results = [run_test(tracker, test) for test in tracker.program.tests]
        found = [failure.diagnostic for result in results for failure in result.failures]
    if found:
        message = f"the assistant tracker does not work on this ontology: {found[0].message}"
        hint = "see that its facts and act aliases mean what they do in the rule library"
        raise error("bad-ontology", message, Place(source), hint)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _claimed(folder: Path, names: list[str]) -> Iterator[None]:
    """Makes these files, empty. Unless the block ends well, all that was made is removed."""
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        message = f"it already has {', '.join(taken)}, so nothing was written"
        raise error("exists", message, Place(str(folder)), "name a new folder")
    with ExitStack() as undo:
        for step in (*reversed(folder.parents), folder):
            if not step.exists():
                step.mkdir()
                undo.callback(_remove_if_empty, step)
            elif not step.is_dir():
                raise error("file", "it is not a folder", Place(str(step)))
        for name in names:
            (folder / name).touch(exist_ok=False)
            undo.callback((folder / name).unlink)
        yield
        undo.pop_all()


def write_project(folder: Path, ontology: Ontology, source: str) -> list[str]:
    """Writes the project for the ontology that was read from `source`, and names its files."""
    rules = rule_file(ontology)
    _try_out(rules, ontology, source)
    files = {_RULES: rules.encode(), _ONTOLOGY: ontology_text(ontology).encode()}
    if len(files[_ONTOLOGY]) > limits.YAML_BYTES:
        raise too_large("as YAML, this ontology", limits.YAML_BYTES, Place(source))
    if Path(source).resolve() == (folder / _ONTOLOGY).resolve():
        del files[_ONTOLOGY]
    files |= {path.name: path.read_bytes() for path in _COPIED}
    names = [*files, _DIALOGS]
    with _claimed(folder, names):
        for name, contents in files.items():
            (folder / name).write_bytes(contents)
        write_dialogs(folder / _DIALOGS, simulate(ontology, _SIMULATED), _ONTOLOGY)
    return names


def next_steps(folder: Path) -> list[str]:
    """The first commands to run."""
    return [
        f"rulekit test {shlex.quote(str(folder / _RULES))}",
        f"rulekit experiment {shlex.quote(str(folder / 'experiment.yaml'))}",
    ]
