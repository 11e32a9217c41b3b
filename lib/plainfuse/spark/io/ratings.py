"""A table of ratings, as each source's rated texts."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.ranking.pairs import SCALES, Rating, with_source
from plainfuse.spark.io.columns import expecting, gathered, number, optional
from plainfuse.spark.io.readers import own_columns, read_whole

TEXTS_PER_SOURCE = 60  # of more rated texts than this, a fixed sample is used


def read_ratings(spark: SparkSession, spec: InputSpec, most: int | None = TEXTS_PER_SOURCE) -> DataFrame:
    """One row for each source: its `rewrites`, and its `rated` texts with their mean ratings."""
    table = read_whole(spark, spec, expecting(spec, ["source", "text"], [*SCALES, "origin", "rewrite", "rewrites"]))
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


def rated_texts(source: str, rated: Iterable[Any]) -> list[Rating]:
    """From a row of `read_ratings`; the source is first."""
    ratings = []
    for each in rated:
        scores = {role: None if pd.isna(each[role]) else each[role] for role in SCALES}
        ratings.append(Rating(each["text"], each["origin"], **scores))
    return with_source(source, ratings)
