"""Scores of outputs against references or ratings, summed in Spark."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.evaluation.bootstrap import RESAMPLES, Estimate, estimate, resampled
from plainfuse.evaluation.by_ratings import rated_counts, rated_means
from plainfuse.evaluation.metrics import SIGNATURE, counts, resampled_sari, scores
from plainfuse.files.input_spec import InputSpec
from plainfuse.files.paths import located
from plainfuse.files.records import Expected
from plainfuse.reports.plurals import count_of
from plainfuse.spark.io.columns import as_text, expecting, gathered, optional, trimmed
from plainfuse.spark.io.locations import is_delta
from plainfuse.spark.io.ratings import rated_texts
from plainfuse.spark.io.readers import LINE, read_whole

_REFERENCES = ("reference", "references", "rewrite", "rewrites")
_PARTS = 200  # each hands the driver up to a megabyte for a level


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
    return rows.withColumns({"level": F.lit(""), "origin": F.lit(None).cast("string")})


def paired(rows: DataFrame, others: DataFrame) -> DataFrame:
    """Adds `other`, the second system's output. If it has one level or none, that stands against each of ours."""
    key = ["source", "level"] if others.select("level").distinct().count() > 1 else ["source"]
    both = rows.join(others.groupBy(*key).agg(F.min("output").alias("other")), key, "left")
    if missing := both.where("other is null and source is not null").first():
        raise InputError(
            f"--compare has no output for {missing['source'][:60]!r}; a paired test needs the same sources"
        )
    return both


def by_references(rows: DataFrame) -> list[dict[str, Any]]:
    usable = rows.where("source is not null and size(references) > 0")
    found = []
    for level, origins, (ours, copy, *theirs) in _summed(
        usable, lambda row, text: counts(row.source, text, list(row.references))
    ):
        saris = resampled_sari(ours)
        sari = estimate(saris)
        leads = {"sari_over_compare": estimate(saris - resampled_sari(*theirs))} if theirs else {}
        leads["sari_over_copy"] = estimate(saris - resampled_sari(copy))
        figures = {**asdict(scores(ours[0])), "sari_interval": [sari.low, sari.high], "signature": SIGNATURE}
        found.append(_figures(level, {**figures, "copy": asdict(scores(copy[0]))}, origins, leads))
    if not found:
        raise InputError("no output has a reference; give --references, or columns named reference_1, reference_2")
    return found


def by_ratings(rows: DataFrame, ratings: DataFrame) -> list[dict[str, Any]]:
    def counted(row: Any, text: str) -> list[float]:
        return rated_counts(row.source, text.strip(), rated_texts(row.source, row.rated), float(row.level or 0.5))

    rated, found = rows.join(ratings.drop("rewrites"), "source", "inner"), []
    for level, origins, (sums, copy, *theirs) in _summed(rated, counted):
        means = {**rated_means(sums), "copy": rated_means(copy)["output"]}
        contests = {"oracle_over_output": (means["oracle"], means["output"])}
        contests["oracle_over_rewrites_oracle"] = means["oracle"], means["rewrites_oracle"]
        if theirs:
            contests["output_over_compare"] = means["output"], rated_means(*theirs)["output"]
        contests["output_over_copy"] = means["output"], means["copy"]
        leads = {
            f"{scale}_of_{name}": estimate(a[scale] - b[scale]) for name, (a, b) in contests.items() for scale in a
        }
        figures = {
            choice: {scale: float(each[0]) for scale, each in scales.items()} for choice, scales in means.items()
        }
        found.append(_figures(level, {"texts": int(sums[0, 0]), **figures}, origins, leads))
    if not found:
        raise InputError("no output is rated for both adequacy and simplicity in --ratings")
    return found


def _figures(level: str, figures: dict, origins: Counter[str], leads: Mapping[str, Estimate]) -> dict[str, Any]:
    shares = {origin: count / origins.total() for origin, count in sorted(origins.items())}
    return {
        "simplicity": level or None,
        **figures,
        "origins": shares,
        "leads": {k: asdict(v) for k, v in leads.items()},
    }


def _summed(rows: DataFrame, counted: Callable[[Any, str], Any]) -> Iterator[tuple[str, Counter[str], np.ndarray]]:
    """For each level, its origins, and each system's resampled counts. A row with a first count of 0 is left out.

    The systems are ours, the copy baseline, whose output is the source, and the one to compare with, if any.
    """
    systems = [name for name in ("output", "source", "other") if name in rows.columns]

    def summed(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        sums: dict[str, Any] = defaultdict(int)
        origins: dict[str, Counter[str]] = defaultdict(Counter)
        for level, group in (each for batch in batches for each in batch.groupby("level")):
            found = np.array([[counted(row, getattr(row, name)) for name in systems] for row in group.itertuples()])
            if (whole := found[:, :, 0].all(axis=1)).any():
                sums[level] += resampled(group["source"][whole], found[whole].reshape(whole.sum(), -1))
                origins[level].update(group["origin"][whole].dropna())
        for level, total in sums.items():
            yield pd.DataFrame({"level": [level], "origins": [json.dumps(origins[level])], "sums": [total.ravel()]})

    parts: pd.DataFrame = (
        rows.coalesce(_PARTS).mapInPandas(summed, "level string, origins string, sums array<double>").toPandas()
    )
    for level, group in parts.groupby("level"):
        sums = np.sum(list(group["sums"]), axis=0).reshape(1 + RESAMPLES, len(systems), -1)
        yield str(level), sum((Counter(json.loads(each)) for each in group["origins"]), Counter()), sums.swapaxes(0, 1)


def _pooled(parts: Sequence[DataFrame], key: str) -> DataFrame:
    pooled = F.flatten(F.collect_list("references")).alias("references")
    return reduce(lambda rows, more: rows.unionByName(more), parts).groupBy(key).agg(pooled)
