"""The flow as a DataFrame transform. Texts and passages travel between its stages as JSON."""

import math
import os
import time
from collections.abc import Callable, Sequence
from dataclasses import fields, replace

import pandas as pd
from pydantic import TypeAdapter
from pyspark import TaskContext
from pyspark.resource import ResourceProfile, ResourceProfileBuilder, TaskResourceRequests
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.pipeline.cut import cut
from plainfuse.pipeline.failures import carefully, described
from plainfuse.pipeline.flow import BATCH, STEPS, Step, batches
from plainfuse.pipeline.join import join
from plainfuse.pipeline.records import Candidate, Passage, Result, Simplified, Text, whole
from plainfuse.pipeline.shortlist import shortlist
from plainfuse.settings import Settings
from plainfuse.spark.io.mapping import Frames, flat_mapped, rows_of
from plainfuse.spark.jobs.pending import CONTENT
from plainfuse.spark.tables.kinds import Kind
from plainfuse.spark.tables.schemas import CANDIDATES, DOCUMENTS, FINDING, SIMPLIFICATIONS

_TEXT, _PASSAGE, _SIMPLIFIED = TypeAdapter(Text), TypeAdapter(Passage), TypeAdapter(Simplified)
_TASK_CHARACTERS = {"fast": 60_000, "best": 30_000, "thesis": 30_000}  # from a quarter of a minute of work to a minute
_GPU_FACTOR = 8  # a GPU needs tasks and batches this much larger to be full
_USE = "result_key string, number int, total int"  # of a passage: its text, its place there, and the text's passages


def computed(texts: DataFrame, size: int, settings: Settings, kind: Kind, deadline: float = math.inf) -> DataFrame:
    """From `result_key` and the CONTENT, of `size` characters, to `result_key` and `work`.

    A text is left out if the deadline comes before one of its passages is begun.
    """
    gpu = _gpu_profile(texts.sparkSession, settings)
    per_task = _TASK_CHARACTERS[settings.profile] * (_GPU_FACTOR if gpu else 1)
    tasks = settings.tables.partitions or 2 * math.ceil(size / per_task / 2) or 1
    text = F.to_json(F.struct(*CONTENT, F.lit(kind.is_documents).alias("is_document")))
    rows = texts.select("result_key", text.alias("text"))
    passages = dealt(rows, tasks, settings)
    # Spark hands its Python workers out in turn. So with no GPU the three steps share a function, or three times as
    # many workers would each come to load every model. With one, a shuffle ends a stage, and so its hold on the GPU.
    for number, steps in enumerate([[step] for step in STEPS] if gpu else [STEPS]):
        passages = passages.repartition(tasks, "uses") if number else passages
        batch = BATCH * (_GPU_FACTOR if gpu else 1)
        through = _through(steps, batch, settings, math.inf if number else deadline)
        profile = None if steps == [shortlist] else gpu
        passages = passages.mapInPandas(through, "uses string, passage string", profile=profile)
    return _joined(rows, passages, tasks, settings)


def dealt(rows: DataFrame, tasks: int, settings: Settings) -> DataFrame:
    """Each distinct passage once, with its `uses`. They are in the texts' order, so texts are finished one by one."""

    def passages(key: str, text: str) -> list[tuple]:
        found = _cut(_TEXT.validate_json(text), settings)
        return [(key, at, len(found), _PASSAGE.dump_json(each).decode()) for at, each in enumerate(found)]

    found = flat_mapped(rows.repartition(tasks, "result_key"), passages, f"{_USE}, passage string")
    uses = F.array_sort(F.collect_list(F.struct("result_key", "number", "total")))
    distinct = found.groupBy("passage").agg(uses.alias("uses")).withColumn("first", F.col("uses")[0])
    spread = distinct.repartitionByRange(tasks, "first").sortWithinPartitions("first")
    return spread.select(F.to_json("uses").alias("uses"), "passage")


def _cut(text: Text, settings: Settings) -> list[Passage]:
    try:
        return cut(text, settings) or [Passage((whole("", "source"),), skipped="fixed")]
    except Exception as error:
        return [Passage((whole("", "source"),), error=described("cut", error))]


def _through(steps: Sequence[Step], size: int, settings: Settings, deadline: float) -> Callable[[Frames], Frames]:
    def through(frames: Frames) -> Frames:
        _take_the_assigned_gpu()
        for batch in batches(rows_of(frames), size):
            if time.time() < deadline:
                passages = [_PASSAGE.validate_json(passage) for _, passage in batch]
                for step in steps:
                    passages = carefully(step, passages, settings)
                done = [_PASSAGE.dump_json(each).decode() for each in passages]
                yield pd.DataFrame({"uses": [uses for uses, _ in batch], "passage": done})

    return through


def _joined(rows: DataFrame, passages: DataFrame, tasks: int, settings: Settings) -> DataFrame:
    def finished(key: str, text: str, parts: Sequence[dict]) -> list[tuple]:
        judged = [(_PASSAGE.validate_json(part["passage"]), part["share"]) for part in parts]
        return [(key, _SIMPLIFIED.dump_json(_join(_TEXT.validate_json(text), judged, settings)).decode())]

    uses = F.from_json("uses", f"array<struct<{_USE}>>")
    placed = passages.select(F.inline(uses), "passage", (1 / F.size(uses)).alias("share"))
    parts = F.array_sort(F.collect_list(F.struct("number", "passage", "share")))
    by_text = placed.repartition(tasks, "result_key").groupBy("result_key", "total").agg(parts.alias("parts"))
    whole_texts = by_text.where(F.size("parts") == F.col("total")).join(rows, "result_key", "inner")
    done = flat_mapped(whole_texts.select("result_key", "text", "parts"), finished, "result_key string, work string")
    return done.select("result_key", F.from_json("work", work_schema(), {"mode": "FAILFAST"}).alias("work"))


def _join(text: Text, judged: Sequence[tuple[Passage, float]], settings: Settings) -> Simplified:
    """Each passage comes with this text's share of its cost."""
    passages = [passage for passage, _ in judged]
    seconds: dict[str, float] = {}
    for passage, share in judged:
        seconds |= {step: seconds.get(step, 0) + spent * share for step, spent in passage.seconds.items()}
    if fault := next((passage.error for passage in passages if passage.error), None):
        return Simplified(seconds=seconds, error=fault)
    try:
        done = replace(join(text, passages, settings), seconds=seconds)
    except Exception as error:
        return Simplified(seconds=seconds, error=described("join", error))
    return (
        replace(done, passages=tuple(map(_reasons_alone, done.passages))) if settings.tables.candidates == 0 else done
    )


def _reasons_alone(passage: Passage) -> Passage:
    """Candidates are most of a row's bytes, and if none is stored, only what stopped them is counted."""
    stopped = (Candidate("", each.origin, (), stopped=each.stopped) for each in passage.candidates if each.stopped)
    return replace(passage, candidates=tuple(stopped))


def _gpu_profile(spark: SparkSession, settings: Settings) -> ResourceProfile | None:
    if settings.profile == "fast" or not float(spark.conf.get("spark.executor.resource.gpu.amount", "0") or 0):
        return None
    cpus = int(spark.conf.get("spark.task.cpus", "1") or 1)
    needs = TaskResourceRequests().cpus(cpus).resource("gpu", settings.tables.gpu_share)
    return ResourceProfileBuilder().require(needs).build


def _take_the_assigned_gpu() -> None:
    """TensorFlow reads this once, when a worker first loads a model, and the worker keeps that device."""
    if (task := TaskContext.get()) and (gpu := task.resources().get("gpu")):
        os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(gpu.addresses)


def work_schema() -> str:
    """What the tables need of a `Simplified`."""
    result = ", ".join(f"{field.name}: {SIMPLIFICATIONS.columns[field.name][0]}" for field in fields(Result))
    stored = (field.name for field in fields(Candidate) if field.name in CANDIDATES.columns)
    candidate = ", ".join(f"{name}: {CANDIDATES.columns[name][0]}" for name in stored)
    passage = f"candidates: array<struct<{candidate}, stopped: {FINDING}>>"
    return (
        f"struct<results: array<struct<{result}>>, passages: array<struct<{passage}>>, "
        f"sentences: {DOCUMENTS.columns['sentences'][0]}, grade_reached: boolean, "
        "seconds: map<string, double>, error: string>"
    )
