"""Which texts need work."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.settings import Settings
from plainfuse.spark.schemas import REWRITES, Table
from plainfuse.spark.store import Store


def with_stored_rewrites(texts: DataFrame, store: Store) -> DataFrame:
    stored = store.read(REWRITES).groupBy("id").agg(F.collect_list(F.struct("source", "text")).alias("stored"))
    fitting = F.filter("stored", lambda one: one["source"].isNull() | (one["source"] == F.col("source")))
    more = F.coalesce(F.array_compact(fitting["text"]), F.array())
    rewrites = F.array_sort(F.array_union("rewrites", more))
    return texts.join(stored, "id", "left").withColumn("rewrites", rewrites).drop("stored")


def with_currency(texts: DataFrame, store: Store, results: Table, settings: Settings, signature: str) -> DataFrame:
    """Adds `result_key`, and `state`: current (stored at every level asked for), stale or new."""
    content = F.to_json(F.struct("source", "rewrites", "category", F.lit(signature).alias("signature")))
    texts = texts.withColumn("result_key", F.substring(F.sha2(content, 256), 1, 32))
    kept = F.struct(F.lit(True).alias("_"), *texts.select("kept.*").columns[1:])
    stored = (
        store.read(results)
        .where(F.col("simplicity").isin(*settings.simplicity))
        .groupBy("id")
        .agg(F.collect_list(F.concat("result_key", F.to_json(kept))).alias("stored"))
    )
    matching = F.filter("stored", lambda one: one == F.concat("result_key", F.to_json("kept")))
    state = (
        F.when(F.col("stored").isNull(), "new")
        .when(F.size(matching) == len(settings.simplicity), "current")
        .otherwise("stale")
    )
    return texts.join(stored, "id", "left").withColumn("state", state).drop("stored")
