"""`simplify` on a one-node YARN, with its input and tables in HDFS: client mode, cluster mode, and a stand-in GPU."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from deltalake import DeltaTable

import plainfuse
from benchmarks.trials.hadoop import GPU, SMALL_JVM, Hadoop, one_node, require_loopback
from benchmarks.trials.harness import EXAMPLE, ROOT, SMALL_CLUSTER, confs, example_results, kill_tree, write_csv
from plainfuse import Settings
from plainfuse.models.resolver import model_bytes

SOURCES = [f"Residents must purchase approximately {count} permits prior to the works." for count in (10, 20, 30, 40)]
# Each is named by a relative path, which means nothing in a container.
NAMED_FILES = {
    "settings.toml": b'profile = "fast"\nsimplicity = 0.7\nllm.style = "style.txt"\nmodels.ranker = "mine.json"',
    "style.txt": b"Be brief.",
    "glossary.csv": b"term,replacement\npurchase,\npermits,passes",
    "mine.json": model_bytes("ranker-plain"),
}
NAMED = ["--config", "settings.toml", "--glossary", "glossary.csv"]
AS_NAMED = Settings(
    profile="fast", simplicity=0.7, glossary={"protect": ["purchase"], "replace": {"permits": "passes"}}
)
# `best` with two small networks, as the writer and the checker would need 5 GB beside the cluster.
LIGHT_BEST = ["--candidates", "rewrites,fusion", "--ranker", "ranker-best", "--set", "guards.enabled=false"]
AS_LIGHT_BEST = Settings(candidates="rewrites,fusion", models={"ranker": "ranker-best"}, guards={"enabled": False})
GPU_ROWS = 3
# On the executors' PYTHONPATH. It notes the GPU that a worker has when it loads Keras.
WATCHER = """
import os, sys

def watch(event, arguments):
    if event == "import" and arguments[0] == "plainfuse.backends.keras.runtime":
        print(os.getenv("CUDA_VISIBLE_DEVICES"), file=open({log!r}, "a"), flush=True)

sys.addaudithook(watch)
"""
_LONGEST_JOB = 30 * 60  # seconds; YARN would wait for ever for a container that it cannot give
_SMALL = {key: value for key, value in SMALL_CLUSTER.items() if key != "spark.driver.host"} | {
    "spark.executor.cores": "1",
    "spark.executor.memory": "600m",
    "spark.driver.memory": "700m",
    "spark.executor.instances": "1",
    "spark.dynamicAllocation.maxExecutors": "1",
    "spark.driver.extraJavaOptions": SMALL_JVM,
    "spark.executor.extraJavaOptions": SMALL_JVM,
    "spark.yarn.am.extraJavaOptions": SMALL_JVM,
    # On a busy machine, a container's Python is slow to start.
    "spark.yarn.am.waitTime": "10min",
    "spark.python.authenticate.socketTimeout": "5min",
}
_OWN_PYTHON = confs({"spark.pyspark.python": sys.executable})  # it has the libraries, so they are not sent again


def submit(hadoop: Hadoop, folder: Path, *arguments: object) -> tuple[int, str]:
    """The exit code of spark-submit.sh, run in the folder, and what it printed."""
    # Spark would hand this machine's PYTHONPATH to the containers, and so hide an archive that was not sent.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    variables |= {"HADOOP_CONF_DIR": str(hadoop.conf), "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_SUBMIT_OPTS": SMALL_JVM}
    site = confs(_SMALL | hadoop.spark_defaults)
    log, deadline = hadoop.logs / "submit.log", time.monotonic() + _LONGEST_JOB
    with log.open("w") as file:
        command = [ROOT / "spark-submit.sh", *site, *arguments]
        job = subprocess.Popen(command, cwd=folder, env=variables, stdout=file, stderr=file)
    try:
        while job.poll() is None:
            assert time.monotonic() < deadline, log.read_text()[-3_000:]
            require_loopback()
            time.sleep(5)
    finally:
        kill_tree(job)
    return job.returncode, log.read_text()


def drivers_output(hadoop: Hadoop) -> str:
    """Of the last job in cluster mode."""
    return max(hadoop.logs.glob("application_*/container_*_000001/stdout")).read_text()


def on_yarn(mode: str) -> list[object]:
    return ["--properties-file", ROOT / "conf/yarn.conf", "--deploy-mode", mode]


def fetched(hadoop: Hadoop, output: str, scratch: Path) -> Path:
    shutil.rmtree(scratch / "tables", ignore_errors=True)
    hadoop.files("-get", output, scratch / "tables")
    return scratch / "tables"


def results(output: Path) -> dict[str, str]:
    return DeltaTable(output / "simplifications").to_pandas().set_index("id")["simplification"].to_dict()


def prepare(hadoop: Hadoop, scratch: Path) -> None:
    for name, content in NAMED_FILES.items():
        (scratch / name).write_bytes(content)
    (scratch / "gpu.csv").write_bytes(b"".join(EXAMPLE.read_bytes().splitlines(True)[: GPU_ROWS + 1]))
    inputs = write_csv(scratch / "cluster.csv", SOURCES[:2]), write_csv(scratch / "client.csv", SOURCES)
    hadoop.files("-put", *inputs, scratch / "gpu.csv", "/")


def with_named_files(hadoop: Hadoop, scratch: Path, mode: str, *options: str, current: int) -> None:
    """Two rows are new. The others count as current only if this driver has the same settings and models."""
    job = ["simplify", "--input", f"hdfs:///{mode}.csv", "--output", "hdfs:///out", *NAMED]
    code, printed = submit(hadoop, scratch, *on_yarn(mode), *options, *job)
    assert code == 0, printed[-3_000:]
    assert "Tables are in hdfs:///out" in (printed if mode == "client" else drivers_output(hadoop))
    output = fetched(hadoop, "/out", scratch)
    right = plainfuse.simplify(SOURCES[: current + 2], settings=AS_NAMED)
    assert all("purchase" in text and "passes" in text for text in right), "the glossary must show in the results"
    assert results(output) == {str(id): text for id, text in enumerate(right)}, results(output)
    run = DeltaTable(output / "runs").to_pandas().sort_values("started_at").iloc[-1]
    assert (run["status"], run["rows_processed"], run["rows_current"]) == ("succeeded", 2, current), run
    print(f"In {mode} mode, the named files were used and the results are right.", flush=True)


def refusals(hadoop: Hadoop, scratch: Path) -> None:
    jobs = sorted(hadoop.logs.glob("application_*"))
    for input, output, reason in (("hdfs:///cluster.csv", "out", "lost"), ("cluster.csv", "hdfs:///out", "not sent")):
        code, printed = submit(hadoop, scratch, *on_yarn("cluster"), "simplify", "--input", input, "--output", output)
        assert code == 2 and reason in printed and len(printed.splitlines()) == 1, printed
    assert sorted(hadoop.logs.glob("application_*")) == jobs
    print("In cluster mode, a local output and a local input were refused before YARN was asked.", flush=True)


def failure(hadoop: Hadoop, scratch: Path) -> None:
    job = ["simplify", "--input", "hdfs:///nowhere.csv", "--output", "hdfs:///out", "--profile", "fast"]
    code, printed = submit(hadoop, scratch, *on_yarn("cluster"), *_OWN_PYTHON, *job)
    assert code == 1, printed[-3_000:]
    assert "plainfuse: no file, folder or table at hdfs:///nowhere.csv" in drivers_output(hadoop)
    print("A driver that failed in the cluster gave exit code 1, and its reason is in its log.", flush=True)


def with_a_gpu(hadoop: Hadoop, scratch: Path) -> Path:
    """From the repository's root, where conf/gpu.conf looks for its script. Returns the tables."""
    both = scratch / "yarn-and-gpu.conf"
    both.write_text((ROOT / "conf/yarn.conf").read_text() + (ROOT / "conf/gpu.conf").read_text())
    (scratch / "watcher").mkdir()
    (scratch / "watcher/sitecustomize.py").write_text(WATCHER.format(log=str(scratch / "gpus")))
    options = ["--properties-file", both, "--deploy-mode", "cluster", *_OWN_PYTHON]
    options += confs({"spark.executorEnv.PYTHONPATH": f"{scratch}/watcher"})
    job = ["simplify", "--input", "hdfs:///gpu.csv", "--output", "hdfs:///gpu", "--set", "tables.partitions=1"]
    code, printed = submit(hadoop, ROOT, *options, *job, *LIGHT_BEST)
    assert code == 0, printed[-3_000:]
    assert set((scratch / "gpus").read_text().split()) == {GPU}
    return fetched(hadoop, "/gpu", scratch)


def main(data: Path, scratch: Path) -> None:
    with one_node(scratch / "hadoop") as hadoop:
        prepare(hadoop, scratch)
        refusals(hadoop, scratch)
        with_named_files(hadoop, scratch, "cluster", current=0)
        with_named_files(hadoop, scratch, "client", *_OWN_PYTHON, current=2)
        failure(hadoop, scratch)
        output = with_a_gpu(hadoop, scratch)
    assert not (hadoop.home / ".cache/plainfuse").exists(), "a container fetched what it should have been sent"
    assert results(output) == example_results(AS_LIGHT_BEST, GPU_ROWS), results(output)
    print("With conf/gpu.conf, the networks were given the node's GPU and the results are right.")
