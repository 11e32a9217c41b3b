"""The compacting that a run does by itself, to keep its tables few in files."""

from collections.abc import Sequence

from pyspark.sql import functions as F

from plainfuse.settings import Settings
from plainfuse.spark.tables.run_log import Run
from plainfuse.spark.tables.schemas import RUNS, Table
from plainfuse.spark.tables.store import Store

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
