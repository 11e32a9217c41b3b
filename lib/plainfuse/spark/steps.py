"""The core steps as a DataFrame transform. A text goes in and comes out as one JSON column, `work`."""

import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import pandas as pd
from pydantic import TypeAdapter
from pyspark import TaskContext
from pyspark.resource import ResourceProfile, ResourceProfileBuilder, TaskResourceRequests
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from plainfuse.errors import InputError, ModelError
from plainfuse.pipeline.records import Candidate, Passage, Result, Work
from plainfuse.pipeline.shortlist import shortlist
from plainfuse.settings import Settings
from plainfuse.spark.kinds import Kind, Step
from plainfuse.spark.pending import CONTENT, characters
from plainfuse.spark.schemas import CANDIDATES, DOCUMENTS, SIMPLIFICATIONS

_WORK = TypeAdapter(Work)
_BATCH = 64  # texts handed back at a time, so that a partition's results are never all in memory
_TASK_CHARACTERS = {"fast": 60_000, "best": 10_000, "thesis": 30_000}  # from a quarter of a minute of work to a minute
_ROWS = "result_key string, work string"


def computed(texts: DataFrame, size: int, settings: Settings, kind: Kind, deadline: float = math.inf) -> DataFrame:
    """From `result_key` and the CONTENT, of `size` characters, to `result_key` and `work`.

    With no GPU all the steps run in one function. Spark hands its Python workers out in turn, so with one function
    for each step, three times as many workers would each come to load every model.
    """
    tasks = settings.tables.partitions or 2 * math.ceil(size / _TASK_CHARACTERS[settings.profile] / 2) or 1
    rows = _dealt(texts, tasks)
    if gpu := _gpu_profile(texts.sparkSession, settings):
        for number, step in enumerate(kind.steps):  # a shuffle ends a stage, and so its hold on a GPU
            rows = rows.repartition(tasks, "result_key") if number else rows
            on_batches = _on_batches([step], settings, math.inf if number else deadline)
            rows = rows.mapInPandas(on_batches, _ROWS, profile=None if step is shortlist else gpu)
    else:
        rows = rows.mapInPandas(_on_batches(kind.steps, settings, deadline), _ROWS)
    return rows.select("result_key", F.from_json("work", _finished_schema(), {"mode": "FAILFAST"}).alias("work"))


def _dealt(texts: DataFrame, tasks: int) -> DataFrame:
    """Longest first, to and fro among the tasks, so that each gets about the same work."""
    place = (F.row_number().over(Window.partitionBy(F.lit(0)).orderBy(characters().desc(), "result_key")) - 1) % (
        2 * tasks
    )
    work = F.to_json(F.struct(*CONTENT)).alias("work")
    rows = texts.select("result_key", work, F.least(place, 2 * tasks - 1 - place).cast("int").alias("task"))
    return rows.repartitionById(tasks, "task").drop("task")


def _gpu_profile(spark: SparkSession, settings: Settings) -> ResourceProfile | None:
    if settings.profile == "fast" or not float(spark.conf.get("spark.executor.resource.gpu.amount", "0") or 0):
        return None
    cpus = int(spark.conf.get("spark.task.cpus", "1") or 1)
    return (
        ResourceProfileBuilder()
        .require(TaskResourceRequests().cpus(cpus).resource("gpu", settings.tables.gpu_share))
        .build
    )


def _on_batches(
    steps: Sequence[Step], settings: Settings, deadline: float
) -> Callable[[Iterator[pd.DataFrame]], Iterator[pd.DataFrame]]:
    def on_batches(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        _take_the_assigned_gpu()
        for batch in batches:
            for start in range(0, len(batch), _BATCH):
                some = batch.iloc[start : start + _BATCH].itertuples(index=False)
                done = [(key, _advance(work, steps, settings)) for key, work in some if time.time() < deadline]
                yield pd.DataFrame(done, columns=["result_key", "work"], dtype=object)

    return on_batches


def _take_the_assigned_gpu() -> None:
    """TensorFlow reads this once, when a worker first loads a model, and the worker keeps that device."""
    if (task := TaskContext.get()) and (gpu := task.resources().get("gpu")):
        os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(gpu.addresses)


def _advance(stored: str, steps: Sequence[Step], settings: Settings) -> str:
    """One row's fault rejects that row. A fault of the models or settings would be every row's, and fails the run."""
    work = _WORK.validate_json(stored)
    for step in steps:
        if work.error:
            break
        started = time.perf_counter()
        try:
            work = step(work, settings)
        except (InputError, ModelError, ImportError, OSError, MemoryError):
            raise
        except Exception as error:
            if type(error).__module__.startswith("tensorflow") and type(error).__name__ != "InvalidArgumentError":
                raise  # of the device, such as its memory
            work = Work(work.source, error=f"{step.__name__}: {type(error).__name__}: {error}")
        work = replace(work, seconds=work.seconds | {step.__name__: time.perf_counter() - started})
    if work.results and settings.tables.candidates == 0:
        work = replace(work, passages=tuple(map(_reasons_alone, work.passages)))
    return _WORK.dump_json(work).decode()


def _reasons_alone(passage: Passage) -> Passage:
    """Candidates are most of a row's bytes, and if none is stored, only their guards are counted."""
    stopped = (Candidate("", each.origin, (), stopped=each.stopped) for each in passage.candidates if each.stopped)
    return replace(passage, candidates=tuple(stopped))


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
