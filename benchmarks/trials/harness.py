"""Inputs, servers and comparisons that the trials share."""

import csv
import random
import socket
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

import psutil
from deltalake import DeltaTable

import plainfuse
from benchmarks.corpora import TUNING, Item, asset, detokenised, lines
from plainfuse.spark.tables.schemas import RUNS, TABLES, Table

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/notices.csv"
_OF_A_RUN = ("run_id", "processed_at", "decided_at", "waited")
# For executors and drivers that share two cores.
SMALL_CLUSTER = {
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "2",
    "spark.databricks.delta.snapshotPartitions": "1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
}


def confs(properties: dict[str, str]) -> list[str]:
    return [part for key, value in properties.items() for part in ("--conf", f"{key}={value}")]


def fifty(data: Path) -> list[Item]:
    return random.Random(0).sample(asset(data, "valid", given=4)[TUNING], 50)


def wiki_sentences(data: Path) -> list[str]:
    pairs = (line.split("\t") for file in sorted(data.glob("wikisplit/*.tsv.gz")) for line in lines(file))
    return sorted({detokenised(text) for long, short in pairs for text in (long, *short.split("<::::>"))})


def distinct_sentences(data: Path, count: int) -> list[str]:
    return random.Random(0).sample(wiki_sentences(data), count)


def write_rows(file: Path, rows: Iterable[Sequence[object]]) -> Path:
    with file.open("w", encoding="utf-8", newline="") as opened:
        csv.writer(opened).writerows(rows)
    return file


def write_csv(file: Path, sentences: Iterable[str]) -> Path:
    return write_rows(file, chain([("id", "source")], enumerate(sentences)))


def example_results(settings: plainfuse.Settings, rows: int | None = None) -> dict[str, str]:
    """What the example must come to, worked out with no Spark."""
    notices = list(csv.reader(EXAMPLE.read_text(encoding="utf-8").splitlines()))[1:][:rows]
    return {id: plainfuse.simplify(source, rewrites, settings=settings) for id, source, *rewrites in notices}


def stored_rows(output: Path) -> Iterator[tuple[Table, list[dict]]]:
    """Of each table that is there, but `runs`."""
    for table in TABLES:
        if table is not RUNS and any((output / table.name).glob("_delta_log/*.json")):
            yield table, DeltaTable(output / table.name).to_pyarrow_table().to_pylist()


def contents(output: Path) -> dict[str, list[str]]:
    """The tables' rows, without run ids and times."""
    return {
        table.name: sorted(repr({k: v for k, v in row.items() if k not in _OF_A_RUN}) for row in rows)
        for table, rows in stored_rows(output)
    }


def stored_keys(output: Path) -> set[tuple]:
    return {(table.name, *map(row.get, table.key)) for table, rows in stored_rows(output) for row in rows}


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def kill_tree(process: subprocess.Popen) -> None:
    with suppress(psutil.NoSuchProcess):
        for member in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


@contextmanager
def server(command: Sequence[object], port: int, **options: object) -> Iterator[None]:
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT, **options)
    try:
        while True:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            if process.poll() is not None:
                raise RuntimeError(f"{command[0]} exited with {process.returncode}")
            time.sleep(0.5)
        yield
    finally:
        kill_tree(process)
