"""The `simplify` and `simplify-documents` jobs."""

import logging
import math
import os
from collections.abc import Iterator
from typing import Any

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.input_spec import InputSpec
from plainfuse.pipeline.flow import signature
from plainfuse.settings import Settings
from plainfuse.spark.kinds import KINDS, Kind
from plainfuse.spark.pending import with_currency, with_stored_rewrites
from plainfuse.spark.progress import showing_progress
from plainfuse.spark.publish import clear_staging, publish, publish_rejects, recover, stage
from plainfuse.spark.readers import located
from plainfuse.spark.run_log import Run, recorded
from plainfuse.spark.schemas import REJECTS, RUNS
from plainfuse.spark.steps import computed
from plainfuse.spark.store import Store
from plainfuse.spark.texts import Texts, read_texts

log = logging.getLogger("plainfuse")


def simplify_job(
    spark: SparkSession, spec: InputSpec, output: str, settings: Settings, kind: Kind = KINDS["simplifications"]
) -> dict[str, Any]:
    store = Store(spark, output)
    name = located(os.fspath(spec.path)) if isinstance(spec.path, str | os.PathLike) else "DataFrame"
    run = Run(name, settings.model_dump_json(), signature(settings, kind.is_documents))
    with run.timing("read"):
        log.info("Reading %s", name)
        texts = read_texts(spark, spec, settings.limits, kind)
        store.open([kind.results, *kind.other_tables, REJECTS, RUNS])
        store.add_columns(kind.results, texts.accepted.select("kept.*").schema.fields[1:])
    with recorded(store, run):
        with run.timing("read"):
            recover(store, kind)
            pending, count = _pending(texts, store, kind, settings, run)
        for chunk, size in _chunks(pending, count, settings.tables.chunk_rows):
            with run.timing("compute"), showing_progress(spark):
                staged = stage(store, kind, _computed(chunk, size, kind, settings, run))
            with run.timing("publish"):
                publish(store, kind, staged)
                run.count(staged)
            log.info("Stored the results of %s rows", f"{run.rows_processed:,}")
        if count:
            clear_staging(store, kind)
        if not run.rows_current + run.rows_processed:
            why = f"see {store.path('rejects')} for the reasons" if run.rows_read else "it has no rows"
            raise InputError(f"nothing in the input was usable; {why}")
    return vars(run)


def _pending(texts: Texts, store: Store, kind: Kind, settings: Settings, run: Run) -> tuple[DataFrame, int]:
    """Publish the rejects, and return the texts that are not current, with their number."""
    publish_rejects(store, kind, texts, run.input, run.run_id)
    rows = texts.accepted if kind.is_documents else with_stored_rewrites(texts.accepted, store)
    # The tables that this is worked out from are about to change.
    rows = with_currency(rows, store, kind.results, settings, run.signature).localCheckpoint()
    current = F.col("state") == "current"
    totals = rows.agg(F.sum("rows"), F.sum(F.when(current, F.col("rows"))), F.count_if(~current)).collect()[0]
    accepted, run.rows_current, count = (total or 0 for total in totals)
    run.rows_rejected = texts.rejected.count()
    run.rows_read = accepted + run.rows_rejected
    log.info("%s rows read; %s texts to simplify", f"{run.rows_read:,}", f"{count:,}")
    return rows.where(~current), count


def _chunks(pending: DataFrame, count: int, most: int) -> Iterator[tuple[DataFrame, int]]:
    chunks = math.ceil(count / most)
    for number in range(chunks):
        yield pending.where(F.pmod(F.xxhash64("result_key"), F.lit(chunks)) == number), count // chunks


def _computed(chunk: DataFrame, size: int, kind: Kind, settings: Settings, run: Run) -> DataFrame:
    """The chunk with its `work`. Texts with the same content are computed once."""
    distinct = chunk.select("result_key", "source", "rewrites", "category").dropDuplicates(["result_key"])
    partitions = settings.tables.partitions or max(2, math.ceil(size / kind.texts_per_task))
    work = computed(distinct.repartition(partitions), settings, kind)
    middle = min(settings.levels, key=lambda level: abs(float(level) - 0.5))
    return chunk.join(work.hint("shuffle_hash"), "result_key", "inner").withColumns(
        {
            "copies": F.count("*").over(Window.partitionBy("result_key")),
            "input": F.lit(run.input),
            "run_id": F.lit(run.run_id),
            "processed_at": F.current_timestamp(),
            "level": F.lit(middle),
            "most": F.lit(settings.tables.candidates).cast("int"),
        }
    )
