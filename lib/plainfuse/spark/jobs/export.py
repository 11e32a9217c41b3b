"""A table's rows for the driver to write out, a partition at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.document_paths import paths_for, write_document
from plainfuse.files.documents import Stored, exported
from plainfuse.formats import guessed_format
from plainfuse.spark.io.columns import as_number
from plainfuse.spark.tables.decisions import with_decisions
from plainfuse.spark.tables.schemas import AUDITS, CHECKS, DOCUMENTS, SIMPLIFICATIONS, TABLES
from plainfuse.spark.tables.store import Store

_RESULTS = (SIMPLIFICATIONS, DOCUMENTS, CHECKS)
_URGENCY = {table.name: "risk" for table in _RESULTS} | {AUDITS.name: "priority"}  # the column that orders its rows
_STORED = TypeAdapter(Stored)


def chosen_rows(store: Store, name: str | None, levels: Sequence[Decimal], in_order: bool = False) -> DataFrame:
    """Results come riskiest first, unless `in_order`. Next decides the key, with ids that are numbers by value."""
    wanted = [table for table in TABLES if table.name == name] or (*_RESULTS, AUDITS)
    if not (table := next((each for each in wanted if store.exists(each.name)), None)):
        names = " or ".join(each.name for each in wanted)
        raise InputError(f"{store.folder} has no table {names}; give the --output of a run")
    rows = store.read(table)
    if levels:
        if table not in (SIMPLIFICATIONS, DOCUMENTS):
            raise InputError(f"the table {table.name} has no dial level; leave out --simplicity")
        if (rows := rows.where(F.col("simplicity").isin(*levels))).isEmpty():
            raise InputError(f"{table.name} has no result at that --simplicity; leave it out to have every level")
    urgency = _URGENCY.get(table.name)
    first = [F.desc(F.coalesce(urgency, F.lit(0.0)))] if urgency and not in_order else []
    return rows.sort(*first, as_number(F.col(table.key[0])), *table.key)


def streamed(rows: DataFrame) -> Iterator[dict[str, Any]]:
    for row in rows.toLocalIterator():
        yield row.asDict(recursive=True)


def stored_documents(store: Store, rows: DataFrame) -> Iterator[Stored]:
    """Rows of `documents`, in no order."""
    names = [field.name for field in fields(Stored)]
    rows = rows.select(*(name for name in names if name != "decisions"))
    rows = with_decisions(rows, rows.select("id", F.explode("sentences.source").alias("source")), store)
    as_json = F.to_json(F.struct(*(name for name in names if name != "file_bytes")))
    for described, content in rows.select(as_json, "file_bytes").toLocalIterator():
        stored = _STORED.validate_json(described)
        yield replace(stored, file_bytes=content and bytes(content))


def write_documents(store: Store, rows: DataFrame, folder: Path, accept: bool, approved_only: bool) -> int:
    """Returns how many there are."""
    unnamed = F.when(F.col("file_format").isNull(), F.col("text"))
    formats, of_files = {}, []
    for id, format, text in rows.select("id", "file_format", unnamed).toLocalIterator():
        formats[id] = format or guessed_format(text)
        if format:
            of_files.append(id)
    paths = paths_for(formats, of_files)
    for stored in stored_documents(store, rows):
        write_document(folder / paths[stored.id], exported(stored, accept, approved_only))
    return len(paths)
