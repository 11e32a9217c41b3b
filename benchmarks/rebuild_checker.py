"""Rebuild the checker: python -m benchmarks.rebuild_checker DATA FOLDER

FOLDER gets each round's adapter, and a checkpoint from which a stopped run goes on.
"""

import argparse
import logging
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.taught import Rewrite, readings, rewrites
from plainfuse.backends.keras.checker_training import train_checker
from plainfuse.backends.keras.training import resumable
from plainfuse.checks.adapting import is_held_out
from plainfuse.models.arrays import StoredNetwork
from plainfuse.models.checker_file import JOB, Labelled, load_checker
from plainfuse.models.resolver import pretrained_hash

BASE = "cross-encoder/nli-deberta-v3-base"


def twins(found: Sequence[Rewrite], seed: int) -> Iterator[Labelled]:
    """Of each rewrite, a sound form and a faulty one. Two faults in one text teach more for the same cost."""
    chance = random.Random(seed)
    for rewrite in found:
        harmless = [edit for edit in rewrite.edits if edit["fault"] == "ok"]
        faults = sorted((edit for edit in rewrite.edits if edit not in harmless), key=lambda edit: edit["at"])
        yield rewrite.twin(harmless[:1] if chance.random() < 0.7 else ())
        are_apart = len(faults) == 2 and faults[0]["at"][1] < faults[1]["at"][0]
        if faults:
            yield rewrite.twin(faults if are_apart and chance.random() < 0.5 else [chance.choice(faults)])


def taught(labelled: Sequence[Labelled]) -> list[Labelled]:
    """A fifth of these sources are left for fitting `risk`."""
    return [each for each in dict.fromkeys(labelled) if not is_held_out(each.source)]


def own_candidates(data: Path) -> list[Labelled]:
    """The pipeline's, as they were read; and some other rewrites, so that it does not forget those."""
    others = [*rewrites(data, "rewrites/free-3.jsonl")[:250], *rewrites(data, "rewrites/general-2.jsonl")[:150]]
    return [*(each.labelled for each in readings(data, "readings/pipeline-*.jsonl")), *taught(list(twins(others, 4)))]


def every_kind(data: Path) -> list[Labelled]:
    """A round of one kind makes it forget the others, so this one has them all."""
    close = rewrites(data, "rewrites/close-[145].jsonl")[::2]
    varied = [
        each for name in ("explained-1", "free-2", "general-2") for each in rewrites(data, f"rewrites/{name}.jsonl")
    ]
    people = [each.labelled for each in readings(data, "readings/people.jsonl")]
    own = [*readings(data, "readings/writer.jsonl"), *readings(data, "readings/pipeline-*.jsonl")[::2]]
    return [*twins(close, 5), *taught([*twins(varied, 6), *people]), *(each.labelled for each in own)]


def second_writer(data: Path) -> list[Labelled]:
    """The shipped writer's drafts, each faulty one beside its mended form; and a little of every other kind."""
    close = rewrites(data, "rewrites/close-[145].jsonl")[1::8]
    varied = [each for name in ("explained-1", "free-3") for each in rewrites(data, f"rewrites/{name}.jsonl")[1::4]]
    people = [each.labelled for each in readings(data, "readings/people.jsonl")[::4]]
    own = [*readings(data, "readings/writer-2.jsonl"), *readings(data, "readings/pipeline-fused.jsonl")[1::2]]
    return [*twins(close, 7), *taught([*twins(varied, 8), *people]), *(each.labelled for each in own)]


def trained(file: Path, labelled: Sequence[Labelled], start: Path | None) -> Path:
    if not file.exists():
        with resumable(file, labelled) as progress:
            weights = train_checker(labelled, BASE, 1, start and load_checker(str(start)).weights, progress)
            file.write_bytes(
                StoredNetwork(JOB, {"base": BASE, "base_sha256": pretrained_hash(BASE)}, weights).to_bytes()
            )
    return file


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    args.folder.mkdir(parents=True, exist_ok=True)
    first = trained(args.folder / "first.npz", list(twins(rewrites(args.data, "rewrites/close-[2367].jsonl"), 1)), None)
    varied = [each for name in ("free-1", "general-1") for each in rewrites(args.data, f"rewrites/{name}.jsonl")]
    read = [each.labelled for each in readings(args.data, "readings/people.jsonl")]
    second = trained(args.folder / "second.npz", taught([*twins(varied, 2), *read]), first)
    third = trained(args.folder / "third.npz", own_candidates(args.data), second)
    fourth = trained(args.folder / "fourth.npz", every_kind(args.data), third)
    trained(args.folder / "fifth.npz", second_writer(args.data), fourth)
