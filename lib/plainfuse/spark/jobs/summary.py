"""What a job that fills a result table prints at its end."""

import json
from collections.abc import Iterator, Mapping
from datetime import timedelta
from textwrap import shorten
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.spark.tables.kinds import Kind
from plainfuse.spark.tables.schemas import CHECKS
from plainfuse.spark.tables.store import Store


def summary(spark: SparkSession, output: str, run: Mapping[str, Any], kind: Kind) -> Iterator[str]:
    if run["status"] == "dry_run":
        yield from _foreseen(run)
        return
    store = Store(spark, output)
    yield (
        f"{run['rows_read']:,} rows read: {run['rows_processed']:,} processed, "
        f"{run['rows_current']:,} already current, {run['rows_rejected']:,} rejected"
    )
    if run["rows_left"]:
        yield f"{run['rows_left']:,} more rows are left for the next run"
    if run["ids_removed"]:
        yield f"{run['ids_removed']:,} ids were removed, as the input no longer has them"
    if run["requests"]:
        tokens = run["prompt_tokens"] + run["completion_tokens"]
        yield f"The served model gave {run['requests']:,} answers, for {tokens:,} tokens"
    if run["requests_left"]:
        folder = json.loads(run["settings"])["llm"]["batch"]
        yield f"{run['requests_left']:,} requests are in {folder}; add answers*.jsonl there, and run again"
    if kind.is_checks:
        yield from _failures(store)
    elif run["rows_processed"]:
        results = store.read(kind.results).where(F.col("run_id") == run["run_id"])
        levels = results.groupBy("simplicity").agg(
            F.count_if("changed"), F.count("*"), F.avg("grade_before"), F.avg("grade_after")
        )
        for level, changed, total, before, after in levels.sort("simplicity").collect():
            yield f"Simplicity {level}: {changed:,} of {total:,} changed; mean grade {before:.1f} -> {after:.1f}"
        if kind.is_documents:
            dropped, reached, aimed = results.agg(
                F.sum(F.size("dropped")), F.count_if("grade_reached"), F.count("grade_reached")
            ).collect()[0]
            yield f"Sentences dropped: {dropped:,}" + (f"; grade reached in {reached:,} of {aimed:,}" if aimed else "")
        yield "Origins: " + ", ".join(f"{origin} {count:,}" for origin, count in sorted(run["origins"].items()))
        texts = results.where("changed").groupBy("id", kind.text_column)
        for row in texts.agg(F.min_by("simplification", "simplicity").alias("simplification")).sort("id").take(3):
            yield f"\n  before: {shorten(row[kind.text_column], 300)}\n  after:  {shorten(row['simplification'], 300)}"
    yield f"\nTables are in {store.folder}" + ("; see `rejects` there" if run["rows_rejected"] else "")


def failed_checks(store: Store) -> DataFrame:
    return store.read(CHECKS).where(~F.col("passed"))


def _failures(store: Store) -> Iterator[str]:
    yield f"{failed_checks(store).count():,} of {store.read(CHECKS).count():,} checked texts fail"
    for row in failed_checks(store).sort(F.desc("risk"), "id").take(3):
        yield f"\n  source: {shorten(row['source'], 300)}\n  text:   {shorten(row['text'], 300)}"
        yield f"  risk {row['risk']:.2f}" + "".join(f"; {each['reason']}" for each in row["findings"][:2])


def _foreseen(run: Mapping[str, Any]) -> Iterator[str]:
    yield (
        f"{run['rows_read'] + run['rows_left']:,} rows: {run['rows_new']:,} new, {run['rows_stale']:,} stale, "
        f"{run['rows_current']:,} already current, {run['rows_rejected']:,} rejected"
    )
    if run["ids_removed"]:
        yield f"{run['ids_removed']:,} ids would be removed"
    if run["estimated_requests"]:
        yield f"About {run['estimated_requests']:,} requests would be made, for {run['estimated_tokens']:,} tokens"
    yield f"Estimated time, once started: {timedelta(seconds=round(run['estimated_seconds']))}. Nothing was written."
