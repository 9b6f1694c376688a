"""Prints the table of docs/speed.md: speed and memory, as ratios within one run."""

import argparse
import compileall
import itertools
import tempfile
from pathlib import Path

import commands
import turns
from figures import HEADER

import rulekit
from rulekit.formats.corpora.opening import open_corpus


def main() -> None:
    """Measure every figure, and stop if two outputs that should agree do not."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", default="dstc2_train", help="dstc2_train, or its .flist")
    parser.add_argument("--dev", default="dstc2_dev", help="dstc2_dev, or its .flist")
    parser.add_argument("--peer", type=Path, help="the authors' compiled yarbus program")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only-track", action="store_true", help="measure just `rulekit track`")
    options = parser.parse_args()
    train, dev = (open_corpus(data).path.resolve() for data in (options.train, options.dev))
    peer, rounds = options.peer and options.peer.resolve(), options.rounds
    # As an install does, since PYTHONDONTWRITEBYTECODE would have each run compile the source.
    compileall.compile_dir(Path(rulekit.__file__).parent, quiet=1)

    print(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        parts = (
            commands.tracking(train, peer, folder, rounds),
            commands.ablation(dev, peer, folder, rounds),
            commands.checking(folder, rounds),
            commands.scaling(dev, folder, rounds),
            turns.live(dev, rounds),
            turns.long_dialog(folder, rounds),
            turns.growth(folder, rounds),
            turns.hard_turns(dev, folder, rounds),
            turns.unpruned(folder, rounds),
            turns.factors(rounds),
        )
        for figure in parts[0] if options.only_track else itertools.chain(*parts):
            print(figure, flush=True)


if __name__ == "__main__":
    main()
