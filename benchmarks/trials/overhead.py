"""`audit` and `fast` in Spark, beside bare processes: python -m benchmarks.trials.overhead DATA [--size N]

Each job gets N distinct sentences. Bare processes get a twentieth as many just before, and again just after, as a
machine's pace drifts. They store nothing. Last, each job gets its N again, when it should have no work.
"""

import argparse
import itertools
import json
import logging
import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import psutil

from benchmarks.speed import worker_peak
from benchmarks.trials.harness import wiki_sentences, write_csv
from benchmarks.workers import pool
from plainfuse.files.input_spec import InputSpec
from plainfuse.pipeline.audit.auditing import audit
from plainfuse.pipeline.documents.opening import document_of
from plainfuse.pipeline.flow import BATCH, batches, simplify_texts
from plainfuse.pipeline.records import Text
from plainfuse.settings import Settings, with_changes
from plainfuse.spark.deploy.session import session
from plainfuse.spark.jobs.incremental import simplify_job
from plainfuse.spark.jobs.scope import Scope
from plainfuse.spark.jobs.stage import spare_the_models
from plainfuse.spark.tables.kinds import KINDS

FAST = Settings(profile="fast")
SIZE, WARM_UP = 20_000, 512  # sentences
TABLES = {"audit": "audits", "fast": "simplifications"}


def endless_sentences(data: Path) -> Iterator[str]:
    """No two are alike. When WikiSplit's run out, they come round again with a year at the end, a new one each time."""
    found = sorted({text.rstrip(" .") for text in wiki_sentences(data)})
    random.Random(0).shuffle(found)
    yield from (f"{text}." for text in found)
    yield from (f"{text}, as of {year}." for year in itertools.count(2030) for text in found)


def in_spark(job: str, file: Path, settings: Settings) -> tuple[float, dict]:
    """The seconds that it took, and its row of `runs`."""
    started = time.perf_counter()
    run = simplify_job(session(), InputSpec(file), str(output_of(job, file)), settings, Scope(), KINDS[TABLES[job]])
    return time.perf_counter() - started, run


def output_of(job: str, file: Path) -> Path:
    return file.with_name(f"{job}-{file.stem}")


def bare(job: str, sources: Sequence[str]) -> int:
    texts = [Text(source) for source in sources]
    done = [audit(document_of(text), FAST) for text in texts] if job == "audit" else simplify_texts(texts, FAST)
    if job == "fast":
        spare_the_models()  # as Spark's workers do
    return len(done)


def bare_pace(job: str, sources: Iterator[str]) -> float:
    """In seconds a sentence."""
    started = time.perf_counter()
    rows = sum(pool().map(bare, itertools.repeat(job), batches(sources, BATCH)))
    return (time.perf_counter() - started) / rows


class MemoryWatch(logging.Handler):
    """Prints the driver's memory each time that a chunk is stored. In local mode, its heap is the executor's too."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.getMessage().startswith("Stored the results"):
            java = session()._jvm.java.lang.Runtime.getRuntime()
            java.gc()
            heap, own = java.totalMemory() - java.freeMemory(), psutil.Process().memory_info().rss
            print(f"  {record.getMessage()}: {own / 1e6:.0f} MB in Python, {heap / 1e6:.0f} MB of heap", flush=True)


def data_files(output: Path) -> set[tuple[Path, int]]:
    return {(file, file.stat().st_mtime_ns) for file in output.rglob("*.parquet") if "runs" not in file.parts}


def main(
    data: Path, scratch: Path, size: int = SIZE, settings: Settings = FAST, jobs: Sequence[str] = (*TABLES,)
) -> None:
    sentences = endless_sentences(data)
    warm, whole = (write_csv(scratch / f"{n}.csv", itertools.islice(sentences, n)) for n in (WARM_UP, size))
    logging.getLogger("plainfuse").addHandler(MemoryWatch())
    logging.getLogger("plainfuse").setLevel(logging.INFO)
    seconds = {}
    for job in jobs:
        in_spark(job, warm, settings)
        bare_pace(job, itertools.islice(sentences, WARM_UP))
        before = bare_pace(job, itertools.islice(sentences, size // 20))
        seconds[job], run = in_spark(job, whole, settings)
        parts = ", ".join(f"{name} {spent:.0f}" for name, spent in run["seconds"].items())
        print(
            f"{job}, {run['rows_processed']:,} sentences: {seconds[job]:.0f} s ({parts}); {worker_peak()}", flush=True
        )
        after = bare_pace(job, itertools.islice(sentences, size // 20))
        print(
            f"{job}, bare: {1 / before:.0f} sentences a second before, and {1 / after:.0f} after. "
            f"Spark takes {seconds[job] / size / fmean([before, after]):.2f} times as long.",
            flush=True,
        )
    for job in jobs:
        files = data_files(output_of(job, whole))
        again, _ = in_spark(job, whole, settings)
        written = len(data_files(output_of(job, whole)) - files)
        print(
            f"{job}, again: {again:.1f} s, {again / seconds[job]:.1%} of the first run; {written} data files written",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=int, default=SIZE, metavar="N", help="sentences, such as 1000000")
    parser.add_argument("--jobs", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--set", type=json.loads, default={}, help="settings, as JSON with dotted keys")
    args = parser.parse_args()
    if args.size <= WARM_UP:
        parser.error(f"--size must be more than {WARM_UP}")
    with tempfile.TemporaryDirectory() as folder:
        main(args.data, Path(folder), args.size, with_changes(FAST, args.set), args.jobs)
