"""Files after 30 small runs."""

from pathlib import Path

from deltalake import DeltaTable

import plainfuse
from benchmarks.trials.harness import distinct_sentences
from plainfuse.spark.deploy.session import session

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
