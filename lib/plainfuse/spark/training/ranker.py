"""Pairs for the RankSVM, from a table of ratings."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.features.describe import describe, models_behind
from plainfuse.input_spec import InputSpec
from plainfuse.ranking.fit import accuracy, fit
from plainfuse.ranking.pairs import SCALES, Rating, pairs, with_source
from plainfuse.ranking.ranker import DIALS, Ranker
from plainfuse.settings import Models
from plainfuse.spark.columns import expecting, gathered, optional
from plainfuse.spark.readers import FILE, LINE, read_table, require_readable

TEXTS_PER_SOURCE = 60  # of more rated texts than this, a fixed sample is used
_PAIR = "order long, held_out boolean, difference array<double>, preference array<double>"


def read_ratings(spark: SparkSession, spec: InputSpec) -> DataFrame:
    """One row for each source: its `rewrites`, and its `rated` texts with their mean ratings."""
    table = read_table(spark, spec, expecting(spec, ["source", "text"], [*SCALES, "origin", "rewrite", "rewrites"]))
    require_readable(table)
    given = {role: optional(table, spec, role) for role in ("source", "text", "origin", *SCALES)}
    found = {role for role in SCALES if spec.names(role)[0] in table.columns}
    if "overall" not in found and len(found) < 2:
        columns = ", ".join(name for name in table.columns if not name.startswith("_"))
        raise InputError(f"ratings need `adequacy` and `simplicity`, or `overall`; the columns are: {columns}")
    numbers = {role: F.translate(given[role], ",−", ".-").try_cast("double") for role in SCALES}
    for role, (low, high) in SCALES.items():
        wrong = given[role].isNotNull() & ~F.coalesce(numbers[role].between(low, high), F.lit(False))
        if bad := table.where(wrong).select(F.concat_ws(":", FILE, LINE), given[role]).first():
            raise InputError(f"{bad[0]}: {role} is {bad[1]!r}; it must be a number from {low} to {high}")
    means = (
        table.select(
            *(given[role].alias(role) for role in ("source", "text", "origin")),
            *(number.alias(role) for role, number in numbers.items()),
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
    return means.groupBy("source").agg(
        F.max("rewrites").alias("rewrites"),
        F.slice(F.array_sort(F.collect_list(rated)), 1, TEXTS_PER_SOURCE).alias("rated"),
    )


def train_ranker(ratings: DataFrame, names: Sequence[str], models: Models, per_source: int, most: int) -> Ranker:
    """Fit to at most `most` pairs. The accuracy is that of a second fit, on the fifth of the sources it left out."""
    behind = models_behind(names, models)

    def paired(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for batch in batches:
            for source, rewrites, rated, order in batch.itertuples(index=False):
                group = with_source(source, [_rating(fields) for fields in rated])
                described = describe(source, list(rewrites), group, names, models)
                features = np.array([[each[name] for name in names] for each in described])
                rows = [
                    (
                        hash((order, p.first, p.second)),
                        order % 5 == 0,
                        features[p.first] - features[p.second],
                        p.preference,
                    )
                    for p in pairs(group, per_source)
                ]
                if rows:
                    yield pd.DataFrame(rows, columns=["order", "held_out", "difference", "preference"])

    sources = ratings.select("source", "rewrites", "rated", F.xxhash64("source").alias("order"))
    sample = sources.sort("order").limit(most).repartition(16).mapInPandas(paired, _PAIR)
    found: pd.DataFrame = sample.sort("order").limit(most).toPandas()
    differences = np.array(list(found["difference"])).reshape(-1, len(names))
    preferences = np.array(list(found["preference"])).reshape(-1, len(DIALS))
    held_out = found["held_out"].to_numpy(dtype=bool)
    ranker = fit(names, differences, preferences)
    training: dict[str, object] = {"pairs": len(found)}
    if held_out.any() and not held_out.all():
        trial = fit(names, differences[~held_out], preferences[~held_out])
        training["accuracy"] = accuracy(trial, differences[held_out], preferences[held_out])
    return ranker.model_copy(update={"models": behind, "training": training})


def _rating(fields: dict) -> Rating:
    scores = {role: None if pd.isna(fields[role]) else fields[role] for role in SCALES}
    return Rating(fields["text"], fields["origin"], **scores)
