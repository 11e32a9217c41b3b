"""Pairs of texts whose relatedness people rated, for the Siamese LSTM."""

from dataclasses import replace

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.spark.io.columns import expecting, number, optional
from plainfuse.spark.io.readers import read_whole

_ROLES = ("sentence_a", "sentence_b", "relatedness_score")  # as in SICK


def read_related(spark: SparkSession, spec: InputSpec, most: int) -> list[tuple[str, str, float]]:
    """A fixed sample, with relatedness from 0 to 1."""
    if str(spec.path).lower().endswith(".txt"):  # SICK's own files are tables
        spec = replace(spec, format=spec.format or "csv")
    table = read_whole(spark, spec, expecting(spec, _ROLES, []))
    first, second = (optional(table, spec, role).alias(role) for role in _ROLES[:2])
    rows = table.select(first, second, ((number(table, spec, _ROLES[2], 1, 5) - 1) / 4).alias("share")).dropna()
    if not (found := rows.sort(F.xxhash64(*rows.columns)).limit(most).collect()):
        raise InputError("no row has two sentences and a score")
    return [(a, b, share) for a, b, share in found]
