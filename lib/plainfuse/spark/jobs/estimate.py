"""How long the pending work would take."""

from pyspark.sql import functions as F

from plainfuse.settings import Settings, with_changes
from plainfuse.spark.jobs.pending import Pending, characters
from plainfuse.spark.jobs.steps import computed
from plainfuse.spark.tables.kinds import Kind
from plainfuse.spark.tables.run_log import Run
from plainfuse.spark.tables.schemas import RUNS
from plainfuse.spark.tables.store import Store

_TELLING_RUN = 200  # rows; a smaller run is mostly the loading of models
_SAMPLE = 12  # texts


def estimated_seconds(pending: Pending, texts: int, store: Store, kind: Kind, settings: Settings, run: Run) -> float:
    """At the pace of the last like run. With none, a few of the texts are timed, and shared among the cores."""
    if not texts:
        return 0.0
    alike = store.read(RUNS).where((F.col("signature") == run.signature) & (F.col("rows_processed") >= _TELLING_RUN))
    if last := alike.sort(F.desc("started_at")).first():
        rows = run.rows_left * texts / pending.texts
        return rows * (last["seconds"]["compute"] + last["seconds"]["publish"]) / last["rows_processed"]
    sample = pending.frame.sort("result_key").limit(_SAMPLE).withColumn("source", F.substring("source", 1, 2_000))
    alone = with_changes(settings, {"tables.partitions": 1})
    seconds = F.aggregate(F.map_values("work.seconds"), F.lit(0.0), lambda total, step: total + step)
    timed = computed(sample, 0, alone, kind).join(sample, "result_key", "inner")
    # The median, as the first texts pay for loading the models.
    pace = timed.agg(F.median(seconds / characters())).collect()[0][0]
    length = pending.frame.agg(F.avg(characters())).collect()[0][0]
    return texts * length * pace / _cores(store)


def _cores(store: Store) -> int:
    """A range has as many partitions as the cluster has task slots."""
    return store.spark.range(100_000).select(F.spark_partition_id()).distinct().count()
