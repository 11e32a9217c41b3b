"""Bytes rewritten when 1% of a million stored rows change. They are copies of 100 results, to save time."""

from pathlib import Path

from pyspark.sql import functions as F

import plainfuse
from benchmarks.trials.files import live_files
from benchmarks.trials.harness import distinct_sentences
from plainfuse.spark.deploy.session import session


def main(data: Path, scratch: Path) -> None:
    spark, sentences, table = session(), distinct_sentences(data, 100), f"{scratch}/simplifications"
    settings = plainfuse.Settings(profile="fast", tables={"candidates": 0})
    plainfuse.run(
        spark, spark.createDataFrame(enumerate(sentences), "id long, source string"), scratch, settings=settings
    )
    copies = spark.read.format("delta").load(table).crossJoin(spark.range(1, 10_000).toDF("copy"))
    copies = copies.withColumn("id", (100 * F.col("copy") + F.col("id").cast("long")).cast("string")).drop("copy")
    copies.repartition(8).write.format("delta").mode("append").save(table)
    before = live_files(scratch, "simplifications")
    which = (F.col("id") + (F.col("id") % 100 == 0).cast("int")) % 100
    rows = spark.range(1_000_000).select("id", F.get(F.lit(sentences), which.cast("int")).alias("source"))
    done = plainfuse.run(spark, rows, scratch, settings=settings)
    after = live_files(scratch, "simplifications")
    written = sum(size for file, size in after.items() if file not in before)
    print(
        f"{done['rows_processed']:,} of {done['rows_read']:,} rows changed: {written / 1e6:.1f} MB written, "
        f"of a table of {sum(after.values()) / 1e6:.1f} MB."
    )
