"""Runs Schemathesis against a server, for the tests and the benchmark."""

import subprocess
import sys
from pathlib import Path

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]


def fuzz(server, folder, *options):
    """The finished run. The dialog of the description's examples is there to be asked about."""
    server.post("call-1", user="inform(food = thai) at 0.6")
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    command += "--checks", ",".join(CHECKS), "--seed", "1", "--no-color"
    command += "--suppress-health-check", "all", "--request-timeout", "120"
    return subprocess.run([*command, *options], cwd=folder, capture_output=True, text=True)
