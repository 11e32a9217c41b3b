"""Keeps an output's tables few in files."""

from collections.abc import Iterator, Sequence

from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.reports.plurals import count_of
from plainfuse.settings import Settings
from plainfuse.spark.jobs.publish import recover
from plainfuse.spark.tables.kinds import KINDS
from plainfuse.spark.tables.run_log import Run
from plainfuse.spark.tables.schemas import RUNS, TABLES, Table
from plainfuse.spark.tables.store import Store
from plainfuse.spark.tables.writer_lock import sole_writer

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
            after = store.size(table)[0] if before > 1 else before
            yield f"{table.name}: {count_of(before, 'file')} -> {after:,}"
