"""The `simplify` job."""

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
from plainfuse.spark.pending import with_currency, with_stored_rewrites
from plainfuse.spark.progress import showing_progress
from plainfuse.spark.publish import clear_staging, publish, publish_rejects, recover, stage
from plainfuse.spark.readers import located
from plainfuse.spark.run_log import Run, recorded
from plainfuse.spark.schemas import SIMPLIFICATIONS, TABLES
from plainfuse.spark.steps import computed
from plainfuse.spark.store import Store
from plainfuse.spark.texts import Texts, read_texts

log = logging.getLogger("plainfuse")


def simplify_job(spark: SparkSession, spec: InputSpec, output: str, settings: Settings) -> dict[str, Any]:
    store = Store(spark, output)
    name = located(os.fspath(spec.path)) if isinstance(spec.path, str | os.PathLike) else "DataFrame"
    run = Run(name, settings.model_dump_json(), signature(settings))
    with run.timing("read"):
        log.info("Reading %s", name)
        texts = read_texts(spark, spec, settings.limits)
        store.open(TABLES)
        store.add_columns(SIMPLIFICATIONS, texts.accepted.select("kept.*").schema.fields[1:])
    with recorded(store, run):
        with run.timing("read"):
            recover(store)
            pending, count = _pending(texts, store, settings, run)
        for chunk, size in _chunks(pending, count, settings.tables.chunk_rows):
            with run.timing("compute"), showing_progress(spark):
                staged = stage(store, _computed(chunk, size, settings, run))
            with run.timing("publish"):
                publish(store, staged)
                run.count(staged)
            log.info("Stored the results of %s rows", f"{run.rows_processed:,}")
        if count:
            clear_staging(store)
        if not run.rows_current + run.rows_processed:
            why = f"see {store.path('rejects')} for the reasons" if run.rows_read else "it has no rows"
            raise InputError(f"nothing in the input was usable; {why}")
    return vars(run)


def _pending(texts: Texts, store: Store, settings: Settings, run: Run) -> tuple[DataFrame, int]:
    """Publish the rejects, and return the texts that are not current, with their number."""
    publish_rejects(store, texts, run.input, run.run_id)
    rows = (
        texts.accepted.transform(with_stored_rewrites, store)
        .transform(with_currency, store, settings, run.signature)
        .localCheckpoint()  # the tables that it was worked out from are about to change
    )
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


def _computed(chunk: DataFrame, size: int, settings: Settings, run: Run) -> DataFrame:
    """The chunk with its `work`. Texts with the same content are computed once."""
    distinct = chunk.groupBy("result_key").agg(F.first("source").alias("source"), F.first("rewrites").alias("rewrites"))
    partitions = settings.tables.partitions or max(2, math.ceil(size / 100))
    work = computed(distinct.repartition(partitions), settings)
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
