"""From the input's rows to one row for each text, and the rows that cannot be used."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from plainfuse.files.input_spec import InputSpec, plain_name
from plainfuse.pipeline.limits import past_limits
from plainfuse.settings import Limits
from plainfuse.spark.io.columns import as_text, attributed, expecting, identifier, optional, source_of, trimmed
from plainfuse.spark.io.documents import OF_A_FILE, REASON, read_files
from plainfuse.spark.io.readers import FILE, LINE, PROBLEM, UNREAD, Hold, checkpointed, own_columns, read_table, require
from plainfuse.spark.nulls import null_of
from plainfuse.spark.tables.kept import hiding, kept_name
from plainfuse.spark.tables.kinds import KINDS, Kind


@dataclass(frozen=True)
class Texts:
    accepted: DataFrame  # id, source, rewrites, category, OF_A_FILE, kept (a struct), place, rows (that it stands for)
    rejected: DataFrame  # place, row, id, reason, detail
    rows: int | None = None  # of the whole input, if those that are known to be current were left out

    @property
    def ids(self) -> DataFrame:
        """Those of the rejected rows too."""
        return self.accepted.select("id").union(self.rejected.select("id"))


def read_texts(
    spark: SparkSession,
    spec: InputSpec,
    limits: Limits,
    kind: Kind = KINDS["simplifications"],
    hold: Hold = checkpointed,
) -> Texts:
    keep = _columns_to_keep(spec, kind)
    expected = expecting(spec, [kind.text_column, *(["text"] if kind.is_checks else [])], kind.optional_columns)
    files = read_files(spark, spec) if kind.reads_files else None
    table = read_table(spark, spec, expected, hold) if files is None else files
    require(own_columns(table), expected)
    source = as_text(table, spec.names(kind.text_column)[0])
    as_read = F.to_json(F.struct(*own_columns(table)))
    given, checked = source_of(table, spec, kind.text_column), null_of("string")
    if kind.is_checks:  # an empty text is checked too, and has lost everything
        checked = F.coalesce(as_text(table, spec.names("text")[0]), F.lit(""))
        given = F.concat(given, F.lit("\n"), checked)
    if files is None:
        id, kind_of_problem = identifier(table, spec, given), F.lit("malformed_row")
        of_a_file = [null_of(type).alias(name) for name, type in OF_A_FILE.items()]
    else:
        id, kind_of_problem = F.col("id"), F.col(REASON)
        of_a_file = [F.col(f"_{name}").alias(name) for name in OF_A_FILE]
    rows = table.select(
        id.alias("id"),
        *of_a_file,
        checked.alias("checked"),
        source.alias("source"),
        attributed(table, spec, *(["rewrite"] if "rewrite" in kind.optional_columns else [])).alias("rewrites"),
        (optional(table, spec, "category") if kind.is_documents else null_of("string")).alias("category"),
        F.struct(F.lit(True).alias("_"), *keep).alias("kept"),  # a struct cannot be empty
        F.concat_ws(":", FILE, LINE).alias("place"),
        F.coalesce(F.col(UNREAD), as_read).alias("row"),
        F.col(PROBLEM).alias("problem"),
        kind_of_problem.alias("kind_of_problem"),
    )
    if spec.only is not None:
        rows = rows.join(spec.only.toDF("wanted"), F.col("id").eqNullSafe(F.col("wanted")), "left_semi")
    judged = hold(_with_reasons(rows, limits, kind.reads_files))
    accepted = (
        judged.where("reason is null")
        .groupBy("id")
        .agg(
            F.min("source").alias("source"),
            F.array_sort(F.array_distinct(F.flatten(F.collect_list("rewrites")))).alias("rewrites"),
            F.min("category").alias("category"),
            F.min("checked").alias("checked"),
            *(F.min(name).alias(name) for name in OF_A_FILE),
            F.min_by("kept", F.to_json("kept")).alias("kept"),
            F.min("place").alias("place"),
            F.count("*").alias("rows"),
        )
    )
    return Texts(accepted, judged.where("reason is not null").select("place", "row", "id", "reason.*"))


def _columns_to_keep(spec: InputSpec, kind: Kind) -> list[str]:
    """Those of --keep, but for the input's columns that the results have anyway."""
    stored = {"id", kind.text_column}
    if kind.is_documents:
        stored.add("category")
    if kind.is_checks:
        stored.add("text")
    keep = list(dict.fromkeys(name for name in map(plain_name, spec.keep) if name not in stored))
    if clash := [name for name in keep if kept_name(kind.results, name) in kind.results.columns]:
        raise hiding(clash[0])
    return keep


def _with_reasons(rows: DataFrame, limits: Limits, documents: bool) -> DataFrame:
    """Adds `reason`, a struct that is null for a usable row. What is wrong with an id is wrong with all its rows."""
    source = trimmed(F.col("source"))
    usable = F.col("problem").isNull() & source.isNotNull()
    same_id = Window.partitionBy(F.coalesce("id", "row"))
    content = F.when(usable, F.concat_ws("\n", source, "checked"))
    rows = rows.withColumns(
        {
            "conflict": F.min(content).over(same_id) != F.max(content).over(same_id),
            "fused": (F.max(F.size("rewrites")).over(same_id) > 0) | F.col("checked").isNotNull(),
        }
    )
    reason = (
        F.when(F.col("problem").isNotNull(), _reason(F.col("kind_of_problem"), F.col("problem")))
        .when(source.isNull() & F.col("file_bytes").isNull(), _reason("no_source", F.lit("the source is empty")))
        .when(F.col("conflict"), _reason("id_conflict", F.lit("this id is used for different sources")))
    )
    rows = rows.withColumn("reason", reason)
    # Only the few long texts need Python's sentence splitter.
    long = F.length("source") > min(value for name, value in limits if name.endswith("characters"))

    @F.pandas_udf("reason string, detail string")  # type: ignore[call-overload]
    def too_long(batches: Iterator[tuple[pd.Series, pd.Series]]) -> Iterator[pd.DataFrame]:
        for sources, fused in batches:
            found = [
                past_limits(text or "", bool(flag), limits, documents)
                for text, flag in zip(sources, fused, strict=True)
            ]
            yield pd.DataFrame([refusal or (None, None) for refusal in found], columns=["reason", "detail"])

    rows = rows.withColumn("length", too_long(F.when(long, F.col("source")), "fused"))
    return rows.withColumn("reason", F.coalesce("reason", F.when(F.col("length.reason").isNotNull(), F.col("length"))))


def _reason(code: str | Column, detail: Column) -> Column:
    return F.struct(F.lit(code).alias("reason"), detail.alias("detail"))
