"""The commands' Spark session, and Delta's jars for it."""

import logging
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.sql import SparkSession

from plainfuse.errors import ModelError
from plainfuse.models.cache import cache_folder, cached
from plainfuse.spark.deploy.installation import Spark, found_spark
from plainfuse.spark.deploy.site import Properties, given_properties, has_delta, is_one_machine, split_arguments

log = logging.getLogger("plainfuse")
_EXTENSIONS, _CATALOG = "spark.sql.extensions", "spark.sql.catalog.spark_catalog"
DELTA = {
    _EXTENSIONS: "io.delta.sql.DeltaSparkSessionExtension",
    _CATALOG: "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    # VACUUM lists a table's folder in this many tasks, and the default is 10,000.
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "16",
    "spark.sql.legacy.javaCharsets": "true",  # JSON Lines in windows-1252
}
LOGGING = f"-Dlog4j2.configurationFile={(Path(__file__).parent / 'data' / 'log4j2.properties').as_uri()}"
ONE_MACHINE = {
    "spark.master": "local[*]",
    "spark.pyspark.python": sys.executable,
    "spark.pyspark.driver.python": sys.executable,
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


def session(extra: Properties | None = None) -> SparkSession:
    """The session that is running, the one that spark-submit prepared, or an embedded one that logs to `log_file()`."""
    if running := SparkSession.getActiveSession():
        return running
    if "PYSPARK_GATEWAY_PORT" in os.environ:
        _launch({})
        return _started()
    options, _ = split_arguments(shlex.split(os.environ.get("PYSPARK_SUBMIT_ARGS", "")))
    given = given_properties(options, use_this_spark().home) | dict(extra or {})
    ours = {"spark.jars": ",".join(filter(None, [*missing_jars(given), given.get("spark.jars")]))}
    if is_one_machine(given):
        os.environ["PYSPARK_PYTHON"] = sys.executable
        ours |= {key: value for key, value in ONE_MACHINE.items() if key not in given}
    else:
        log.info("Using the site's master, %s", given["spark.master"])
        os.environ["PYSPARK_PYTHON"] = given.get("spark.pyspark.python") or os.getenv("PYSPARK_PYTHON", sys.executable)
        ours["spark.submit.deployMode"] = "client"  # this process is the driver
    with _children_logging():
        try:
            _launch(ours | dict(extra or {}))
        except PySparkRuntimeError:
            raise ModelError(f"Spark's Java process did not start; see {log_file()}") from None
    return _started()


def _launch(properties: Properties) -> None:
    """Starts the JVM with no context yet, as Spark's own shell does, or joins the one of spark-submit."""
    SparkContext._ensure_initialized(conf=SparkConf(loadDefaults=False).setAll(list(properties.items())))


def _started() -> SparkSession:
    """Only the JVM knows every property that the session must add to."""
    class_path = SparkContext._jvm.Thread.currentThread().getContextClassLoader()  # type: ignore[union-attr]
    added = session_properties(dict(SparkConf().getAll()), has_hive_site=bool(class_path.getResource("hive-site.xml")))
    return SparkSession.builder.appName("plainfuse").config(map=dict(added)).getOrCreate()


def session_properties(given: Properties, has_hive_site: bool = False) -> dict[str, str]:
    """What a session needs beyond the site's own properties."""
    ours = {key: value for key, value in DELTA.items() if key not in given}
    extensions = [*re.findall(r"[^\s,]+", given.get(_EXTENSIONS, "")), DELTA[_EXTENSIONS]]
    ours[_EXTENSIONS] = ",".join(dict.fromkeys(extensions))
    if _CATALOG in given and not re.search("delta|unitycatalog", given[_CATALOG], re.IGNORECASE):
        log.warning("%s cannot open Delta tables, so this job uses Delta's spark_catalog", given[_CATALOG])
        ours[_CATALOG] = DELTA[_CATALOG]
    has_metastore = has_hive_site or any(key.endswith("hive.metastore.uris") for key in given)
    if has_metastore and "spark.sql.catalogImplementation" not in given:
        ours["spark.sql.catalogImplementation"] = "hive"
    return ours


def log_file() -> Path:
    return cache_folder() / "spark.log"


def missing_jars(given: Properties) -> list[str]:
    return [] if has_delta(given, found_spark().home) else delta_jars()


def delta_jars() -> list[str]:
    """Spark's own resolver fetches them once, so a mirror set in spark-defaults.conf applies."""
    spark = use_this_spark()

    def install(ivy: Path) -> Path:
        (ivy / "nothing.py").touch()
        command = [f"{spark.home}/bin/spark-submit", "--master", "local", "--deploy-mode", "client"]
        command += ["--packages", spark.delta_package]
        command += ["--exclude-packages", ",".join(f"org.apache.hadoop:{name}" for name in _IN_SPARK)]
        command += ["--conf", f"spark.jars.ivy={ivy}", f"{ivy}/nothing.py"]
        with _children_logging():
            if subprocess.run(command, stdout=2).returncode:
                raise ValueError(f"see {log_file()}")
        return ivy / "jars"

    folder = cached(spark.delta_package.replace(":", "-"), "Maven", install)
    return sorted(str(jar) for jar in folder.glob("io.*.jar") if jar.name.startswith(("io.delta", "io.unitycatalog")))


def use_this_spark() -> Spark:
    """Makes Spark's scripts start the Spark that was found, with this Python as its driver."""
    if not (shutil.which("java") or os.environ.get("JAVA_HOME")):
        raise ModelError("Spark needs Java 17; install it, or set JAVA_HOME")
    spark = found_spark()
    os.environ |= {"SPARK_HOME": str(spark.home), "PYSPARK_DRIVER_PYTHON": sys.executable}
    return spark


@contextmanager
def _children_logging() -> Iterator[None]:
    """Processes started inside write their standard error to the log for as long as they live."""
    sys.stderr.flush()
    log_file().parent.mkdir(parents=True, exist_ok=True)
    with log_file().open("w") as file:
        ours = os.dup(2)
        os.dup2(file.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(ours, 2)
        os.close(ours)
