"""Pairs for the RankSVM, from a table of ratings."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.features.describe import describe
from plainfuse.input_spec import InputSpec
from plainfuse.ranking.fit import Matrix
from plainfuse.ranking.pairs import SCALES, Rating, pairs, with_source
from plainfuse.ranking.ranker import DIALS
from plainfuse.ranking.study import FOLDS, Pairs
from plainfuse.settings import Models
from plainfuse.spark.columns import expecting, gathered, number, optional
from plainfuse.spark.readers import is_delta, located, own_columns, read_table, require_readable
from plainfuse.spark.store import quoted

TEXTS_PER_SOURCE = 60  # of more rated texts than this, a fixed sample is used


def read_ratings(spark: SparkSession, spec: InputSpec, most: int | None = TEXTS_PER_SOURCE) -> DataFrame:
    """One row for each source: its `rewrites`, and its `rated` texts with their mean ratings."""
    table = read_table(spark, spec, expecting(spec, ["source", "text"], [*SCALES, "origin", "rewrite", "rewrites"]))
    require_readable(table)
    given = {role: optional(table, spec, role) for role in ("source", "text", "origin")}
    found = {role for role in SCALES if spec.names(role)[0] in table.columns}
    if "overall" not in found and len(found) < 2:
        columns = ", ".join(own_columns(table))
        raise InputError(f"ratings need `adequacy` and `simplicity`, or `overall`; the columns are: {columns}")
    numbers = {role: number(table, spec, role, *scale) for role, scale in SCALES.items()}
    means = (
        table.select(
            *(given[role].alias(role) for role in ("source", "text", "origin")),
            *(value.alias(role) for role, value in numbers.items()),
            gathered(table, spec, "rewrite").alias("rewrites"),
        )
        .dropna(subset=["source", "text"])
        .groupBy("source", "text")
        .agg(
            F.coalesce(F.min("origin"), F.lit("rewrite")).alias("origin"),
            F.max("rewrites").alias("rewrites"),
            *(F.round(F.avg(role), 6).alias(role) for role in SCALES),
        )
    )
    rated = F.struct(F.xxhash64("text").alias("order"), "text", "origin", *SCALES)
    return (
        means.groupBy("source")
        .agg(
            F.max("rewrites").alias("rewrites"),
            F.slice(F.array_sort(F.collect_list(rated)), 1, most or 2**30).alias("rated"),
        )
        .localCheckpoint()
    )


def data_version(ratings: DataFrame, spec: InputSpec) -> dict[str, Any]:
    """What a ranker learnt from: the input, its version if it is a Delta folder, and a hash of the mean ratings."""
    spark, path = ratings.sparkSession, located(str(spec.path))
    history = spark.sql(f"DESCRIBE HISTORY delta.{quoted(path)} LIMIT 1").first() if is_delta(spark, path) else None
    summed = ratings.agg(F.bit_xor(F.xxhash64(F.to_json(F.struct("*"))))).collect()[0][0]
    digest = hashlib.sha256(str(summed).encode()).hexdigest()
    return {"input": str(spec.path), "version": history["version"] if history else None, "sha256": digest}


def sampled(
    ratings: DataFrame, names: Sequence[str], models: Models, per_source: int, most: int
) -> tuple[Pairs, Matrix, list[Rating]]:
    """At most `most` pairs, of a fixed sample of the sources; and those sources' rated texts with their features."""

    def described(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for batch in batches:
            features = [
                [
                    [each[name] for name in names]
                    for each in describe(source, list(rewrites), rated_texts(source, rated), names, models)
                ]
                for source, rewrites, rated in batch[["source", "rewrites", "rated"]].itertuples(index=False)
            ]
            yield batch.assign(features=features)

    sources = ratings.withColumn("order", F.xxhash64("source")).sort("order").limit(most)
    # Twice the pairs that are wanted, as some say nothing; the rest need no features.
    size = F.least(F.lit(per_source), F.size("rated") * (F.size("rated") + 1) / 2)
    earlier = F.sum(size).over(Window.partitionBy(F.lit(0)).orderBy("order")) - size
    sources = sources.withColumn("wanted", earlier < 2 * most).where("wanted").repartition(16)
    schema = sources.withColumn("features", F.lit(None).cast("array<array<double>>")).schema
    found, features, texts = [], [], []
    for row in sorted(sources.mapInPandas(described, schema).collect(), key=lambda row: row["order"]):
        group, matrix = rated_texts(row["source"], row["rated"]), np.array(row["features"])
        found += [
            (matrix[p.first] - matrix[p.second], p.preference, row["order"] % FOLDS) for p in pairs(group, per_source)
        ]
        features += row["features"][1:]
        texts += group[1:]
    differences, preferences, folds = (np.array([pair[at] for pair in found[:most]]) for at in range(3))
    chosen = Pairs(names, differences.reshape(-1, len(names)), preferences.reshape(-1, len(DIALS)), folds)
    return chosen, np.array(features), texts


def rated_texts(source: str, rated: Iterable[Any]) -> list[Rating]:
    """From a row of `read_ratings`; the source is first."""
    scores = ({role: None if pd.isna(each[role]) else each[role] for role in SCALES} for each in rated)
    return with_source(
        source, [Rating(each["text"], each["origin"], **its) for each, its in zip(rated, scores, strict=True)]
    )
