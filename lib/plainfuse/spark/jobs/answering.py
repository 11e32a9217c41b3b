"""People's answers into `rewrites`, `ratings`, `approvals` and `decisions`."""

import html
import re
from collections.abc import Mapping
from dataclasses import fields
from datetime import datetime, timezone
from urllib.parse import unquote

from pyspark.sql import Column, Row
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec
from plainfuse.files.records import Expected
from plainfuse.people.answers import OF_A_REVIEW, ROLES, Answer, Answers
from plainfuse.people.tasks import Task
from plainfuse.settings import Settings
from plainfuse.spark.io.columns import as_text, derived_id, expecting, trimmed
from plainfuse.spark.io.readers import FILE, LINE, own_columns, place_of, read_whole
from plainfuse.spark.nulls import null_of
from plainfuse.spark.tables.raters import disagreement
from plainfuse.spark.tables.schemas import APPROVALS, DECISIONS, RATERS, RATINGS, REWRITES, TASKS, Table
from plainfuse.spark.tables.store import Store
from plainfuse.spark.tables.writer_lock import sole_writer

MAX_ROWS = 500_000  # the driver holds them


def read_answers(store: Store, spec: InputSpec) -> list[Answer]:
    mapped = expecting(spec, [], ROLES).required
    table = read_whole(store.spark, spec, Expected(mapped, tuple(name for names in ROLES.values() for name in names)))
    cells: dict[str, Column] = {}
    for role, usual in ROLES.items():
        names = spec.names(role) if role in spec.columns else usual
        if texts := [as_text(table, name) for name in names if name in table.columns]:
            cells[role] = F.coalesce(*(trimmed(F.replace(text, F.lit("\r\n"), F.lit("\n"))) for text in texts))
    if {"task", "approved"} <= cells.keys():  # a review sheet, whose other columns are the user's own
        cells = {role: cell for role, cell in cells.items() if role in OF_A_REVIEW}
    if not cells.keys() & {"rewrite", "adequacy", "simplicity", "approved"}:
        raise InputError(
            f"{spec.path} has no column of answers; its columns are: {', '.join(own_columns(table))}. "
            "Name one with --column, as in --column rewrite=Answer.NAME"
        )
    if table.limit(MAX_ROWS + 1).count() > MAX_ROWS:
        raise InputError(f"{spec.path} has more than {MAX_ROWS:,} rows; import it in parts")
    if "assignment" in cells:
        as_shown = F.udf(lambda value: value and re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), value))
        for role in cells.keys() & {"source", "text"}:  # a task's input is HTML
            cells[role] = F.when(cells["assignment"].isNull(), cells[role]).otherwise(as_shown(cells[role]))
    if "source" in cells:
        cells["id"] = F.coalesce(cells.get("id", F.lit(None)), derived_id(cells["source"]))
    rows = table.select(FILE, LINE, F.struct(*(cell.alias(role) for role, cell in cells.items())).alias("says"))
    tasks = store.read(TASKS).select("task", F.struct(*(field.name for field in fields(Task))).alias("asked"))
    key = F.col("says.task") if "task" in cells else null_of("string")
    return list(map(_answer, rows.withColumn("task", key).join(tasks, "task", "left").sort(FILE, LINE).collect()))


def _answer(row: Row) -> Answer:
    says = {role: text for role, text in row["says"].asDict().items() if text}
    name = unquote(row[FILE].rpartition("/")[2])
    return Answer(place_of(row), name, says, Task(**row["asked"].asDict()) if row["asked"] else None)


def store_answers(store: Store, answers: Answers, settings: Settings) -> list[Row]:
    """Returns the raters who are now flagged."""
    approvals = {(id,): row for id, row in answers.approvals.items()}
    changes: list[tuple[Table, Mapping]] = [
        (REWRITES, answers.rewrites),
        (RATINGS, answers.ratings),
        (APPROVALS, approvals),
    ]
    with sole_writer(store.spark, store.folder, settings.tables):
        if answers.answered_anew:
            asked = store.spark.createDataFrame(sorted(answers.answered_anew), "id string, author string")
            for key in store.read(REWRITES).join(asked, ["id", "author"], "left_semi").select(*REWRITES.key).collect():
                answers.rewrites.setdefault(tuple(key), None)
        for table, rows in changes:
            if rows:
                store.open([table], settings.tables.catalog)
                _merge(store, table, rows)
        if answers.decisions:
            store.open([DECISIONS], settings.tables.catalog)
            _merge_decisions(store, answers.decisions)
        if not answers.ratings:
            return []
        store.open([RATERS], settings.tables.catalog)
        clauses = "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE THEN DELETE"
        store.merge(RATERS, disagreement(store.read(RATINGS)), clauses)
    return store.read(RATERS).where("flagged").sort("rater").collect()


def _merge_decisions(store: Store, decisions: Mapping[tuple[str, str, str], dict | None]) -> None:
    """A withdrawal covers all of a document's equal passages. A decision that is made again keeps its date."""
    if withdrawn := {key[:2] for key, row in decisions.items() if not row}:
        passages = store.spark.createDataFrame(sorted(withdrawn), "id string, source string")
        store.merge(DECISIONS, passages, "WHEN MATCHED THEN DELETE", on=["id", "source"])
    now = {"decided_at": datetime.now(timezone.utc)}
    if made := [dict(zip(DECISIONS.key, key, strict=True)) | row | now for key, row in decisions.items() if row]:
        clauses = "WHEN MATCHED AND old.text <> new.text THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
        store.merge(DECISIONS, store.frame(DECISIONS, made), clauses)


def _merge(store: Store, table: Table, rows: Mapping[tuple[str, ...], dict | None]) -> None:
    """A row that must go has no source. A value that an answer lacks stays, as a batch may ask only one question."""
    frame = store.frame(table, (dict(zip(table.key, key, strict=True)) | (row or {}) for key, row in rows.items()))
    kept = "coalesce(new.{0}, IF(old.source = new.source, old.{0}, NULL))"
    updates = ", ".join(f"{name} = {kept.format(name)}" for name in table.columns if name not in table.key)
    store.merge(
        table,
        frame,
        f"WHEN MATCHED AND new.source IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET {updates} "
        "WHEN NOT MATCHED AND new.source IS NOT NULL THEN INSERT *",
    )
