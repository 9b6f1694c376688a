"""Downloads an official archive, and unpacks it into the user's cache."""

import http.client
import shutil
import tarfile
import urllib.request
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath, PureWindowsPath

from rulekit import limits
from rulekit.diagnostics import Place, RulekitError, did_you_mean, error
from rulekit.formats.corpora import datasets, flist
from rulekit.formats.plain.atomic import replacing_folder
from rulekit.formats.plain.text import open_input, too_large

Progress = Callable[[str, int, int | None], None]
"""Told what is being done, the bytes done and, if it is known, the total."""

_TIMEOUT_SECONDS = 60


def _download(url: str, target: Path, progress: Progress) -> None:
    place, hint = Place(url), "download it some other way, and pass it with --from"
    done = 0
    try:
        with (
            urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
            target.open("wb") as file,
        ):
            total = response.length
            while chunk := response.read(limits.MIB):
                done += len(chunk)
                if max(done, total or 0) > limits.ARCHIVE_BYTES:
                    raise too_large("the download", limits.ARCHIVE_BYTES, place)
                file.write(chunk)
                progress("Downloading", done, total)
    except (OSError, http.client.HTTPException) as problem:
        raise error("download", f"the download failed: {problem}", place, hint) from None
    if done < (total or 0):
        raise error("download", f"the download ended at {done:,} of {total:,} bytes", place, hint)


def _destination(member: tarfile.TarInfo, folder: Path, place: Place) -> Path:
    name = PureWindowsPath(member.name)  # The stricter kind: it knows drives and both slashes.
    if name.anchor or ".." in name.parts:
        raise error("bad-archive", f"'{member.name}' would land outside the folder", place)
    if not (member.isfile() or member.isdir()):
        raise error("bad-archive", f"'{member.name}' is a link or a special file", place)
    return folder / PurePosixPath(member.name)


def _unpack(archive: Path, folder: Path, place: Place, progress: Progress) -> None:
    """Writes plain files only, with none of the archive's owners or modes."""
    source, total = open_input(archive), archive.stat().st_size
    size = 0
    try:
        with source, tarfile.open(fileobj=source) as tar:
            for count, member in enumerate(tar, 1):
                size += member.size
                if size > limits.ARCHIVE_BYTES:
                    raise too_large("what it holds", limits.ARCHIVE_BYTES, place)
                if count > limits.ARCHIVE_MEMBERS:
                    raise error("limit", f"it holds over {limits.ARCHIVE_MEMBERS:,} files", place)
                destination = _destination(member, folder, place)
                if contents := tar.extractfile(member):
                    destination.parent.mkdir(parents=True, exist_ok=True)
                    with destination.open("wb") as file:
                        shutil.copyfileobj(contents, file)
                progress("Unpacking", source.tell(), total)
            tar.fileobj.read(limits.MIB)  # Gzip checks its checksum only at the very end.
    except (tarfile.TarError, zlib.error, EOFError, OSError) as problem:
        cause = "it is no tar archive" if size == 0 else problem
        raise error("bad-archive", f"cannot unpack it: {cause}", place) from None


def _check_whole(folder: Path, release: datasets.Release, place: Place) -> None:
    hint = f"the official archive is {release.archive}"
    for dataset in release.datasets:
        try:
            dialogs = flist.listed_folders(datasets.flist_in(folder, dataset))
        except RulekitError:
            raise error("bad-archive", f"it does not hold {dataset}", place, hint) from None
        for dialog in map(Path, dialogs):
            if not (dialog / "log.json").is_file():
                raise error("bad-archive", f"it lacks the dialog '{dialog.name}'", place, hint)


def get(name: str, archive: Path | None = None, progress: Progress = lambda *_: None) -> Path:
    """The folder of a release, which is first filled from `archive` or, if missing, downloaded."""
    if name not in datasets.RELEASED:
        hint = did_you_mean(name, datasets.RELEASED)
        raise error("unknown-dataset", f"there is no download named '{name}'", hint=hint)
    release, target = datasets.RELEASED[name], datasets.release_folder(name)
    if archive is None and all(datasets.flist_in(target, d).exists() for d in release.datasets):
        return target
    url = f"{datasets.RELEASES}/{release.archive}"
    place = Place(str(archive or url))
    with replacing_folder(target) as folder:
        fetched = folder / ".download"
        if archive is None:
            _download(url, fetched, progress)
        _unpack(archive or fetched, folder, place, progress)
        fetched.unlink(missing_ok=True)
        _check_whole(folder, release, place)
    return target
