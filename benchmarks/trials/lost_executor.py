"""A run that loses an executor, beside an unbroken run."""

import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks.trials.harness import ROOT, SMALL_CLUSTER, confs, contents, distinct_sentences, write_csv


def lose_an_executor(command: list[object]) -> None:
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    next(line for line in process.stdout if line.startswith("Stored the results"))
    time.sleep(3)
    family = psutil.Process(process.pid).children(recursive=True)
    next(member for member in family if "CoarseGrainedExecutorBackend" in " ".join(member.cmdline())).kill()
    process.stdout.read()
    if process.wait():
        raise RuntimeError("the run did not survive")


def main(data: Path, scratch: Path) -> None:
    file = write_csv(scratch / "in.csv", [*distinct_sentences(data, 240), ""])
    job = ["simplify", "--input", file, "--profile", "fast", "--set", "tables.chunk_rows=125", "--output"]
    subprocess.run([sys.executable, "-m", "plainfuse", *job, scratch / "whole"], check=True, capture_output=True)
    options = confs(SMALL_CLUSTER | {"spark.master": "local-cluster[2,1,1024]", "spark.pyspark.python": sys.executable})
    lose_an_executor([ROOT / "spark-submit.sh", *options, *job, scratch / "lost"])
    assert contents(scratch / "lost") == contents(scratch / "whole")
    print("After losing an executor, the tables equal an unbroken run's.")
