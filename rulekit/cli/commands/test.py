"""`rulekit test`: runs the `test` blocks of rule files."""

import json
import sys
from typing import Annotated, Any

import typer

from rulekit.cli import options
from rulekit.cli.rule_files import with_folders_opened
from rulekit.diagnostics import RulekitError
from rulekit.tracker.settings import Settings


@options.with_settings
def command(
    settings: Settings,
    rules: Annotated[
        list[str], typer.Argument(metavar="RULES...", help="Rule files, folders or bundled names.")
    ],
    ontology: options.OntologyFile = None,
    as_json: options.Json = False,
) -> None:
    """Run the tests in rule files, and name the rules that no test fired."""
    from rulekit.testing.runner import never_fired, run_test
    from rulekit.testing.under_test import load_under_test

    files: list[dict[str, Any]] = []
    for name in with_folders_opened(rules):
        try:
            tracker = load_under_test(name, ontology, settings)
            results = [run_test(tracker, test) for test in tracker.program.tests]
        except RulekitError as problem:
            print(problem, file=sys.stderr)
            files.append({"rules": name, "passed": False, "error": str(problem)})
            continue
        failed = [result for result in results if result.failures]
        unfired = never_fired(tracker.program, results)
        tests = [
            {
                "title": result.title,
                "line": result.place.line,
                "passed": not result.failures,
                "failures": [failure.as_data() for failure in result.failures],
            }
            for result in results
        ]
        files.append({"rules": name, "passed": not failed, "tests": tests, "never_fired": unfired})
        if as_json:
            continue
        for result in failed:
            print(
                f'failed: "{result.title}"', *(f.diagnostic for f in result.failures), "", sep="\n"
            )
        counts = f"{len(results) - len(failed)} passed" + f", {len(failed)} failed" * bool(failed)
        print(f"{name}: {counts if results else 'no tests'}")
        if unfired:
            print(f"  no test fired: {', '.join(unfired)}")
    passed = all(file["passed"] for file in files)
    if as_json:
        report = {"format": "rulekit-test", "version": 1, "passed": passed, "files": files}
        print(json.dumps(report, indent=2))
    raise typer.Exit(0 if passed else 1)
