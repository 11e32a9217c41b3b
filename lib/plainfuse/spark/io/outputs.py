"""A system's outputs for `evaluate`, as `level`, `source`, `output`, `origin` and `references`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.files.paths import located
from plainfuse.files.records import Expected
from plainfuse.reports.plurals import count_of
from plainfuse.spark.io.columns import as_text, expecting, gathered, optional, trimmed
from plainfuse.spark.io.locations import is_delta
from plainfuse.spark.io.readers import LINE, read_whole
from plainfuse.spark.nulls import null_of

_REFERENCES = ("reference", "references", "rewrite", "rewrites")


def from_tables(spark: SparkSession, outputs: InputSpec, references: Sequence[str]) -> DataFrame:
    """Outputs with their references, which stand in the same rows or in other tables with the same sources."""
    table = read_whole(spark, outputs, expecting(outputs, ["source", "simplification"], (*_REFERENCES, "origin")))
    level = F.col("simplicity").cast("string") if "simplicity" in table.columns else F.lit("")
    rows = table.select(
        F.coalesce(level, F.lit("")).alias("level"),
        trimmed(as_text(table, outputs.names("source")[0])).alias("source"),
        F.coalesce(as_text(table, outputs.names("simplification")[0]), F.lit("")).alias("output"),
        optional(table, outputs, "origin").alias("origin"),
        gathered(table, outputs, "reference").alias("references"),
    )
    if not references:
        return rows
    found = []
    for path in references:
        spec = InputSpec(path, encoding=outputs.encoding)
        table = read_whole(spark, spec, Expected(("source",), _REFERENCES))
        texts = gathered(table, spec, "reference", "rewrite")
        found.append(table.select(trimmed(as_text(table, "source")).alias("source"), texts.alias("references")))
    return rows.drop("references").join(_pooled(found, "source"), "source", "left")


def from_lines(spark: SparkSession, sources: str, outputs: InputSpec, references: Sequence[str]) -> DataFrame:
    """The same from files whose lines match, as evaluation sets are published. The outputs may be a Delta table."""

    def lines(path: str) -> DataFrame:
        spec = replace(outputs, path=path, format="text")
        return read_whole(spark, spec, Expected(("text",))).select(LINE, "text")

    is_table = is_delta(spark, located(outputs.path))
    files = {path: lines(path) for path in (sources, *references, *(() if is_table else [outputs.path]))}
    lengths = {path: rows.agg(F.max(LINE)).collect()[0][0] or 0 for path, rows in files.items()}
    for path, length in lengths.items():
        if length != lengths[sources]:
            found = count_of(length, "line")
            raise InputError(f"{path} has {found} and {sources} has {lengths[sources]:,}; they must match")
    nothing = files[sources].select(LINE, F.array().cast("array<string>").alias("references"))
    wanted = [files[path].select(LINE, F.array("text").alias("references")) for path in references]
    rows = (
        files[sources]
        .select(LINE, trimmed(F.col("text")).alias("source"))
        .join(_pooled([nothing, *wanted], LINE), LINE, "left")
    )
    if is_table:
        return from_tables(spark, outputs, []).drop("references").join(rows, "source", "left")
    rows = rows.join(files[outputs.path].withColumnRenamed("text", "output"), LINE, "left").fillna({"output": ""})
    return rows.withColumns({"level": F.lit(""), "origin": null_of("string")})


def paired(rows: DataFrame, others: DataFrame) -> DataFrame:
    """Adds `other`, the second system's output. If it has one level or none, that stands against each of ours."""
    key = ["source", "level"] if others.select("level").distinct().count() > 1 else ["source"]
    both = rows.join(others.groupBy(*key).agg(F.min("output").alias("other")), key, "left")
    if missing := both.where("other is null and source is not null").first():
        raise InputError(
            f"--compare has no output for {missing['source'][:60]!r}; a paired test needs the same sources"
        )
    return both


def _pooled(parts: Sequence[DataFrame], key: str) -> DataFrame:
    pooled = F.flatten(F.collect_list("references")).alias("references")
    return reduce(lambda rows, more: rows.unionByName(more), parts).groupBy(key).agg(pooled)
