"""The core steps as a DataFrame transform. A text goes in and comes out as one JSON column, `work`."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd
from pydantic import TypeAdapter
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.errors import InputError, ModelError
from plainfuse.pipeline.records import Result, Work
from plainfuse.settings import Settings
from plainfuse.spark.kinds import Kind, Step
from plainfuse.spark.schemas import CANDIDATES, DOCUMENTS, SIMPLIFICATIONS

_WORK = TypeAdapter(Work)
_BATCH = 16  # texts handed back at a time, so that a partition's results are never all in memory


def computed(texts: DataFrame, settings: Settings, kind: Kind) -> DataFrame:
    """From `result_key`, `source`, `rewrites` and `category` to `result_key` and `work`, a struct.

    All the steps run in one function. Spark hands its Python workers out in turn, so with one function for each
    step, three times as many workers would each come to load every model.
    """

    def on_batches(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        for batch in batches:
            for start in range(0, len(batch), _BATCH):
                some = batch.iloc[start : start + _BATCH]
                yield some.assign(work=[_advance(work, kind.steps, settings) for work in some["work"]])

    rows = texts.select("result_key", F.to_json(F.struct("source", "rewrites", "category")).alias("work"))
    rows = rows.mapInPandas(on_batches, "result_key string, work string")
    return rows.select("result_key", F.from_json("work", _finished_schema(), {"mode": "FAILFAST"}).alias("work"))


def _advance(stored: str, steps: Sequence[Step], settings: Settings) -> str:
    """One row's fault rejects that row. A fault of the models or settings would be every row's, and fails the run."""
    work, seconds = _WORK.validate_json(stored), {}
    for step in steps:
        started = time.perf_counter()
        try:
            work = step(work, settings)
        except (InputError, ModelError, ImportError, OSError):
            raise
        except Exception as error:
            work = Work(work.source, error=f"{step.__name__}: {type(error).__name__}: {error}")
            break
        seconds[step.__name__] = time.perf_counter() - started
    return _WORK.dump_json(replace(work, seconds=seconds)).decode()


def _finished_schema() -> str:
    result = ", ".join(f"{name}: {SIMPLIFICATIONS.columns[name][0]}" for name in Result.__dataclass_fields__)
    shared = ("text", "origin", "spans", "features", "scores", "ranks")
    candidate = ", ".join(f"{name}: {CANDIDATES.columns[name][0]}" for name in shared)
    passage = f"candidates: array<struct<{candidate}, stopped: struct<code: string, detail: string>>>"
    return (
        f"struct<results: array<struct<{result}>>, passages: array<struct<{passage}>>, "
        f"sentences: {DOCUMENTS.columns['sentences'][0]}, grade_reached: boolean, "
        "seconds: map<string, double>, error: string>"
    )
