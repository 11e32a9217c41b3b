"""Rebuild the built-in writer's adapter: python -m benchmarks.rebuild_writer DATA FOLDER [--base NAME] [--pairs N]

FOLDER gets the adapter, and a checkpoint from which a stopped run goes on.
"""

import argparse
import logging
import random
from pathlib import Path

from benchmarks.taught import rewrites
from plainfuse.backends.keras.training import resumable
from plainfuse.backends.keras.writer_training import train_adapter
from plainfuse.proposers.builtin.writing import taught


def first_round(data: Path, file: Path, base: str, most: int | None, epochs: int) -> None:
    pairs = [(each.source, each.text) for each in rewrites(data, "rewrites/close-*.jsonl") if each.source != each.text]
    random.Random(0).shuffle(pairs)
    with resumable(file, pairs[:most], base, epochs) as progress:
        file.write_bytes(train_adapter(taught(pairs[:most], base), base, epochs, None, progress).to_bytes())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--base", default="google/flan-t5-base")
    parser.add_argument("--pairs", type=int)
    parser.add_argument("--epochs", type=int, default=1)
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    args.folder.mkdir(parents=True, exist_ok=True)
    first_round(args.data, args.folder / "first.npz", args.base, args.pairs, args.epochs)
