"""What a job that fills a result table prints at its end."""

import json
from collections.abc import Iterator, Mapping
from datetime import timedelta
from textwrap import shorten
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.reports.plurals import count_of
from plainfuse.spark.tables.kinds import Kind
from plainfuse.spark.tables.schemas import CHECKS, REJECTS
from plainfuse.spark.tables.store import Store


def summary(spark: SparkSession, output: str, run: Mapping[str, Any], kind: Kind) -> Iterator[str]:
    if run["status"] == "dry_run":
        yield from _foreseen(run)
        return
    store = Store(spark, output)
    yield (
        f"{count_of(run['rows_read'], 'row')} read: {run['rows_processed']:,} processed, "
        f"{run['rows_current']:,} already current, {run['rows_rejected']:,} rejected"
    )
    if run["rows_left"]:
        yield f"{count_of(run['rows_left'], 'more row is', 'more rows are')} left for the next run"
    if removed := run["ids_removed"]:
        them = "it" if removed == 1 else "them"
        yield f"{count_of(removed, 'id was', 'ids were')} removed, as the input no longer has {them}"
    if run["requests"]:
        tokens = run["prompt_tokens"] + run["completion_tokens"]
        yield f"The served model gave {count_of(run['requests'], 'answer')}, for {count_of(tokens, 'token')}"
    if run["requests_left"]:
        folder = json.loads(run["settings"])["llm"]["batch"]
        requests_are = count_of(run["requests_left"], "request is", "requests are")
        yield f"{requests_are} in {folder}; add answers*.jsonl there, and run again"
    if run["rows_rejected"]:
        yield from _rejects(store, run)
    if kind.is_checks:
        yield from _failures(store)
    elif run["rows_processed"] and not kind.is_audits:
        yield from _results(store.read(kind.results).where(F.col("run_id") == run["run_id"]), run, kind)
    yield f"\nTables are in {store.folder}" + ("; see `rejects` there" if run["rows_rejected"] else "")


def _rejects(store: Store, run: Mapping[str, Any]) -> Iterator[str]:
    rejects = store.read(REJECTS).where(F.col("input") == run["input"]).groupBy("reason")
    example = F.min(F.struct(F.substring_index("place", "/", -1), "detail"))
    for reason, count, (place, detail) in rejects.agg(F.count("*"), example).sort("reason").collect():
        yield f"  {count:,} {reason}, as {place}: {shorten(detail, 150)}"


def _results(results: DataFrame, run: Mapping[str, Any], kind: Kind) -> Iterator[str]:
    levels = results.groupBy("simplicity").agg(
        F.count_if("changed"), F.count("*"), F.avg("grade_before"), F.avg("grade_after")
    )
    for level, changed, total, before, after in levels.sort("simplicity").collect():
        yield f"Simplicity {level}: {changed:,} of {total:,} changed; mean grade {before:.1f} -> {after:.1f}"
    yield "Origins: " + ", ".join(f"{origin} {count:,}" for origin, count in sorted(run["origins"].items()))
    if kind.is_documents:
        yield from _documents(results, run)
        results = results.select("id", "simplicity", F.inline("sentences"))
    texts = results.where("source <> simplification").groupBy("id", "source")
    for row in texts.agg(F.min_by("simplification", "simplicity").alias("simplification")).sort("id", "source").take(3):
        yield f"\n  before: {shorten(row['source'], 300)}\n  after:  {shorten(row['simplification'], 300)}"


def _documents(results: DataFrame, run: Mapping[str, Any]) -> Iterator[str]:
    changed = F.array_size(F.filter("sentences", lambda each: each["source"] != each["simplification"]))
    sizes = map(F.sum, (F.array_size("sentences"), changed, F.array_size("dropped")))
    (totals,) = results.agg(*sizes, F.count_if("grade_reached"), F.count("grade_reached")).collect()
    passages, changes, dropped, reached, aimed = totals
    reused = run["passages_reused"]
    stored = f"; {count_of(reused, 'was', 'were')} stored already" if reused else ""
    yield f"Passages: {changes:,} of {passages:,} changed{stored}"
    yield f"Sentences dropped: {dropped:,}" + (f"; grade reached in {reached:,} of {aimed:,}" if aimed else "")
    if reached < aimed:
        missed = results.where("size(above_grade) > 0").sort(F.desc("grade_after"), "id")
        for id, grade, above in missed.select("id", "grade_after", "above_grade").take(3):
            hard = count_of(len(above), "passage")
            yield f"  {id} stays at {grade:.1f} for {hard} (`above_grade`), above all this one:"
            yield f"    {shorten(above[0], 200)}"


def failed_checks(store: Store) -> DataFrame:
    return store.read(CHECKS).where(~F.col("passed"))


def _failures(store: Store) -> Iterator[str]:
    failed, checked = failed_checks(store).count(), store.read(CHECKS).count()
    yield f"{failed:,} of {count_of(checked, 'checked text')} {'fails' if failed == 1 else 'fail'}"
    for row in failed_checks(store).sort(F.desc("risk"), "id").take(3):
        yield f"\n  source: {shorten(row['source'], 300)}\n  text:   {shorten(row['text'], 300)}"
        yield f"  risk {row['risk']:.2f}" + "".join(f"; {each['reason']}" for each in row["findings"][:2])


def _foreseen(run: Mapping[str, Any]) -> Iterator[str]:
    rows = count_of(run["rows_read"] + run["rows_left"], "row")
    yield (
        f"{rows}: {run['rows_new']:,} new, {run['rows_stale']:,} stale, "
        f"{run['rows_current']:,} already current, {run['rows_rejected']:,} rejected"
    )
    if run["ids_removed"]:
        yield f"{count_of(run['ids_removed'], 'id')} would be removed"
    if run["estimated_requests"]:
        requests, tokens = count_of(run["estimated_requests"], "request"), count_of(run["estimated_tokens"], "token")
        yield f"About {requests} would be made, for {tokens}"
    yield f"Estimated time, once started: {timedelta(seconds=round(run['estimated_seconds']))}. Nothing was written."
