"""The Spark job in `fast` beside the same core in bare processes; ten times the input; and a run with no work."""

import time
from itertools import repeat
from pathlib import Path

import psutil

import plainfuse
from benchmarks.corpora import Item
from benchmarks.quality import results
from benchmarks.speed import worker_peak
from benchmarks.trials.harness import distinct_sentences, write_csv
from benchmarks.workers import each
from plainfuse.spark.deploy.session import session

FAST = plainfuse.Settings(profile="fast")


def job(file: Path, output: Path) -> float:
    started = time.perf_counter()
    plainfuse.run(session(), file, output, settings=FAST)
    return time.perf_counter() - started


def driver_memory() -> str:
    java = session()._jvm.java.lang.Runtime.getRuntime()
    java.gc()
    heap = java.totalMemory() - java.freeMemory()
    return f"driver {psutil.Process().memory_info().rss / 1e6:.0f} MB in Python and {heap / 1e6:.0f} MB of live heap"


def data_files(output: Path) -> set[tuple[Path, int]]:
    return {(file, file.stat().st_mtime_ns) for file in output.rglob("*.parquet") if "runs" not in file.parts}


def main(data: Path, scratch: Path) -> None:
    sentences = distinct_sentences(data, 22_200)
    warm_up, parts = sentences[:200], {2_000: sentences[200:2_200], 20_000: sentences[2_200:]}
    job(write_csv(scratch / "warm.csv", warm_up), scratch / "warm")
    seconds = {}
    for size, part in parts.items():
        seconds[size] = job(write_csv(scratch / f"{size}.csv", part), scratch / str(size))
        print(f"{size:,} sentences: {seconds[size]:.0f} s; {driver_memory()}; {worker_peak()}", flush=True)
    print(f"Ten times the input takes {seconds[20_000] / seconds[2_000]:.1f} times as long.")

    before = data_files(scratch / "20000")
    again = job(scratch / "20000.csv", scratch / "20000")
    written = len(data_files(scratch / "20000") - before)
    print(
        f"Again: {again:.1f} s, {again / seconds[20_000]:.1%} of the first run; {written} data files written",
        flush=True,
    )

    for part in (warm_up, parts[20_000]):
        started = time.perf_counter()
        each(results, [Item(text, (), ()) for text in part], repeat(FAST), remember=False)
    bare = time.perf_counter() - started
    print(f"Two bare processes: {bare:.0f} s. Spark takes {seconds[20_000] / bare:.2f} times as long.")
