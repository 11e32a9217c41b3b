"""Joins what people wrote, rated and approved to the input's texts."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from plainfuse.ranking.pairs import SCALES
from plainfuse.settings import Settings
from plainfuse.spark.io.columns import derived_id, trimmed
from plainfuse.spark.nulls import null_if, null_of
from plainfuse.spark.tables.schemas import APPROVALS, DECISIONS, RATINGS, REWRITES
from plainfuse.spark.tables.store import Store


def with_answers(texts: DataFrame, store: Store, settings: Settings) -> DataFrame:
    """Adds to `rewrites`, and fills in `ratings` and `approved`. An answer counts while its source is unchanged."""

    def fitting(one: Column) -> Column:
        return one["source"].isNull() | (trimmed(one["source"]) == trimmed(F.col("source")))

    if not (rewrites := store.read(REWRITES)).isEmpty():
        more = F.transform(
            F.filter("stored", lambda one: fitting(one) & one["text"].isNotNull()),
            lambda one: F.struct(one["text"].alias("text"), one["author"].alias("author")),
        )
        texts = _with_stored(texts, rewrites).withColumn("rewrites", F.array_sort(F.array_union("rewrites", more)))
    if settings.ratings.choose and not (ratings := store.read(RATINGS)).isEmpty():
        # A long text's sentences are rated one by one.
        found = F.filter("stored", lambda one: F.contains("source", one["source"]))
        texts = _with_stored(texts, _means(ratings)).withColumn(
            "ratings", F.when(F.size(found) > 0, F.array_sort(found))
        )
    if not (approvals := store.read(APPROVALS)).isEmpty():
        texts = _with_stored(texts, approvals).withColumn("approved", F.get(F.filter("stored", fitting), 0)["text"])
    return texts.drop("stored")


def with_decisions(documents: DataFrame, passages: DataFrame, store: Store) -> DataFrame:
    """Adds `decisions`, given each document's passages as `id` and `source`. Those are not read if there are none.

    For a passage, they are those made in its document, and one with no `occurrence` that stands in for them: the
    document's latest, or else the corpus's. Of two that came in one import, the one that keeps the source counts.
    """
    if (made := store.read(DECISIONS)).isEmpty():
        return documents.withColumn("decisions", null_of("string"))
    latest = F.max(F.struct("decided_at", F.col("text") == F.col("source"), "text"))["text"]
    shared = F.struct("source", F.coalesce("here", "anywhere").alias("text"), null_of("string").alias("occurrence"))
    own = F.collect_list(F.struct("source", "text", "occurrence")).alias("own")
    found = (
        passages.distinct()
        .join(made.where("is_shared").groupBy("source").agg(latest.alias("anywhere")), "source", "left")
        .join(made.where("is_shared").groupBy("id", "source").agg(latest.alias("here")), ["id", "source"], "left")
        .join(made.groupBy("id", "source").agg(own), ["id", "source"], "left")
        .where("anywhere is not null or own is not null")
    )
    of_one = F.concat(F.coalesce("own", F.array()), F.filter(F.array(shared), lambda one: one["text"].isNotNull()))
    by_document = found.groupBy("id").agg(F.array_sort(F.flatten(F.collect_list(of_one))).alias("decisions"))
    return documents.join(by_document, "id", "left")


def _with_stored(texts: DataFrame, answers: DataFrame) -> DataFrame:
    """Adds `stored`: the answers under the text's id, then those that came with no id and so have their source's."""
    answer = F.struct(*(name for name in answers.columns if name != "id"))
    grouped = answers.groupBy("id").agg(F.collect_list(answer))
    texts = texts.withColumn("derived", null_if(derived_id(trimmed(F.col("source"))), F.col("id")))
    for key in ("id", "derived"):
        texts = texts.join(grouped.toDF(key, f"by_{key}"), key, "left")
    stored = F.flatten(F.array_compact(F.array("by_id", "by_derived")))
    return texts.withColumn("stored", stored).drop("derived", "by_id", "by_derived")


def _means(ratings: DataFrame) -> DataFrame:
    origin = F.when(F.col("origin").isin("fusion", "grammar", "model"), F.col("origin")).otherwise("rewrite")
    rows = ratings.withColumns({name: trimmed(F.col(name)) for name in ("source", "text")})
    means = (F.round(F.avg(scale), 6).alias(scale) for scale in ("adequacy", "simplicity"))
    in_range = F.col("adequacy").between(*SCALES["adequacy"]) & F.col("simplicity").between(*SCALES["simplicity"])
    return rows.groupBy("id", "source", "text").agg(F.min(origin).alias("origin"), *means).dropna().where(in_range)
