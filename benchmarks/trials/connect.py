"""`plainfuse.run` over Spark Connect, from a catalog table."""

from pathlib import Path

from pyspark.sql import SparkSession

import plainfuse
from benchmarks.trials.harness import EXAMPLE, confs, example_results, free_port, server
from plainfuse.spark.deploy.session import DELTA
from plainfuse.spark.deploy.submission import submit_command


def main(data: Path, scratch: Path) -> None:
    port, settings = free_port(), plainfuse.Settings(profile="fast", tables={"catalog": "plain"})
    binding = {"spark.connect.grpc.binding.address": "127.0.0.1", "spark.connect.grpc.binding.port": str(port)}
    main_class = ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    with server([*submit_command([], settings), *confs(DELTA | binding), *main_class], port, cwd=scratch):
        spark = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
        spark.read.csv(str(EXAMPLE), header=True, escape='"').write.saveAsTable("notices")
        runs = [plainfuse.run(spark, source, scratch / "out", settings=settings) for source in ("notices", EXAMPLE)]
        stored = dict(spark.table("plain.simplifications").select("id", "simplification").collect())
        spark.stop()
    assert stored == example_results(settings), stored
    processed = [run["rows_processed"] for run in runs]
    print(f"Over Spark Connect the results are right. Rows processed by two runs: {processed}")
