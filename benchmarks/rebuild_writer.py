"""Rebuild the built-in writer's adapter: python -m benchmarks.rebuild_writer DATA FOLDER [--base NAME] [--pairs N]

FOLDER gets each round's adapter, and a checkpoint from which a stopped run goes on.
"""

import argparse
import logging
import random
from pathlib import Path

from benchmarks.taught import readings, rewrites
from plainfuse.backends.keras.training import resumable
from plainfuse.backends.keras.writer_training import train_adapter
from plainfuse.models.adapter import load_adapter
from plainfuse.proposers.builtin.writing import taught

Pair = tuple[str, str]


def written(data: Path, name: str) -> list[Pair]:
    pairs = ((each.source, each.text) for each in rewrites(data, f"rewrites/{name}-*.jsonl"))
    return [(source, text) for source, text in pairs if source != text]


def every_kind(data: Path) -> list[Pair]:
    """Its own drafts that were read as easier, or mended; light edits; and some of the first round's pairs."""
    own = (each for each in readings(data, "readings/writer.jsonl") if each.labelled.fault == "ok" and each.gain)
    pairs = [(each.labelled.source, each.labelled.text) for each in own]
    return [*dict.fromkeys(pairs), *written(data, "light"), *written(data, "close")[::3]]


def trained(file: Path, pairs: list[Pair], base: str, start: Path | None, most: int | None) -> Path:
    random.Random(0).shuffle(pairs)
    if not file.exists():
        with resumable(file, pairs[:most], base) as progress:
            adapter = train_adapter(taught(pairs[:most], base), base, 1, start and load_adapter(str(start)), progress)
            file.write_bytes(adapter.to_bytes())
    return file


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--base", default="google/flan-t5-base")
    parser.add_argument("--pairs", type=int, help="in each round")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    args.folder.mkdir(parents=True, exist_ok=True)
    first = trained(args.folder / "first.npz", written(args.data, "close"), args.base, None, args.pairs)
    trained(args.folder / "second.npz", every_kind(args.data), args.base, first, args.pairs)
