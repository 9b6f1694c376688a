"""The wheel, built from the source archive, runs with no checkout in reach."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        shipped = {name.removeprefix("rulekit/") for name in wheel.namelist()}
    for folder, base in ("rules", ROOT), ("grammars", ROOT), (".", ROOT / "rulekit"):
        files = (p for p in (base / folder).rglob("*") if p.is_file() and p.suffix != ".pyc")
        assert {file.relative_to(base).as_posix() for file in files} <= shipped

    # Without `site`, the dependencies are found but the link to the checkout is not followed.
    path = os.pathsep.join([str(tmp_path / "site"), sysconfig.get_path("purelib")])
    for command, expected in ("demo", "Best goal: food = thai"), ("test focus", "passed"):
        output = subprocess.check_output(
            [sys.executable, "-S", "-m", "rulekit", *command.split()],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": path},
            text=True,
        )
        assert expected in output
