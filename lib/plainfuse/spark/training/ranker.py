"""Pairs for the RankSVM, from a table of ratings."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from plainfuse.files.input_spec import InputSpec
from plainfuse.files.paths import located
from plainfuse.ranking.features.describe import describe
from plainfuse.ranking.fit import Matrix
from plainfuse.ranking.pairs import Rating, pairs
from plainfuse.ranking.ranker import DIALS
from plainfuse.ranking.study import FOLDS, Pairs
from plainfuse.settings import Models
from plainfuse.spark.io.locations import is_delta
from plainfuse.spark.io.ratings import rated_texts
from plainfuse.spark.nulls import null_of
from plainfuse.spark.quoting import quoted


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
            features = []
            for source, rewrites, rated in batch[["source", "rewrites", "rated"]].itertuples(index=False):
                of_texts = describe(source, list(rewrites), rated_texts(source, rated), names, models)
                features.append([[each[name] for name in names] for each in of_texts])
            yield batch.assign(features=features)

    sources = ratings.withColumn("order", F.xxhash64("source")).sort("order").limit(most)
    # Twice the pairs that are wanted, as some say nothing; the rest need no features.
    size = F.least(F.lit(per_source), F.size("rated") * (F.size("rated") + 1) / 2)
    earlier = F.sum(size).over(Window.partitionBy(F.lit(0)).orderBy("order")) - size
    sources = sources.withColumn("wanted", earlier < 2 * most).where("wanted").repartition(16)
    schema = sources.withColumn("features", null_of("array<array<double>>")).schema
    found, features, texts = [], [], []
    for row in sorted(sources.mapInPandas(described, schema).collect(), key=lambda row: row["order"]):
        group, matrix = rated_texts(row["source"], row["rated"]), np.array(row["features"])
        for pair in pairs(group, per_source):
            found.append((matrix[pair.first] - matrix[pair.second], pair.preference, row["order"] % FOLDS))
        features += row["features"][1:]
        texts += group[1:]
    differences, preferences, folds = (np.array([pair[at] for pair in found[:most]]) for at in range(3))
    chosen = Pairs(names, differences.reshape(-1, len(names)), preferences.reshape(-1, len(DIALS)), folds)
    return chosen, np.array(features), texts
