"""The figures of `audits`: its totals, its worst pages and its commonest terms."""

from typing import Any, get_args

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.reports.audit import AuditReport
from plainfuse.settings import AuditKind
from plainfuse.spark.jobs.report import collected
from plainfuse.spark.tables.schemas import AUDITS, REJECTS, RUNS
from plainfuse.spark.tables.store import Store

_KINDS = get_args(AuditKind)
# The most that a report shows.
_RUNS, _PAGES, _FINDINGS_OF_A_PAGE, _TERMS, _REJECTS = 30, 100, 200, 50, 20


def totals(store: Store) -> dict[str, float]:
    """Of every stored text. The grade is the mean of theirs, weighted by their words, and absent if none has one."""
    graded = F.when(F.col("grade").isNotNull(), F.col("words"))
    kinds = (F.sum(F.size(F.expr(f"filter(findings, f -> f.kind = '{kind}')"))).alias(kind) for kind in _KINDS)
    (row,) = (
        store.read(AUDITS)
        .agg(
            F.count("*").alias("pages"),
            F.sum("words").alias("words"),
            F.sum("sentences").alias("sentences"),
            F.sum(F.size("findings")).alias("findings"),
            F.try_divide(F.sum(F.col("hard_share") * F.col("sentences")), F.sum("sentences")).alias("hard_share"),
            F.try_divide(F.sum(F.col("grade") * graded), F.sum(graded)).alias("grade"),
            *kinds,
        )
        .collect()
    )
    return {name: float(value or 0) for name, value in row.asDict().items() if name != "grade" or value is not None}


def gather(store: Store) -> AuditReport:
    """The output must have a run of `audit` that got as far as its totals."""
    audits = store.read(AUDITS)
    runs = store.read(RUNS).where("audit_totals is not null").sort(F.desc("started_at")).limit(_RUNS)
    latest = collected(runs.select("run_id", "started_at", "input", "signature", "audit_totals"))
    rejects = store.read(REJECTS).where((F.col("input") == latest[0]["input"]) & (F.col("reason") != "other_format"))
    listed = rejects.sort("place").limit(_REJECTS).select("place", F.substring("detail", 1, 300).alias("detail"))
    rejected = rejects.count()
    return AuditReport(latest[::-1], _pages(audits), _terms(audits), collected(listed) if rejected else [], rejected)


def _pages(audits: DataFrame) -> list[dict[str, Any]]:
    shown = (F.slice(name, 1, _FINDINGS_OF_A_PAGE).alias(name) for name in ("findings", "excerpts"))
    rows = audits.select("id", "priority", "grade", "hard_share", "words", F.size("findings").alias("count"), *shown)
    return collected(rows.where("count > 0").sort(F.desc("priority"), F.desc("count"), "id").limit(_PAGES))


def _terms(audits: DataFrame) -> list[dict[str, Any]]:
    pairs = audits.select("id", F.inline(F.arrays_zip("findings", "excerpts")))
    uses = pairs.select("id", "findings.kind", "findings.reason", "excerpts.term").where("term is not null")
    counted = uses.groupBy("kind", "term").agg(
        F.count("*").alias("uses"), F.count_distinct("id").alias("pages"), F.min("reason").alias("reason")
    )
    return collected(counted.sort(F.desc("pages"), F.desc("uses"), "term", "kind").limit(_TERMS))
