"""The job `maintain`."""

from collections.abc import Iterator

from plainfuse.errors import InputError
from plainfuse.reports.plurals import count_of
from plainfuse.settings import Settings
from plainfuse.spark.jobs.publish import recover
from plainfuse.spark.tables.kinds import KINDS
from plainfuse.spark.tables.schemas import TABLES
from plainfuse.spark.tables.store import Store
from plainfuse.spark.tables.writer_lock import sole_writer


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
