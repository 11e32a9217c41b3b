"""Sentences a second through the whole Spark job, once warm: python -m benchmarks.speed DATA [--output DIR]

The baseline is the same core code in bare processes, one a core, with no Spark and no tables, on every fourth
sentence.
"""

import argparse
import tempfile
import time
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

import plainfuse
from benchmarks.corpora import Item, asset
from benchmarks.quality import results
from benchmarks.workers import each
from plainfuse.spark.session import session

SENTENCES = {"fast": 2000, "best": 160}


def job(items: Sequence[Item], output: str, settings: plainfuse.Settings) -> dict:
    rows = [(str(number), item.source, item.rewrites) for number, item in enumerate(items)]
    frame = session().createDataFrame(rows, "id string, source string, rewrites array<string>")
    return plainfuse.run(session(), frame, output, settings=settings)


def main(data: Path, output: str, profiles: Sequence[str]) -> None:
    for profile in profiles:
        settings = plainfuse.Settings(profile=profile)
        warm_up, items = asset(data, "test", given=4)[:16], asset(data, "valid", given=4)[: SENTENCES[profile]]
        job(warm_up, f"{output}/warm-{profile}", settings)
        started = time.perf_counter()
        run = job(items, f"{output}/{profile}", settings)
        in_spark = len(items) / (time.perf_counter() - started)
        each(results, warm_up, repeat(settings), remember=False)
        started = time.perf_counter()
        bare = len(each(results, items[::4], repeat(settings), remember=False)) / (time.perf_counter() - started)
        steps = ", ".join(f"{step} {seconds:.0f}" for step, seconds in run["seconds"].items())
        print(
            f"{profile}: {in_spark:.1f} a second in Spark, {bare:.1f} bare; {len(items)} sentences; seconds: {steps}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", help="an empty folder in which to keep the tables")
    parser.add_argument("--profile", action="append", choices=SENTENCES)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(args.data, args.output or scratch, args.profile or list(SENTENCES))
