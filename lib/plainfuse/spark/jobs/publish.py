"""From a computed chunk to the tables.

Delta commits one table at a time. So a chunk is written once to staging, then to `candidates` and `rejects`,
and to the result table last: that is the commit point. New ids are appended, and others merged. A run begins
by merging whatever a killed one left in staging, as a merge can be repeated.
"""

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from plainfuse.spark.io.documents import OF_A_FILE
from plainfuse.spark.io.texts import Texts
from plainfuse.spark.jobs.steps import work_schema
from plainfuse.spark.quoting import literal, quoted
from plainfuse.spark.tables.kept import as_stored, kept_name
from plainfuse.spark.tables.kinds import Kind
from plainfuse.spark.tables.schemas import CANDIDATES, REJECTS, SIMPLIFICATIONS
from plainfuse.spark.tables.store import Store


def stage(store: Store, kind: Kind, chunk: DataFrame) -> DataFrame:
    """Plain Parquet, not Delta, so that nothing of it stays behind. A row is whole, even if its chunk is not."""
    chunk.write.mode("overwrite").parquet(store.path(kind.staging))
    return store.spark.read.schema(chunk.schema).parquet(store.path(kind.staging))


def recover(store: Store, kind: Kind) -> None:
    try:
        staged = store.spark.read.parquet(store.path(kind.staging))
        if "work" not in staged.columns:
            return
    except AnalysisException:
        return
    # An earlier release may have left it, and what that did not store is then null.
    columns = (
        f"work {work_schema()}" if f.name == "work" else f"{quoted(f.name)} {f.dataType.simpleString()}"
        for f in staged.schema
    )
    publish(store, kind, store.spark.read.schema(", ".join(columns)).parquet(store.path(kind.staging)), is_unseen=False)
    clear_staging(store, kind)


def clear_staging(store: Store, kind: Kind) -> None:
    for folder in (kind.queue, kind.staging):
        store.clear(folder)


def publish(store: Store, kind: Kind, staged: DataFrame, is_unseen: bool) -> None:
    """Ids that are unseen are appended, which unlike a merge does not read the table."""
    done = staged.where("size(work.results) > 0 or work.audit is not null")
    results = as_stored(_results(done, kind), store.read(kind.results))
    if CANDIDATES in kind.other_tables:
        if is_unseen:
            store.append(CANDIDATES, _candidates(done, kind))
        else:
            _replace_candidates(store, kind, done, results)
    _publish_failures(store, kind, staged)
    if is_unseen:
        store.append(kind.results, results)
    else:
        _merge_results(store, kind, results)


def _merge_results(store: Store, kind: Kind, results: DataFrame) -> None:
    # A column that an earlier run kept, and this one does not, stays as it is.
    names = [quoted(name) for name in results.columns]
    updates = ", ".join(f"{name} = new.{name}" for name in names)
    values = ", ".join(f"new.{name}" for name in names)
    insert = f"INSERT ({', '.join(names)}) VALUES ({values})"
    store.merge(kind.results, results, f"WHEN MATCHED THEN UPDATE SET {updates} WHEN NOT MATCHED THEN {insert}")


def publish_rejects(store: Store, kind: Kind, texts: Texts, input: str, run_id: str) -> None:
    """Make the input's rejects these. A text that is now rejected keeps any result that it had."""
    rows = _as_rejects(texts.rejected.withColumns({"input": F.lit(input), "run_id": F.lit(run_id)}))
    if not rows.isEmpty() or not store.read(REJECTS).isEmpty():
        store.merge(
            REJECTS,
            rows,
            "WHEN MATCHED AND (old.detail <> new.detail OR old.input <> new.input) THEN UPDATE SET * "
            f"WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE AND old.input = {literal(input)} THEN DELETE",
        )


def _results(done: DataFrame, kind: Kind) -> DataFrame:
    columns = [F.col("source").alias(kind.text_column), F.inline("work.results")]
    if kind.is_checks:
        result = F.col("work.results")[0]
        passed = (result["status"] == "passed").alias("passed")
        found = (result[name].alias(name) for name in ("risk", "findings"))
        columns = [F.col("source"), F.col("checked").alias("text"), *found, passed]
    if kind.is_audits:
        columns = [F.col("source"), F.col("work.audit.*")]
    if kind.is_documents:
        dropped = F.filter("work.sentences", lambda sentence: sentence["status"] == "dropped")["source"]
        of_the_work = ("work.grade_reached", "work.above_grade", "work.sentences")
        of_the_file = (name for name in OF_A_FILE if name in done.columns)  # an earlier release staged none
        columns += [*map(F.col, ("category", *of_the_work, *of_the_file)), dropped.alias("dropped")]
    kept = (F.col("kept")[name].alias(kept_name(kind.results, name)) for name in done.select("kept.*").columns)
    return done.select("id", "result_key", "run_id", "processed_at", *kept, *columns).drop("_")


def _candidates(done: DataFrame, kind: Kind) -> DataFrame:
    passages = done.select("id", "result_key", "run_id", "most", "level", F.posexplode("work.passages"))
    passages = passages.where("col.key is not null") if kind.is_documents else passages
    rows = passages.select("*", F.inline("col.candidates")).withColumnRenamed("pos", "sentence")
    order = Window.partitionBy("id", "sentence").orderBy(
        F.try_element_at("ranks", "level").asc_nulls_last(), F.col("stopped").isNotNull(), "text"
    )
    rows = rows.withColumns(
        {
            "text_hash": F.substring(F.sha2(F.concat_ws(":", "sentence", "text"), 256), 1, 32),
            "stopped_by": F.col("stopped.kind"),
            "stopped_because": F.col("stopped.reason"),
            "passage_key": F.col("col.key"),
            "place": F.row_number().over(order),
        }
    )
    return rows.where("most is null or place <= most").select(*CANDIDATES.columns)


def _replace_candidates(store: Store, kind: Kind, done: DataFrame, results: DataFrame) -> None:
    """Replace each text's candidates, but for those behind dial levels that this run leaves as they are."""
    others = store.read(SIMPLIFICATIONS).join(done, "id", "left_semi")
    others = others.join(results, list(SIMPLIFICATIONS.key), "left_anti")
    is_ours = F.col("passage_key").isNotNull() == kind.is_documents  # a row and a document may have one id
    stored = store.read(CANDIDATES).where(is_ours).join(done, "id", "left_semi")
    new, alike = _candidates(done, kind), others.join(done, ["id", "result_key"], "left_semi")
    new = new if alike.isEmpty() else with_other_levels(new, stored, alike)
    obsolete = (
        stored.select(*CANDIDATES.key)
        .join(others, ["id", "result_key"], "left_anti")
        .join(new, list(CANDIDATES.key), "left_anti")
    )
    store.merge(
        CANDIDATES,
        new.unionByName(obsolete, allowMissingColumns=True),
        "WHEN MATCHED AND new.text IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET * "
        "WHEN NOT MATCHED AND new.text IS NOT NULL THEN INSERT *",
    )


def with_other_levels(new: DataFrame, stored: DataFrame, others: DataFrame) -> DataFrame:
    """`new`, and the stored candidates behind `others`: results with the same key, at levels that were not asked for.

    Levels share a key, yet each may have had other rewrites and readings. So a level's scores and ranks are those of
    the run that chose its result. Of two rows for one text, one that was read is taken, or else the new one.
    """
    text = ["id", "result_key"]
    levels = others.groupBy(*text).agg(F.collect_list(F.col("simplicity").cast("string")).alias("levels"))
    old = stored.select(*new.columns).join(levels, text, "inner").withColumn("is_new", F.lit(False))
    both = old.unionByName(new.join(levels, text, "left").withColumn("is_new", F.lit(True)))

    def is_its_own(entry: Column) -> Column:
        return F.coalesce(F.array_contains("levels", entry["key"]), F.lit(False)) != F.col("is_new")

    def joined(name: str) -> Column:
        entries = F.flatten(F.collect_list(F.filter(F.map_entries(name), is_its_own)))
        return F.map_from_entries(F.array_sort(entries)).alias(name)

    row = F.max_by(F.struct(*new.columns), F.struct(F.col("risk").isNotNull(), "is_new")).alias("row")
    found = both.groupBy(*CANDIDATES.key).agg(row, joined("scores"), joined("ranks"))
    return found.select(*(name if name in ("scores", "ranks") else f"row.{name}" for name in new.columns))


def _publish_failures(store: Store, kind: Kind, staged: DataFrame) -> None:
    if not store.read(REJECTS).isEmpty():
        fixed = staged.where("work.error is null").select("id", "input")  # it may have come in another input
        store.merge(REJECTS, fixed, "WHEN MATCHED AND old.input <> new.input THEN DELETE", on=["id"])
    failed = staged.where("work.error is not null")
    if not failed.isEmpty():
        row = F.to_json(F.struct("id", "source", "rewrites"))
        rows = _as_rejects(failed.withColumns({"row": row, "reason": F.lit("error"), "detail": F.col("work.error")}))
        store.upsert(REJECTS, rows)


def _as_rejects(rows: DataFrame) -> DataFrame:
    return rows.withColumn("row_hash", F.sha2("row", 256)).select(*REJECTS.columns).dropDuplicates(list(REJECTS.key))
