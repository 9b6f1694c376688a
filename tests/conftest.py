"""Fixtures that many tests share."""

import os
import shutil
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

from rulekit.cli.main import run

# Workers share the cores, and threads of their own would only fight over them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

# Read once, since tests move the user's cache to keep `data get` away from it.
UNPACKED = platformdirs.user_cache_path("rulekit") / "test-data"


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail where a test would skip")
    parser.addoption(
        "--list-skips", metavar="FILE", help="write what was skipped, to run later as pytest @FILE"
    )


def pytest_terminal_summary(terminalreporter, config):
    # Each worker of pytest-xdist comes here too, and knows only its own share.
    if (file := config.getoption("--list-skips")) and not hasattr(config, "workerinput"):
        skipped = sorted({report.nodeid for report in terminalreporter.stats.get("skipped", ())})
        Path(file).write_text("".join(f"{test}\n" for test in skipped), encoding="utf-8")


def _unskipped(report, config):
    if report.skipped and config.getoption("--forbid-skips"):
        report.outcome, report.longrepr = "failed", f"skips are forbidden: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _unskipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _unskipped((yield), collector.config)


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process: `cli("check", path).status`."""

    def call(*arguments):
        capsys.readouterr()
        return Result(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return call


class RealData:
    """The corpora and reference outputs in the folder that `RULEKIT_TEST_DATA` names."""

    def __init__(self, folder):
        self.corpora = folder / "corpora"
        self.reference = folder / "reference"

    def unpacked(self, name):
        """The folder that holds the contents of `corpora/NAME.tar.gz`."""
        archive = self.corpora / f"{name}.tar.gz"
        folder = UNPACKED / f"{name}-{archive.stat().st_size}"
        if not folder.exists():
            UNPACKED.mkdir(parents=True, exist_ok=True)
            scratch = Path(tempfile.mkdtemp(dir=UNPACKED))
            with tarfile.open(archive) as tar:
                tar.extractall(scratch, filter="data")
            try:
                scratch.rename(folder)
            except OSError:  # Another worker was first.
                shutil.rmtree(scratch)
        return folder

    def flist(self, dataset):
        """The list of `dstc2_train`, `dstc2_dev` or `dstc3_seed`."""
        archive = "dstc2_traindev" if dataset.startswith("dstc2") else dataset
        return self.unpacked(archive) / "scripts" / "config" / f"{dataset}.flist"


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("RULEKIT_TEST_DATA")
    if not folder:
        pytest.skip("RULEKIT_TEST_DATA names no folder of corpora")
    return RealData(Path(folder).resolve())
