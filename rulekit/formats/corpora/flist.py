"""Finds the dialogs and the ontology of a dataset in the challenges' published layout."""

from pathlib import Path

from rulekit import limits
from rulekit.diagnostics import Place, error
from rulekit.formats.plain.text import exists, read_text


def listed_folders(flist: Path) -> list[str]:
    """The folders that `scripts/config/NAME.flist` lists, under `data/` or else beside it."""
    lines: dict[str, int] = {}
    for number, line in enumerate(read_text(flist, limits.DIALOG_BYTES).split("\n"), 1):
        name = line.strip().replace("\\", "/")
        if name and lines.setdefault(name, number) != number:
            message = f"'{name}' is listed twice, first on line {lines[name]}"
            raise error("bad-dialog", message, Place(str(flist), number))
    if not lines:
        raise error("no-dialogs", "it lists no dialogs", Place(str(flist)))
    first, config = next(iter(lines)), flist.resolve().parent
    published = config.parent.parent / "data"
    for root in published, config / "data", config:
        if exists(root / first):
            return [str(root / name) for name in lines]
    message = f"there is no folder '{first:.200}' in {published} or beside the list"
    raise error("file", message, Place(str(flist), lines[first]))


def ontology_file(path: Path) -> Path | None:
    """The ontology beside a list, or beside the lists of the dataset that holds a folder."""
    path = path.resolve()
    if path.is_dir():
        configs = [parent / "scripts" / "config" for parent in path.parents[:3]]
    else:
        configs = [path.parent]
    found = sorted(file for config in configs for file in config.glob("ontology_*.json"))
    if len(found) > 1:  # Several challenges share the folder: dstc3_seed goes with ontology_dstc3.
        lists = [path] if path.is_file() else _lists_with(path, found[0].parent)
        challenges = {flist.stem.partition("_")[0] for flist in lists}
        found = [file for file in found if file.stem.removeprefix("ontology_") in challenges]
    return found[0] if len(found) == 1 else None


def _lists_with(folder: Path, config: Path) -> list[Path]:
    lists = config.glob("*.flist")
    return [flist for flist in lists if folder.name in read_text(flist, limits.DIALOG_BYTES)]
