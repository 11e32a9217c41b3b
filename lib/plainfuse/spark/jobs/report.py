"""A run's figures, gathered in Spark. Only totals and the samples reach the driver."""

from collections import Counter
from typing import Any

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.reports.page import GRADES, Report
from plainfuse.spark.tables.schemas import CHECKS, DOCUMENTS, REJECTS, RUNS, SIMPLIFICATIONS
from plainfuse.spark.tables.store import Store

_SHOWN = 3_000  # characters of a sample
_PAGES, _PASSAGES = 100, 1_000  # documents that are shown before and after, and passages of each
_OF_A_SAMPLE = ("id", "line", "heading", "simplicity", "origin", "status", "risk", "findings")


def gather(store: Store, run_id: str | None, samples: int) -> Report:
    """With no id, the last run that stored results."""
    is_audit = F.col("audit_totals").isNotNull()
    runs = store.read(RUNS).sort(is_audit, F.desc(F.col("rows_processed") > 0), F.desc("started_at"))
    if run_id:
        runs = runs.where(F.col("run_id") == run_id)
    if not (run := runs.first()):
        fix = f"no run {run_id}; its `runs` table lists them" if run_id else "no runs; give the --output of `simplify`"
        raise InputError(f"{store.folder} has {fix}")
    if run["audit_totals"]:
        raise InputError("that run is an audit, and `audit` writes its own report")
    ours = F.col("run_id") == run["run_id"]
    results = changes = store.read(SIMPLIFICATIONS).where(ours)
    pages, checked = [], {}
    if results.isEmpty():
        results = store.read(DOCUMENTS).where(ours).withColumn("source", F.col("text"))
        changes, pages = results.select("id", "simplicity", F.inline("sentences")), _pages(results)
        if not pages:
            status = F.when(F.col("passed"), "passed").otherwise("failed")
            changes = store.read(CHECKS).where(ours).withColumns({"simplification": F.col("text"), "status": status})
            checked = _by_status(changes)
    unchanged = changes.where("source = simplification and status not in ('passed', 'failed')")
    example = F.min(F.struct("place", F.substring("detail", 1, 300).alias("detail"))).alias("example")
    rejects = store.read(REJECTS).where(F.col("input") == run["input"]).groupBy("reason")
    return Report(
        run.asDict(),
        _levels(results),
        _by_status(unchanged),
        collected(rejects.agg(F.count("*").alias("rows"), example).sort(F.desc("rows"))),
        _riskiest(changes, samples),
        pages,
        checked,
    )


def _by_status(rows: DataFrame) -> dict[str, int]:
    return dict(map(tuple, rows.groupBy("status").count().collect()))


def _levels(results: DataFrame) -> list[dict[str, Any]]:
    def words(name: str) -> Column:
        return F.array_distinct(F.regexp_extract_all(F.lower(name), F.lit(r"(?U)(\w+)")))

    def grade(side: str) -> Column:
        capped = F.least(F.lit(GRADES[-1]), F.round(f"grade_{side}"))
        return F.greatest(F.lit(GRADES[0]), capped).cast("int").alias(side)

    shared = F.array_intersect(words("source"), words("simplification"))
    kept = F.try_divide(F.array_size(shared), F.size(words("source")))
    totals = results.groupBy("simplicity").agg(
        F.count("*").alias("texts"),
        F.avg(F.col("changed").cast("int")).alias("changed"),
        *(F.avg(name).alias(name) for name in ("grade_before", "grade_after")),
        F.coalesce(F.try_divide(F.sum("words_after"), F.sum("words_before")), F.lit(1.0)).alias("length"),
        F.coalesce(F.avg(kept), F.lit(1.0)).alias("kept"),
    )
    tallies = ("origins", "before", "after")
    levels: dict[Any, dict[str, Any]] = {
        row["simplicity"]: row | {name: Counter() for name in tallies} for row in collected(totals.sort("simplicity"))
    }
    counts = results.groupBy("simplicity", "origin", grade("before"), grade("after")).count()
    for level, *values, count in counts.collect():
        for name, value in zip(tallies, values, strict=True):
            levels[level][name][value] += count
    return list(levels.values())


def _riskiest(changes: DataFrame, most: int) -> list[dict[str, Any]]:
    """A passage that was dropped has no simplification. Of equal risks, the smallest lead comes first."""
    rows = changes.fillna({"simplification": ""}).where("source <> simplification or size(findings) > 0")
    ties = (name for name in ("score", "id", "line", "simplicity") if name in rows.columns)
    first = rows.sort(F.desc_nulls_last("risk"), *ties).limit(most)
    texts = (F.substring(name, 1, _SHOWN).alias(name) for name in ("source", "simplification"))
    return collected(first.select(*(name for name in _OF_A_SAMPLE if name in rows.columns), *texts))


def _pages(documents: DataFrame) -> list[dict[str, Any]]:
    count = F.array_size("sentences").alias("count")
    figures = ("id", "grade_before", "grade_after", "words_before", "words_after", count)
    # The first release stored no blocks, so each of its passages stands alone.
    in_blocks = F.transform("sentences", lambda each, at: each.withField("block", F.coalesce(each["block"], at)))
    documents = documents.withColumn("sentences", in_blocks)
    shown = (F.slice(name, 1, _PASSAGES).alias(name) for name in ("sentences", "above_grade"))
    return collected(documents.sort(F.desc_nulls_last("risk"), "id").limit(_PAGES).select(*figures, *shown))


def collected(rows: DataFrame) -> list[dict[str, Any]]:
    return [row.asDict(recursive=True) for row in rows.collect()]
