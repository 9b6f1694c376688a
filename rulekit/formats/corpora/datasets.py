"""Names the public datasets that rulekit can fetch, and where the user's cache keeps them."""

from pathlib import Path
from typing import NamedTuple

RELEASES = "https://github.com/matthen/dstc/releases/download/v1"


class Release(NamedTuple):
    """One official archive."""

    archive: str
    datasets: tuple[str, ...]


RELEASED = {
    "dstc2": Release("dstc2_traindev.tar.gz", ("dstc2_train", "dstc2_dev")),
    "dstc3": Release("dstc3_seed.tar.gz", ("dstc3_seed",)),
}
DATASETS = {dataset: name for name, release in RELEASED.items() for dataset in release.datasets}
"""The name of each dataset's release."""


def release_folder(name: str) -> Path:
    """Where a release is unpacked."""
    import platformdirs  # A run that names its files need not import it.

    return platformdirs.user_cache_path("rulekit") / "data" / name


def flist_in(folder: Path, dataset: str) -> Path:
    """A dataset's list in an unpacked release."""
    return folder / "scripts" / "config" / f"{dataset}.flist"
