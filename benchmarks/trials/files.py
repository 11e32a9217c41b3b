"""Files after 30 small runs, and bytes rewritten when 1% of a million stored rows change."""

from pathlib import Path

from deltalake import DeltaTable
from pyspark.sql import functions as F

import plainfuse
from benchmarks.trials.harness import distinct_sentences
from plainfuse.spark.session import session

TABLES = ("simplifications", "candidates", "runs")


def live_files(output: Path, name: str) -> dict[str, int]:
    return {uri: Path(uri).stat().st_size for uri in DeltaTable(output / name).file_uris()}


def main(data: Path, scratch: Path) -> None:
    spark, sentences = session({"spark.sql.shuffle.partitions": "200"}), distinct_sentences(data, 600)
    most = dict.fromkeys(TABLES, 0)
    for run in range(30):
        rows = spark.createDataFrame([(text,) for text in sentences[20 * run : 20 * run + 20]], "source string")
        plainfuse.run(spark, rows, scratch / "small", settings=plainfuse.Settings(profile="fast"))
        most = {name: max(most[name], len(live_files(scratch / "small", name))) for name in TABLES}
    print(f"The most live files during 30 runs of 20 rows, with 200 shuffle partitions: {most}", flush=True)

    spark.conf.set("spark.sql.shuffle.partitions", "8")
    # A million ids share 600 sentences, so that little is computed.
    settings = plainfuse.Settings(profile="fast", tables={"candidates": 0, "chunk_rows": 250_000})
    sizes = []
    for shift in (0, 1):
        which = (F.col("id") + shift * (F.col("id") % 100 == 0).cast("int")) % len(sentences)
        rows = spark.range(1_000_000).select("id", F.get(F.lit(sentences), which.cast("int")).alias("source"))
        done = plainfuse.run(spark, rows, scratch / "large", settings=settings)
        sizes.append(live_files(scratch / "large", "simplifications"))
    written = sum(size for file, size in sizes[1].items() if file not in sizes[0])
    print(
        f"{done['rows_processed']:,} of {done['rows_read']:,} rows changed: {written / 1e6:.1f} MB written, "
        f"of a table of {sum(sizes[1].values()) / 1e6:.1f} MB."
    )
