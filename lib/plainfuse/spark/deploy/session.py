"""The commands' Spark session, and Delta's jars for it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

from plainfuse.errors import ModelError
from plainfuse.models.cache import cache_folder, cached

DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    # VACUUM lists a table's folder in this many tasks, and the default is 10,000.
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "16",
    "spark.sql.legacy.javaCharsets": "true",  # JSON Lines in windows-1252
}
LOGGING = f"-Dlog4j2.configurationFile={(Path(__file__).parent / 'data' / 'log4j2.properties').as_uri()}"
ONE_MACHINE = {
    "spark.master": "local[*]",
    "spark.driver.memory": "3g",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.ui.explainMode": "simple",  # a small run spends a sixth of its time describing plans for that UI
    "spark.sql.codegen.cache.maxEntries": "2000",  # one chunk's plans need more than the default of 100
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": str(2 * (os.cpu_count() or 1)),
    "spark.databricks.delta.snapshotPartitions": "1",
    # The JVM only moves small plans about; its optimising compiler would take a core from the Python workers.
    "spark.driver.extraJavaOptions": f"-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m {LOGGING}",
}
# Delta depends on these, and Spark already has them.
_IN_SPARK = ("hadoop-client-api", "hadoop-client-runtime")


def session(extra: Mapping[str, str] | None = None) -> SparkSession:
    """The session that spark-submit prepared, or else an embedded one that logs to `log_file()`."""
    builder = SparkSession.builder.appName("plainfuse").config(map=dict(DELTA))
    if "PYSPARK_GATEWAY_PORT" in os.environ:
        return builder.getOrCreate()
    builder = builder.config(map={**ONE_MACHINE, "spark.jars": ",".join(delta_jars()), **(extra or {})})
    with _children_logging():
        return builder.getOrCreate()


def log_file() -> Path:
    return cache_folder() / "spark.log"


def delta_jars() -> list[str]:
    """Spark's own resolver fetches them once, so a mirror set in spark-defaults.conf applies."""
    _use_this_environment()
    spark_version = version("pyspark").rpartition(".")[0]
    package = f"io.delta:delta-spark_{spark_version}_2.13:{version('delta-spark')}"

    def install(ivy: Path) -> Path:
        (ivy / "nothing.py").touch()
        command = [f"{os.environ['SPARK_HOME']}/bin/spark-submit", "--master", "local", "--packages", package]
        command += ["--exclude-packages", ",".join(f"org.apache.hadoop:{name}" for name in _IN_SPARK)]
        command += ["--conf", f"spark.jars.ivy={ivy}", f"{ivy}/nothing.py"]
        with _children_logging():
            if subprocess.run(command, stdout=2).returncode:
                raise ValueError(f"see {log_file()}")
        return ivy / "jars"

    folder = cached(package.replace(":", "-"), "Maven", install)
    return sorted(str(jar) for jar in folder.glob("io.*.jar") if jar.name.startswith(("io.delta", "io.unitycatalog")))


def _use_this_environment() -> None:
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        raise ModelError("Spark needs Java 17 or later; install it, or set JAVA_HOME")
    os.environ["SPARK_HOME"] = str(Path(pyspark.__file__).parent)
    os.environ["PYSPARK_PYTHON"] = os.environ["PYSPARK_DRIVER_PYTHON"] = sys.executable


@contextmanager
def _children_logging() -> Iterator[None]:
    """Processes started inside write their standard error to the log for as long as they live."""
    sys.stderr.flush()
    ours = os.dup(2)
    with log_file().open("w") as log:
        os.dup2(log.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(ours, 2)
        os.close(ours)
