"""`best` on a standalone master and worker that have Spark and a bare Python, no plainfuse, and a stand-in GPU."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pyspark
from deltalake import DeltaTable

from benchmarks.trials.harness import EXAMPLE, ROOT, SMALL_CLUSTER, confs, example_results, free_port, server
from plainfuse import Settings

ROWS = 4


def main(data: Path, scratch: Path) -> None:
    home = Path(pyspark.__file__).parent
    (scratch / "gpus.sh").write_text("""#!/bin/sh\necho '{"name": "gpu", "addresses": ["0"]}'""")
    (scratch / "gpus.sh").chmod(0o755)
    (scratch / "in.csv").write_text("".join(EXAMPLE.read_text("utf-8").splitlines(True)[: ROWS + 1]), "utf-8")
    bare = {
        "PATH": f"{sys.base_prefix}/bin:/usr/bin:/bin",
        "HOME": str(scratch),
        "HF_HUB_OFFLINE": "1",
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
        "SPARK_WORKER_OPTS": "-Dspark.worker.resource.gpu.amount=1 "
        f"-Dspark.worker.resource.gpu.discoveryScript={scratch}/gpus.sh",
    } | {name: os.environ[name] for name in ("JAVA_HOME",) if name in os.environ}
    ports = [free_port() for _ in range(3)]
    url, start = f"spark://127.0.0.1:{ports[0]}", home / "bin/spark-class"
    master = [start, "org.apache.spark.deploy.master.Master", "--port", ports[0], "--webui-port", ports[1]]
    worker = [start, "org.apache.spark.deploy.worker.Worker", "--webui-port", ports[2], "-c", 2, "-d", scratch / "work"]
    with (
        server([*master, "--host", "127.0.0.1"], ports[0], env=bare),
        server([*worker, "--host", "127.0.0.1", url], ports[2], env=bare),
    ):
        properties = SMALL_CLUSTER | {"spark.executor.cores": "2", "spark.executor.resource.gpu.amount": "1"}
        options = ["--properties-file", ROOT / "conf/standalone.conf", "--master", url, *confs(properties)]
        job = ["simplify", "--input", scratch / "in.csv", "--output", scratch / "out"]
        started = time.perf_counter()
        subprocess.run([ROOT / "spark-submit.sh", *options, *job], cwd=scratch, check=True, stderr=subprocess.DEVNULL)
        seconds = time.perf_counter() - started
    stored = DeltaTable(scratch / "out/simplifications").to_pandas().set_index("id")["simplification"].to_dict()
    assert stored == example_results(Settings(), ROWS), stored
    print(f"Standalone, with packing: {seconds:.0f} s. The results are right.")
