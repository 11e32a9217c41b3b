"""How long the pending work would take, and what it would ask of a served model."""

from contextlib import suppress

from pydantic import TypeAdapter
from pyspark.sql import functions as F

from plainfuse.backends.chat.exchange import tokens_in
from plainfuse.checks.verifier import verifier_request
from plainfuse.pipeline.cut import cut
from plainfuse.pipeline.documents.opening import Unreadable
from plainfuse.pipeline.preference import comparing_request
from plainfuse.pipeline.propose import is_for_the_served_writer
from plainfuse.pipeline.records import Passage, Text
from plainfuse.proposers.served.writing import writer_requests
from plainfuse.settings import Settings, with_changes
from plainfuse.spark.jobs.audit import audited
from plainfuse.spark.jobs.pending import Pending, characters
from plainfuse.spark.jobs.steps import as_json, computed, task_slots
from plainfuse.spark.nulls import null_if, null_of
from plainfuse.spark.tables.kinds import Kind
from plainfuse.spark.tables.run_log import Run
from plainfuse.spark.tables.schemas import RUNS
from plainfuse.spark.tables.store import Store

_TELLING_RUN = 200  # rows; a smaller run is mostly the loading of models
_SAMPLE = 12  # texts
_PRICED = 200  # texts
_READINGS = 1.3  # of a hard passage by the verifier, with those of runners-up and repairs


def estimated_seconds(pending: Pending, texts: int, store: Store, kind: Kind, settings: Settings, run: Run) -> float:
    """At the pace of the last like run. With none, a few of the texts are timed, and shared among the cores."""
    if not texts:
        return 0.0
    alike = store.read(RUNS).where((F.col("signature") == run.signature) & (F.col("rows_processed") >= _TELLING_RUN))
    if last := alike.sort(F.desc("started_at")).first():
        rows = run.rows_left * texts / pending.texts
        return rows * (last["seconds"]["compute"] + last["seconds"]["publish"]) / last["rows_processed"]
    opening = {
        "source": F.substring("source", 1, 2_000),
        "file_format": null_if(F.col("file_format"), "word"),  # a Word file is timed on its prose
        "file_bytes": null_of("binary"),
    }
    sample = pending.frame.sort("result_key").limit(_SAMPLE).withColumns(opening)
    alone = with_changes(settings, {"tables.partitions": 1})
    seconds = F.aggregate(F.map_values("work.seconds"), F.lit(0.0), lambda total, step: total + step)
    work = audited(sample, 0, alone) if kind.is_audits else computed(sample, 0, alone, kind)
    timed = work.join(sample, "result_key", "inner")
    # The median, as the first texts pay for loading the models.
    pace = timed.agg(F.median(seconds / characters())).collect()[0][0]
    length = pending.frame.agg(F.avg(characters())).collect()[0][0]
    return texts * length * (pace or 0) / task_slots(store.spark)


def estimated_requests(pending: Pending, texts: int, kind: Kind, settings: Settings) -> tuple[int, int]:
    """Requests and tokens, from a sample of the distinct texts, as if no answer were stored yet."""
    distinct = pending.frame.dropDuplicates(["result_key"]).where(F.length("source") < 200_000)
    sample = distinct.sort("result_key").limit(_PRICED).select(as_json(kind)).collect()
    passages: dict[str, Passage] = {}
    for (text,) in sample:
        with suppress(Unreadable):  # it will be rejected
            passages |= {each.source: each for each in cut(TypeAdapter(Text).validate_json(text), settings)}
    requests = tokens = 0.0
    for source, passage in passages.items():
        asked = writer_requests(passage.brief, settings) if is_for_the_served_writer(passage, settings) else []
        requests += len(asked)
        tokens += sum(each.prompt_tokens + tokens_in(source) for each in asked)
        if settings.uses_verifier and (asked or passage.is_decided):
            readings = _READINGS if asked else 1
            requests += readings
            tokens += readings * verifier_request(source, source, settings.llm).prompt_tokens
        if settings.uses_verifier and len(asked) > 1:
            requests += 1
            tokens += comparing_request(source, [source] * len(asked), settings.llm).prompt_tokens
    scale = distinct.count() * texts / max(1, pending.texts * len(sample))
    return round(requests * scale), round(tokens * scale)
