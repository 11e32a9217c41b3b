"""`--remove-missing`: deletes the texts that the input no longer has."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.spark.io.columns import derived_id, trimmed
from plainfuse.spark.io.texts import Texts
from plainfuse.spark.jobs.publish import clear_staging
from plainfuse.spark.tables.kinds import KINDS, Kind
from plainfuse.spark.tables.schemas import APPROVALS, REJECTS, REWRITES, TASKS, Table
from plainfuse.spark.tables.store import Store


def require_whole_input(texts: Texts) -> None:
    if texts.accepted.isEmpty():
        raise InputError("--remove-missing refuses an input with no usable row, as it would empty the tables")
    if torn := texts.rejected.where("reason = 'malformed_row'").first():
        raise InputError(f"--remove-missing cannot tell which ids are gone, as a row cannot be read: {torn['place']}")


def _holding_text(store: Store, kind: Kind) -> list[Table]:
    crowds = (APPROVALS, TASKS) if REWRITES in kind.other_tables else ()
    return [*kind.other_tables, *(table for table in crowds if store.exists(table.name))]


def missing_ids(store: Store, kind: Kind, texts: Texts) -> DataFrame:
    """The stored ids that the input no longer has. The id of a rejected row still counts as there."""
    stored = store.read(kind.results).select("id")
    for table in _holding_text(store, kind):
        stored = stored.union(store.read(table).select("id"))
    if not any(store.exists(other.results.name) for other in KINDS.values() if other is not kind):
        stored = stored.union(store.read(REJECTS).select("id"))  # which the jobs would otherwise share
    present = texts.accepted.select("id").union(texts.rejected.select("id"))
    # An answer that came with no id has its source's.
    derived = texts.accepted.select(derived_id(trimmed(F.col("source"))).alias("id"))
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
