"""Scores of outputs against references, summed in Spark."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.evaluation.metrics import Scores, counts, scores
from plainfuse.files.records import Expected
from plainfuse.input_spec import InputSpec
from plainfuse.spark.columns import as_text, expecting, gathered, trimmed
from plainfuse.spark.readers import LINE, read_table, require_readable

_REFERENCES = ("reference", "references", "rewrite", "rewrites")


def from_tables(spark: SparkSession, outputs: InputSpec, references: Sequence[str]) -> DataFrame:
    """Outputs with their references, which stand in the same rows or in other tables with the same sources."""
    table = read_table(spark, outputs, expecting(outputs, ["source", "simplification"], _REFERENCES))
    require_readable(table)
    level = F.col("simplicity").cast("string") if "simplicity" in table.columns else F.lit("")
    rows = table.select(
        F.coalesce(level, F.lit("")).alias("level"),
        trimmed(as_text(table, outputs.names("source")[0])).alias("source"),
        F.coalesce(as_text(table, outputs.names("simplification")[0]), F.lit("")).alias("output"),
        gathered(table, outputs, "reference").alias("references"),
    )
    if not references:
        return rows
    found = []
    for path in references:
        spec = InputSpec(path, encoding=outputs.encoding)
        table = read_table(spark, spec, Expected(("source",), _REFERENCES))
        require_readable(table)
        texts = gathered(table, spec, "reference", "rewrite")
        found.append(table.select(trimmed(as_text(table, "source")).alias("source"), texts.alias("references")))
    return rows.drop("references").join(_pooled(found, "source"), "source", "left")


def from_lines(spark: SparkSession, sources: str, outputs: InputSpec, references: Sequence[str]) -> DataFrame:
    """The same from files whose lines match, as evaluation sets are published."""

    def lines(path: str) -> DataFrame:
        spec = replace(outputs, path=path, format="text")
        return read_table(spark, spec, Expected(("text",))).select(LINE, "text")

    files = {path: lines(path) for path in (sources, outputs.path, *references)}
    lengths = {path: rows.agg(F.max(LINE)).collect()[0][0] for path, rows in files.items()}
    for path, length in lengths.items():
        if length != lengths[sources]:
            raise InputError(f"{path} has {length} lines and {sources} has {lengths[sources]}; they must match")
    wanted = [files[path].select(LINE, F.array("text").alias("references")) for path in references]
    if not wanted:
        raise InputError("with --sources, give the reference files with --references")
    return (
        files[sources]
        .withColumnRenamed("text", "source")
        .join(files[outputs.path].withColumnRenamed("text", "output"), LINE, "left")
        .join(_pooled(wanted, LINE), LINE, "left")
        .fillna({"output": ""})
        .withColumn("level", F.lit(""))
    )


def scores_by_level(rows: DataFrame) -> tuple[dict[str, Scores], int]:
    """The scores, and how many outputs were left out for want of a reference."""

    def summed(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for batch in batches:
            for level, group in batch.groupby("level"):
                each = map(counts, group["source"], group["output"], map(list, group["references"]))
                yield pd.DataFrame({"level": [level], "counts": [np.sum(list(each), axis=0)]})

    usable = F.col("source").isNotNull() & (F.coalesce(F.size("references"), F.lit(0)) > 0)
    parts: pd.DataFrame = rows.where(usable).mapInPandas(summed, "level string, counts array<double>").toPandas()
    if parts.empty:
        raise InputError("no output has a reference; give --references, or columns named reference_1, reference_2")
    by_level = {str(level): scores(np.sum(list(group["counts"]), axis=0)) for level, group in parts.groupby("level")}
    return by_level, rows.where(~usable).count()


def _pooled(parts: Sequence[DataFrame], key: str) -> DataFrame:
    pooled = F.flatten(F.collect_list("references")).alias("references")
    return reduce(DataFrame.unionByName, parts).groupBy(key).agg(pooled)
