"""Keeps an output's tables few in files, and free of texts that are gone."""

from collections.abc import Iterator, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.settings import Settings
from plainfuse.spark.columns import trimmed
from plainfuse.spark.kinds import KINDS, Kind
from plainfuse.spark.publish import clear_staging, recover
from plainfuse.spark.run_log import Run
from plainfuse.spark.schemas import APPROVALS, REJECTS, RUNS, TABLES, TASKS, Table
from plainfuse.spark.store import Store
from plainfuse.spark.texts import Texts
from plainfuse.spark.writer_lock import sole_writer

_SPARE_FILES = 12  # small files that a table may gather before a run compacts it
_FILE_BYTES = 32 * 2**20  # files this large on average are not small


def is_due(store: Store, run: Run, settings: Settings) -> bool:
    """Counting files takes seconds, so it is done after a run of many chunks, and at every fifth run of a kind."""
    alike = store.read(RUNS).where((F.col("rows_processed") > 0) == (run.rows_processed > 0))
    return run.rows_processed > settings.tables.chunk_rows or alike.count() % 5 == 4


def compact_if_crumbled(store: Store, tables: Sequence[Table]) -> None:
    for table in tables:
        files, size = store.size(table)
        if files > _SPARE_FILES + size // _FILE_BYTES:
            store.sql(f"OPTIMIZE {store.name(table.name)}")


def maintain(store: Store, settings: Settings) -> Iterator[str]:
    """Compact each table, and delete the files that its retention period no longer needs. Yields a line for each."""
    if not (tables := [table for table in TABLES if store.exists(table.name)]):
        raise InputError(f"{store.folder} has no plainfuse tables; give the --output of a run")
    with sole_writer(store.spark, store.folder, settings.tables) as check:
        store.open(tables)
        for kind in KINDS.values():
            recover(store, kind)
        for table in tables:
            check()
            before, _ = store.size(table)
            if before > 1:
                store.sql(f"OPTIMIZE {store.name(table.name)}")
            store.sql(f"VACUUM {store.name(table.name)}")
            yield f"{table.name}: {before:,} files -> {store.size(table)[0] if before > 1 else before:,}"


def require_whole_input(texts: Texts) -> None:
    if texts.accepted.isEmpty():
        raise InputError("--remove-missing refuses an input with no usable row, as it would empty the tables")
    if torn := texts.rejected.where("reason = 'malformed_row'").first():
        raise InputError(f"--remove-missing cannot tell which ids are gone, as a row cannot be read: {torn['place']}")


def _holding_text(store: Store, kind: Kind) -> list[Table]:
    crowds = () if kind.is_documents else (APPROVALS, TASKS)
    return [*kind.other_tables, *(table for table in crowds if store.exists(table.name))]


def missing_ids(store: Store, kind: Kind, texts: Texts) -> DataFrame:
    """The stored ids that the input no longer has. The id of a rejected row still counts as there."""
    stored = store.read(kind.results).select("id")
    for table in _holding_text(store, kind):
        stored = stored.union(store.read(table).select("id"))
    if not store.exists(next(other for other in KINDS.values() if other is not kind).results.name):
        stored = stored.union(store.read(REJECTS).select("id"))  # which the two jobs would otherwise share
    present = texts.accepted.select("id").union(texts.rejected.select("id"))
    # An answer that came with no id has its source's.
    derived = texts.accepted.select(F.sha2(trimmed(F.col("source")), 256).alias("id"))
    present = present.union(derived.join(store.read(kind.results), "id", "left_anti"))
    return stored.dropna().distinct().join(present, "id", "left_anti")


def remove_missing(store: Store, kind: Kind, texts: Texts) -> int:
    """Delete them from every table, and return how many there were."""
    ids = missing_ids(store, kind, texts)
    if count := ids.count():
        for table in (REJECTS, *_holding_text(store, kind), kind.results):
            store.merge(table, ids, "WHEN MATCHED THEN DELETE", on=["id"])
        clear_staging(store, kind)
    return count
