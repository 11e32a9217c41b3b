import csv
import json
import subprocess
import sys
from pathlib import Path

from deltalake import DeltaTable

import plainfuse
from benchmarks.trials.harness import write_rows
from plainfuse import Settings

ROOT = Path(__file__).parents[2]

# Stands between the executors and Python. It hides the driver's models, and notes what each worker does.
WATCHER = """
import json, os, sys

def watch(event, arguments):
    opened = str(arguments[0]) if event == "open" else ""
    if opened.endswith("tagger/model") or (event == "import" and arguments[0] == "plainfuse.backends.keras.runtime"):
        note = [os.getpid(), opened or "keras", sys.modules["plainfuse"].__file__, os.getenv("CUDA_VISIBLE_DEVICES")]
        print(json.dumps(note), file=open({log!r}, "a"), flush=True)

if "SPARK_EXECUTOR_ID" in os.environ or os.getenv("WATCHED"):
    sys.addaudithook(watch)
"""


def test_executors_get_code_and_models_from_the_driver_and_a_gpu_from_spark(tmp_path):
    """Separate executor processes, with a stand-in for the GPU."""
    rows = list(csv.reader((ROOT / "examples/notices.csv").read_text(encoding="utf-8").splitlines()))[:4]
    write_rows(tmp_path / "in.csv", rows)
    (tmp_path / "sitecustomize.py").write_text(WATCHER.format(log=str(tmp_path / "log")))
    (tmp_path / "gpus.sh").write_text("""#!/bin/sh\necho '{"name": "gpu", "addresses": ["7"]}'""")
    (tmp_path / "gpus.sh").chmod(0o755)
    properties = {
        "pyspark.python": sys.executable,
        "executorEnv.PYTHONPATH": tmp_path,
        "executorEnv.WATCHED": 1,
        "executorEnv.PLAINFUSE_CACHE": tmp_path / "nothing",
        "executorEnv.HF_HOME": tmp_path / "nothing",
        "executorEnv.HF_HUB_OFFLINE": 1,
        "worker.resource.gpu.amount": 1,
        "worker.resource.gpu.discoveryScript": tmp_path / "gpus.sh",
        "executor.resource.gpu.amount": 1,
        "executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "driver.host": "127.0.0.1",
        "ui.enabled": "false",
        "sql.shuffle.partitions": 1,
        "databricks.delta.snapshotPartitions": 1,
    }
    (tmp_path / "a.conf").write_text("\n".join(f"spark.{key} {value}" for key, value in properties.items()))
    options = ["--master", "local-cluster[1,1,1024]", "--properties-file", "a.conf"]
    job = ["simplify", "--input", tmp_path / "in.csv", "--output", tmp_path / "out", "--set", "tables.partitions=2"]
    job += ["--candidates", "rewrites,fusion", "--set", "guards.entailment=0", "--set", "tables.candidates=2"]
    done = subprocess.run([ROOT / "spark-submit.sh", *options, *job], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]

    stored = DeltaTable(tmp_path / "out/simplifications").to_pandas().set_index("id")["simplification"].to_dict()
    settings = Settings(candidates="rewrites,fusion", guards={"entailment": 0})
    assert stored == {id: plainfuse.simplify(source, rest, settings=settings) for id, source, *rest in rows[1:]}
    assert len(DeltaTable(tmp_path / "out/candidates").to_pandas()) == 6
    notes = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert len(notes) == len({(worker, what) for worker, what, *_ in notes}), "a worker loaded a model twice"
    assert all(".zip/plainfuse/" in code for _, _, code, _ in notes)
    assert {gpu for _, what, _, gpu in notes if what == "keras"} == {"7"}
