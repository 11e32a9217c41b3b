"""The jobs that fill a result table with only what is new: `simplify`, `simplify-documents`, `check`, `audit`."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.files.paths import located
from plainfuse.pipeline.audit import auditing
from plainfuse.pipeline.needs import for_rows, signature
from plainfuse.reports.plurals import count_of
from plainfuse.settings import Settings
from plainfuse.spark.io.readers import Hold
from plainfuse.spark.io.texts import Texts, read_texts
from plainfuse.spark.jobs import removal
from plainfuse.spark.jobs.audit import audited, texts_or_documents
from plainfuse.spark.jobs.audit_report import totals
from plainfuse.spark.jobs.change_feed import Feed, feed_of
from plainfuse.spark.jobs.estimate import estimated_requests, estimated_seconds
from plainfuse.spark.jobs.pending import Chunk, Pending, chunks, pending_texts
from plainfuse.spark.jobs.progress import showing_progress
from plainfuse.spark.jobs.publish import clear_staging, publish, publish_rejects, recover, stage
from plainfuse.spark.jobs.reuse import Reuse
from plainfuse.spark.jobs.scope import Scope
from plainfuse.spark.jobs.serving import Serving
from plainfuse.spark.jobs.steps import computed
from plainfuse.spark.jobs.summary import failed_checks
from plainfuse.spark.tables import upkeep
from plainfuse.spark.tables.kinds import KINDS, Kind
from plainfuse.spark.tables.run_log import Run, recorded
from plainfuse.spark.tables.schemas import ANSWERS, REJECTS, RUNS
from plainfuse.spark.tables.store import Store
from plainfuse.spark.tables.writer_lock import sole_writer

log = logging.getLogger("plainfuse")
_COALESCE_CACHES = "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning"
_FEW_REJECTS = 20  # fewer than this never fail a run, whatever their share


def simplify_job(
    spark: SparkSession,
    spec: InputSpec,
    output: str,
    settings: Settings,
    scope: Scope,
    kind: Kind = KINDS["simplifications"],
) -> dict[str, Any]:
    deadline = time.time() + 60 * scope.max_minutes if scope.max_minutes else float("inf")
    store = Store(spark, output)
    if not (kind.is_documents or kind.is_audits):
        settings = for_rows(settings)
    name = located(os.fspath(spec.path)) if isinstance(spec.path, str | os.PathLike) else "DataFrame"
    signed = auditing.signature(settings) if kind.is_audits else signature(settings, kind.is_documents)
    run = Run(name, settings.model_dump_json(), signed)
    read = texts_or_documents if kind.is_audits else read_texts
    with _holding() as hold:
        with run.timing("read"):
            log.info("Reading %s", name)
            feed = feed_of(spec, store, kind, run)
            texts_in = partial(read, spark, limits=settings.limits, kind=kind, hold=hold)
            texts = texts_in(feed.whole if feed else spec)
            if scope.remove_missing:
                removal.require_whole_input(texts, scope.force)
        if scope.dry_run:
            return _foreseen(texts, store, kind, settings, scope, run, hold)
        with (
            sole_writer(spark, store.folder, settings.tables) as check,
            _opened(store, kind, texts, settings, run, feed),
        ):
            with run.timing("read"):
                check()
                recover(store, kind)
                changed = feed.begin(texts_in, needs_all=scope.remove_missing) if feed else None
                texts = changed or texts
                publish_rejects(store, kind, texts, run.input, run.run_id)
                if scope.remove_missing:
                    run.ids_removed = removal.remove_missing(store, kind, texts, scope.force)
                serving = Serving(store, settings, run) if settings.llm.is_on else None
                pending = _counted(texts, store, kind, settings, run, hold)
            if pending.texts:
                _work_through(pending, store, kind, settings, scope, run, deadline, check, serving)
            if serving:
                serving.finish()
            _require_enough_results(run, texts, store, settings)
            run.audit_totals = totals(store) if kind.is_audits else None
        return vars(run) | ({"rows_failed": _failed(texts, store)} if kind.is_checks else {})


def _failed(texts: Texts, store: Store) -> int:
    """Of this input's texts. The table may also hold those of other inputs, and earlier wordings."""
    return failed_checks(store).join(texts.accepted, "id", "left_semi").count()


@contextmanager
def _holding() -> Iterator[Hold]:
    """Caches that end with the job. Unlike a local checkpoint, a cache outlives the loss of an executor."""
    with ExitStack() as stack:

        def hold(rows: DataFrame) -> DataFrame:
            stack.callback(rows.unpersist)
            # Else Spark caches even 20 rows as its 200 shuffle partitions, and each later step has as many tasks.
            conf, before = rows.sparkSession.conf, rows.sparkSession.conf.get(_COALESCE_CACHES)
            conf.set(_COALESCE_CACHES, "true")
            try:
                return rows.persist()
            finally:
                conf.set(_COALESCE_CACHES, str(before))

        yield hold


@contextmanager
def _opened(store: Store, kind: Kind, texts: Texts, settings: Settings, run: Run, feed: Feed | None) -> Iterator[None]:
    tables = [kind.results, *kind.other_tables, REJECTS, RUNS, *([ANSWERS] if settings.llm.is_on else [])]
    _placeholder, *kept = texts.accepted.select("kept.*").schema.fields
    store.open(tables, settings.tables.catalog, [field.name for field in kept])
    store.add_columns(kind.results, kept)
    with recorded(store, run):
        yield
        if upkeep.is_due(store, run, settings):
            upkeep.compact_if_crumbled(store, [table for table in tables if table.name in store.written])
        if feed:
            feed.finish()


def _counted(texts: Texts, store: Store, kind: Kind, settings: Settings, run: Run, hold: Hold) -> Pending:
    pending = pending_texts(texts.accepted, store, kind, settings, run.signature, hold)
    run.rows_rejected = texts.rejected.count()
    run.rows_left = pending.rows["new"] + pending.rows["stale"]
    if texts.rows is None:
        run.rows_read = run.rows_rejected + pending.rows["current"]
    else:  # the change feed left out rows that are current
        run.rows_read = texts.rows - run.rows_left
    run.rows_current = run.rows_read - run.rows_rejected
    rows = count_of(run.rows_read + run.rows_left, "row")
    log.info("%s in the input; %s to compute", rows, count_of(pending.texts, "text"))
    return pending


def _foreseen(
    texts: Texts, store: Store, kind: Kind, settings: Settings, scope: Scope, run: Run, hold: Hold
) -> dict[str, Any]:
    pending = _counted(texts, store, kind, settings, run, hold)
    run.status = "dry_run"
    run.ids_removed = removal.missing_ids(store, kind, texts).count() if scope.remove_missing else 0
    count = min(pending.texts, scope.limit or pending.texts)
    seconds = estimated_seconds(pending, count, store, kind, settings, run)
    requests, tokens = estimated_requests(pending, count, kind, settings) if settings.llm.is_on else (0, 0)
    return vars(run) | {
        "rows_new": pending.rows["new"],
        "rows_stale": pending.rows["stale"],
        "estimated_seconds": seconds,
        "estimated_requests": requests,
        "estimated_tokens": tokens,
    }


def _work_through(
    pending: Pending,
    store: Store,
    kind: Kind,
    settings: Settings,
    scope: Scope,
    run: Run,
    deadline: float,
    check: Callable[[], None],
    serving: Serving | None,
) -> None:
    if serving and not serving.try_the_verifier():
        return
    for chunk in chunks(pending, store, kind, settings, scope.limit):
        if time.time() >= deadline:
            break
        check()
        with run.timing("compute"), showing_progress(store.spark):
            staged = stage(store, kind, _with_work(chunk, store, kind, settings, run, deadline, serving))
        with run.timing("publish"):
            check()
            can_go_on = not serving or serving.settle(staged)
            finished = staged.where(F.size("work.wanted") == 0)
            publish(store, kind, finished, chunk.is_unseen)
            run.count(finished)
        log.info("Stored the results of %s", count_of(run.rows_processed, "row"))
        if not can_go_on:
            break
    check()
    clear_staging(store, kind)


def _with_work(
    chunk: Chunk, store: Store, kind: Kind, settings: Settings, run: Run, deadline: float, serving: Serving | None
) -> DataFrame:
    """The chunk's rows that were reached by the deadline. Texts with the same content are computed once."""
    distinct = chunk.rows.dropDuplicates(["result_key"])
    if kind.is_audits:
        work = audited(distinct, chunk.characters, settings, deadline)
    else:
        reuse = Reuse(store, settings, run.signature) if kind.is_documents else None
        work = computed(distinct, chunk.characters, settings, kind, deadline, serving, reuse, chunk.has_rewrites)
    middle = min(settings.levels, key=lambda level: abs(float(level) - 0.5))
    return chunk.rows.join(work.hint("shuffle_hash"), "result_key", "inner").withColumns(
        {
            "copies": F.count("*").over(Window.partitionBy("result_key")),
            "input": F.lit(run.input),
            "run_id": F.lit(run.run_id),
            "processed_at": F.current_timestamp(),
            "level": F.lit(middle),
            "most": F.lit(settings.tables.candidates).cast("int"),
        }
    )


def _require_enough_results(run: Run, texts: Texts, store: Store, settings: Settings) -> None:
    rows, reasons = run.rows_read + run.rows_left, f"see {store.path('rejects')} for the reasons"
    if run.rows_rejected == rows:
        raise InputError(f"nothing in the input was usable; {reasons if rows else 'it has no rows'}")
    # A site's folder may hold more pictures than pages.
    others = texts.rejected.where("reason = 'other_format'").count() if run.rows_rejected >= _FEW_REJECTS else 0
    rejected, rows = run.rows_rejected - others, rows - others
    if rejected >= _FEW_REJECTS and rejected > settings.tables.reject_share * rows:
        raise InputError(f"{rejected:,} of {rows:,} rows were rejected, which is above tables.reject_share; {reasons}")
