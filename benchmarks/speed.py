"""Sentences a second through the whole Spark job, once warm: python -m benchmarks.speed DATA [--output DIR]

The baseline is the same core code in bare processes, one a core, with no Spark and no tables.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

import plainfuse
from benchmarks.corpora import Item, asset
from benchmarks.workers import simplified
from plainfuse.pipeline.flow import BATCH, with_rewrites
from plainfuse.settings import with_changes
from plainfuse.spark.deploy.session import session

RUNS = {"fast": ("fast", 4, 2000), "best": ("best", 4, 256), "model": ("best", 0, 128)}  # profile, rewrites, sentences


def worker_peak() -> str:
    """The most memory that one of Spark's Python workers has held, by Linux's count."""
    workers = [each for each in psutil.Process().children(recursive=True) if "pyspark.daemon" in each.cmdline()]
    peaks = (re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{each.pid}/status").read_text()) for each in workers)
    return f"a worker's peak {max(int(peak[1]) for peak in peaks if peak) / 1e6:.2f} GB"


def job(items: Sequence[Item], output: str, settings: plainfuse.Settings) -> dict:
    rows = [(str(number), item.source, item.rewrites) for number, item in enumerate(items)]
    frame = session().createDataFrame(rows, "id string, source string, rewrites array<string>")
    return plainfuse.run(session(), frame, output, settings=settings)


def main(data: Path, output: str, names: Sequence[str]) -> None:
    for name in names:
        profile, given, count = RUNS[name]
        settings = plainfuse.Settings(profile=profile)
        warm_up, items = asset(data, "test", given)[:16], asset(data, "valid", given)[-count:]
        job(warm_up, f"{output}/warm-{name}", with_changes(settings, {"tables.partitions": 2}))
        started = time.perf_counter()
        run = job(items, f"{output}/{name}", settings)
        in_spark = len(items) / (time.perf_counter() - started)
        texts = [with_rewrites(item.source, item.rewrites) for item in items]
        simplified([with_rewrites(warm_up[0].source, warm_up[0].rewrites)] * 2 * BATCH, settings)
        started = time.perf_counter()
        bare = len(simplified(texts, settings)) / (time.perf_counter() - started)
        steps = ", ".join(
            f"{step} {1000 * run['seconds'][step] / count:.0f}" for step in ("propose", "shortlist", "judge")
        )
        print(f"{name}: {in_spark:.1f} a second in Spark, {bare:.1f} bare; ms: {steps}; {worker_peak()}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--output", help="an empty folder in which to keep the tables")
    parser.add_argument("--run", action="append", choices=RUNS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(args.data, args.output or scratch, args.run or list(RUNS))
