"""The flow as a DataFrame transform. Texts and passages travel between its stages as JSON."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import fields, replace

from pydantic import TypeAdapter
from pyspark.resource import ResourceProfile, ResourceProfileBuilder, TaskResourceRequests
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.backends.chat.exchange import subject
from plainfuse.pipeline.audit.auditing import Audit
from plainfuse.pipeline.cut import cut
from plainfuse.pipeline.documents.opening import Unreadable
from plainfuse.pipeline.failures import described
from plainfuse.pipeline.flow import BATCH, STEPS
from plainfuse.pipeline.join import join
from plainfuse.pipeline.records import Candidate, Passage, Result, Simplified, Text, Wanted, whole
from plainfuse.pipeline.shortlist import shortlist
from plainfuse.settings import Settings
from plainfuse.spark.io.mapping import flat_mapped
from plainfuse.spark.jobs.pending import CONTENT
from plainfuse.spark.jobs.reuse import Reuse, keyed
from plainfuse.spark.jobs.serving import ANSWER, Serving
from plainfuse.spark.jobs.stage import PASSAGE, Stage
from plainfuse.spark.tables.kinds import Kind
from plainfuse.spark.tables.schemas import AUDITS, CANDIDATES, DOCUMENTS, FINDING, SIMPLIFICATIONS

_TEXT, _SIMPLIFIED = TypeAdapter(Text), TypeAdapter(Simplified)
_TASK_CHARACTERS = {"fast": 100_000, "best": 30_000, "thesis": 30_000}  # from seconds of work to a few minutes
_LIGHT_TASK_CHARACTERS = 1_500_000  # to cut or join rows, which is so quick that starting a task can cost more
_GPU_FACTOR = 8  # a GPU needs tasks and batches this much larger to be full
_USE = "result_key string, number int, total int"  # of a passage: its text, its place there, and the text's passages


def computed(
    texts: DataFrame,
    size: int,
    settings: Settings,
    kind: Kind,
    deadline: float = math.inf,
    serving: Serving | None = None,
    reuse: Reuse | None = None,
    has_rewrites: bool = False,
) -> DataFrame:
    """From `result_key` and the CONTENT, of `size` characters, to `result_key` and `work`.

    A text is left out if the deadline comes before one of its passages is begun.
    """
    has_gpu = _has_gpu(texts.sparkSession, settings)
    access = serving.access() if serving else None
    gpu, scale = (_gpu_profile(texts.sparkSession, settings), _GPU_FACTOR) if has_gpu else (None, 1)
    tasks = tasks_for(size, _TASK_CHARACTERS[settings.profile] * scale, settings)
    is_heavy = kind.is_documents or has_rewrites  # cutting or joining these may need the parser
    light_tasks = tasks if is_heavy else tasks_for(size, _LIGHT_TASK_CHARACTERS, settings)
    if access and not settings.llm.batch:  # all run at once, so that each can be given its share of the limits
        slots = task_slots(texts.sparkSession)
        tasks = min(settings.tables.partitions or slots, slots, settings.llm.concurrency)
    rows = texts.select("result_key", as_json(kind).alias("text"))
    known = serving.known() if serving else None
    passages = dealt(rows.repartition(light_tasks, "result_key"), tasks, settings, known, reuse)
    # Spark hands its Python workers out in turn. So with no GPU the three steps share a function, or three times as
    # many workers would each come to load every model. With one, a shuffle ends a stage, and so its hold on the GPU.
    stages = [[step] for step in STEPS] if gpu else [list(STEPS)]
    for number, steps in enumerate(stages):
        passages = passages.repartition(tasks, "uses") if number else passages
        stage = Stage(steps, settings, BATCH * scale, math.inf if number else deadline, access, tasks, len(stages))
        needs: dict = {"profile": gpu} if gpu and steps != [shortlist] else {}
        passages = passages.mapInPandas(stage.run, "uses string, passage string, answers string", **needs)
    return _joined(rows, passages, light_tasks, settings)


def as_json(kind: Kind) -> Column:
    """A row's CONTENT as a `Text`."""
    return F.to_json(F.struct(*CONTENT, F.lit(kind.is_documents).alias("is_document")))


def tasks_for(size: int, of_one: int, settings: Settings) -> int:
    """For `size` characters, where a task should take `of_one`."""
    even_count = 2 * math.ceil(size / of_one / 2)
    return settings.tables.partitions or even_count or 1


def task_slots(spark: SparkSession) -> int:
    """A range has as many partitions as the cluster has task slots."""
    return spark.range(100_000).select(F.spark_partition_id()).distinct().count()


def dealt(
    rows: DataFrame, tasks: int, settings: Settings, known: DataFrame | None = None, reuse: Reuse | None = None
) -> DataFrame:
    """Each distinct passage once, with its `uses`. They are in the texts' order, so texts are finished one by one."""

    salt = reuse and reuse.salt

    def passages(key: str, text: str) -> list[tuple]:
        found = _cut(_TEXT.validate_json(text), settings)
        found = [keyed(each, salt) for each in found] if salt else found
        return [
            (key, at, len(found), subject(each.source), PASSAGE.dump_json(each).decode())
            for at, each in enumerate(found)
        ]

    found = flat_mapped(rows, passages, f"{_USE}, about string, passage string")
    uses = F.array_sort(F.collect_list(F.struct("result_key", "number", "total")))
    distinct = found.groupBy("about", "passage").agg(uses.alias("uses")).withColumn("first", F.col("uses")[0])
    distinct = distinct.join(known, "about", "left") if known else distinct.withColumn("answers", F.lit("[]"))
    distinct = reuse.restored(distinct) if reuse else distinct
    spread = distinct.repartitionByRange(tasks, "first").sortWithinPartitions("first")
    return spread.select(F.to_json("uses").alias("uses"), "passage", "answers")


def _cut(text: Text, settings: Settings) -> list[Passage]:
    try:
        return cut(text, settings) or [Passage((whole("", "source"),), skipped="fixed")]
    except Unreadable as error:
        return [Passage((whole("", "source"),), error=str(error))]
    except Exception as error:
        return [Passage((whole("", "source"),), error=described("cut", error))]


def _joined(rows: DataFrame, passages: DataFrame, tasks: int, settings: Settings) -> DataFrame:
    def finished(key: str, text: str, parts: Sequence[dict]) -> list[tuple]:
        judged = [(PASSAGE.validate_json(part["passage"]), part["share"]) for part in parts]
        return [(key, _SIMPLIFIED.dump_json(_join(_TEXT.validate_json(text), judged, settings)).decode())]

    uses = F.from_json("uses", f"array<struct<{_USE}>>")
    placed = passages.select(F.inline(uses), "passage", (1 / F.size(uses)).alias("share"))
    parts = F.array_sort(F.collect_list(F.struct("number", "passage", "share")))
    by_text = placed.repartition(tasks, "result_key").groupBy("result_key", "total").agg(parts.alias("parts"))
    whole_texts = by_text.where(F.size("parts") == F.col("total")).join(rows, "result_key", "inner")
    return as_work(whole_texts.select("result_key", "text", "parts"), finished)


def as_work(rows: DataFrame, function: Callable[..., list[tuple]]) -> DataFrame:
    """`result_key` and `work`, from a function that gives a row's key and its work in JSON."""
    done = flat_mapped(rows, function, "result_key string, work string")
    return done.select("result_key", F.from_json("work", work_schema(), {"mode": "FAILFAST"}).alias("work"))


def _join(text: Text, judged: Sequence[tuple[Passage, float]], settings: Settings) -> Simplified:
    """Each passage comes with this text's share of its cost."""
    passages = [passage for passage, _ in judged]
    seconds: dict[str, float] = {}
    for passage, share in judged:
        seconds |= {step: seconds.get(step, 0) + spent * share for step, spent in passage.seconds.items()}
    answers = tuple(passage.answers[key] for passage in passages for key in passage.fetched)
    unfinished = Simplified(seconds=seconds, answers=answers)
    if wanted := tuple(Wanted(asked.key, json.dumps(asked.body)) for passage in passages for asked in passage.wanted):
        return replace(unfinished, wanted=wanted, outage=next(filter(None, (each.outage for each in passages)), None))
    if fault := next((passage.error for passage in passages if passage.error), None):
        return replace(unfinished, error=fault)
    try:
        done = replace(join(text, passages, settings), seconds=seconds, answers=answers)
    except Exception as error:
        return replace(unfinished, error=described("join", error))
    if settings.tables.candidates == 0:
        return replace(done, passages=tuple(map(_reasons_alone, done.passages)))
    return done


def _reasons_alone(passage: Passage) -> Passage:
    """Candidates are most of a row's bytes, and if none is stored, only what stopped them is counted."""
    stopped = (Candidate("", each.origin, (), stopped=each.stopped) for each in passage.candidates if each.stopped)
    return replace(passage, candidates=tuple(stopped))


def _has_gpu(spark: SparkSession, settings: Settings) -> bool:
    return settings.profile != "fast" and float(spark.conf.get("spark.executor.resource.gpu.amount", "0") or 0) > 0


def _gpu_profile(spark: SparkSession, settings: Settings) -> ResourceProfile | None:
    """None where a stage cannot ask for a share of a GPU: in Spark 3.5, and under dynamic allocation."""
    is_dynamic = str(spark.conf.get("spark.dynamicAllocation.enabled", "false")).lower() == "true"
    if is_dynamic or spark.version.startswith("3."):
        return None
    cpus = int(spark.conf.get("spark.task.cpus", "1") or 1)
    needs = TaskResourceRequests().cpus(cpus).resource("gpu", settings.tables.gpu_share)
    return ResourceProfileBuilder().require(needs).build


def work_schema() -> str:
    """What the tables need of a `Simplified`, or of an `Audit`."""
    audit = ", ".join(f"{each.name}: {AUDITS.columns[each.name][0]}" for each in fields(Audit) if each.name != "source")
    result = ", ".join(f"{field.name}: {SIMPLIFICATIONS.columns[field.name][0]}" for field in fields(Result))
    stored = (field.name for field in fields(Candidate) if field.name in CANDIDATES.columns)
    candidate = ", ".join(f"{name}: {CANDIDATES.columns[name][0]}" for name in stored)
    passage = f"candidates: array<struct<{candidate}, stopped: {FINDING}>>, key: string, is_reused: boolean"
    return (
        f"struct<results: array<struct<{result}>>, passages: array<struct<{passage}>>, "
        f"sentences: {DOCUMENTS.columns['sentences'][0]}, grade_reached: boolean, above_grade: array<string>, "
        f"wanted: array<struct<key: string, body: string>>, answers: array<struct<{ANSWER}>>, outage: string, "
        f"audit: struct<{audit}>, seconds: map<string, double>, error: string>"
    )
