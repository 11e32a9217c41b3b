"""Which texts need work, and in what order."""

import math
import uuid
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from plainfuse.settings import Settings
from plainfuse.spark.io.documents import OF_A_FILE
from plainfuse.spark.io.readers import Hold
from plainfuse.spark.jobs.passages import known_or_parsed
from plainfuse.spark.nulls import null_of
from plainfuse.spark.tables.decisions import with_answers, with_decisions
from plainfuse.spark.tables.kept import kept_name
from plainfuse.spark.tables.kinds import Kind
from plainfuse.spark.tables.schemas import REWRITES, Table
from plainfuse.spark.tables.store import Store

# What a result depends on.
CONTENT = ("source", "rewrites", "category", "ratings", "approved", "checked", "decisions", *OF_A_FILE)


@dataclass(frozen=True)
class Pending:
    all: DataFrame  # every text, with `result_key` and `state`
    rows: Counter[str]  # input rows by state
    texts_by_state: Counter[str]

    @property
    def frame(self) -> DataFrame:
        return self.all.where("state <> 'current'")

    @property
    def texts(self) -> int:
        return self.texts_by_state["new"] + self.texts_by_state["stale"]


@dataclass(frozen=True)
class Chunk:
    rows: DataFrame
    characters: int  # of its sources and rewrites
    has_rewrites: bool
    is_unseen: bool  # whether none of its ids is stored, at any dial level


def characters() -> Column:
    """A text's length with that of its rewrites, which stands for its work."""
    return F.length("source") + F.length(F.array_join("rewrites.text", ""))


def pending_texts(
    texts: DataFrame, store: Store, kind: Kind, settings: Settings, signature: str, hold: Hold
) -> Pending:
    rows = texts.withColumns({"ratings": null_of("string"), "approved": null_of("string")})
    rows = with_answers(rows, store, settings) if REWRITES in kind.other_tables else rows
    if kind.is_documents:
        rows = with_decisions(rows, known_or_parsed(texts, store, signature), store)
    else:
        rows = rows.withColumn("decisions", null_of("string"))
    rows = hold(_with_currency(rows, store, kind.results, settings, signature))
    totals = rows.groupBy("state").agg(F.sum("rows"), F.count("*")).collect()
    rows_by_state = Counter({state: count for state, count, _ in totals})
    texts_by_state = Counter({state: count for state, _, count in totals})
    return Pending(rows, rows_by_state, texts_by_state)


def chunks(pending: Pending, store: Store, kind: Kind, settings: Settings, limit: int | None) -> Iterator[Chunk]:
    """New texts first, and the same content in the same chunk.

    They are written out once, a folder to a chunk. So a chunk does not read the others, and the plan does not change
    as the tables that it was worked out from do.
    """
    rows, new, stale = pending.frame, pending.texts_by_state["new"], pending.texts_by_state["stale"]
    if limit is not None and limit < pending.texts:
        # In another order each time, or texts that always fail would hold up the rest. But a run with batch
        # files must come back to the texts that it asked about.
        seed = "" if settings.llm.batch else uuid.uuid4().hex
        rows = rows.sort("state", F.xxhash64("result_key", F.lit(seed)), "id").limit(limit)
        new, stale = min(new, limit), max(0, limit - new)
    first, later = (max(1, math.ceil(count / settings.tables.chunk_rows)) for count in (new, stale))
    spread = F.xxhash64("result_key")
    is_new = F.min("state").over(Window.partitionBy("result_key")) == "new"
    number = F.when(is_new, F.pmod(spread, F.lit(first))).otherwise(first + F.pmod(spread, F.lit(later)))
    folder = store.path(kind.queue)
    rows = rows.withColumn("chunk", number)
    rows.repartition("chunk").write.mode("overwrite").partitionBy("chunk").parquet(folder)
    pending.all.unpersist()
    queue = store.spark.read.schema(rows.schema).parquet(folder)
    sizes = queue.groupBy("chunk").agg(F.sum(characters()), F.max(F.size("rewrites")), F.max("state")).sort("chunk")
    for chunk, size, rewrites, last_state in sizes.collect():  # "stale" sorts after "new"
        yield Chunk(
            queue.where(F.col("chunk") == chunk).drop("chunk"), size, rewrites > 0, is_unseen=last_state == "new"
        )


def _with_currency(texts: DataFrame, store: Store, results: Table, settings: Settings, signature: str) -> DataFrame:
    """Adds `result_key`, and `state`: current (stored at every level asked for), stale, or new (never stored)."""
    content = F.to_json(F.struct(*CONTENT, F.lit(signature).alias("signature")))
    texts = texts.withColumn("result_key", F.substring(F.sha2(content, 256), 1, 32))
    table = store.read(results)
    names = {kept_name(results, name): name for name in texts.select("kept.*").columns}
    kept = F.struct(F.lit(True).alias("_"), *(F.col(own).alias(names[own]) for own in names if own in table.columns))
    has_levels = "simplicity" in results.columns
    is_asked_for = F.col("simplicity").isin(*settings.simplicity) if has_levels else F.lit(True)
    asked_for = F.when(is_asked_for, F.concat("result_key", F.to_json(kept)))
    stored = table.groupBy("id").agg(F.collect_list(asked_for).alias("stored"))
    matching = F.filter("stored", lambda one: one == F.concat("result_key", F.to_json("kept")))
    state = (
        F.when(F.col("stored").isNull(), "new")
        .when(F.size(matching) == len(settings.simplicity), "current")
        .otherwise("stale")
    )
    return texts.join(stored, "id", "left").withColumn("state", state).drop("stored")
