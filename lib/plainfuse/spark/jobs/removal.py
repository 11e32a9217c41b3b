"""`--remove-missing`: deletes the texts that the input no longer has."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.reports.plurals import count_of
from plainfuse.spark.io.columns import derived_id, trimmed
from plainfuse.spark.io.texts import Texts
from plainfuse.spark.jobs.passages import passages_of
from plainfuse.spark.jobs.publish import clear_staging
from plainfuse.spark.tables.kinds import KINDS, Kind
from plainfuse.spark.tables.schemas import APPROVALS, CANDIDATES, DECISIONS, REJECTS, REWRITES, TASKS, Table
from plainfuse.spark.tables.store import Store


def require_whole_input(texts: Texts, force: bool) -> None:
    if texts.accepted.isEmpty():
        raise InputError("--remove-missing refuses an input with no usable row, as it would empty the tables")
    if not force and (torn := texts.rejected.where("reason = 'malformed_row'").first()):
        raise InputError(
            f"--remove-missing cannot tell which ids are gone, as a row cannot be read: {torn['place']}; "
            "mend it, or add --force"
        )


def _holding_text(store: Store, kind: Kind) -> list[tuple[Table, str]]:
    """Each with the condition for the rows that are this job's, as rows and documents share two tables."""
    crowds: list[Table] = []
    if REWRITES in kind.other_tables:
        crowds = [APPROVALS, TASKS]
    elif kind.is_documents:
        crowds = [TASKS]
    tables = [*kind.other_tables, *(table for table in crowds if store.exists(table.name))]
    is_set = "IS NOT NULL" if kind.is_documents else "IS NULL"
    conditions = {CANDIDATES.name: f"passage_key {is_set}", TASKS.name: f"occurrence {is_set}"}
    return [(table, conditions.get(table.name, "true")) for table in tables]


def _stored_ids(store: Store, kind: Kind) -> DataFrame:
    stored = store.read(kind.results).select("id")
    for table, is_ours in _holding_text(store, kind):
        stored = stored.union(store.read(table).where(is_ours).select("id"))
    if not any(store.exists(other.results.name) for other in KINDS.values() if other is not kind):
        stored = stored.union(store.read(REJECTS).select("id"))  # which the jobs would otherwise share
    return stored.dropna().distinct()


def missing_ids(store: Store, kind: Kind, texts: Texts) -> DataFrame:
    """The stored ids that the input no longer has. The id of a rejected row still counts as there."""
    # An answer that came with no id has its source's.
    derived = texts.accepted.select(derived_id(trimmed(F.col("source"))).alias("id"))
    present = texts.ids.union(derived.join(store.read(kind.results), "id", "left_anti"))
    return _stored_ids(store, kind).join(present, "id", "left_anti")


def remove_missing(store: Store, kind: Kind, texts: Texts, force: bool) -> int:
    """Delete them from every table, and return how many there were."""
    ids = missing_ids(store, kind, texts)
    if count := ids.count():
        if not force and 2 * count > (stored := _stored_ids(store, kind).count()):
            raise InputError(
                f"--remove-missing would delete {count:,} of the {count_of(stored, 'stored id')}, which is over half; "
                "check the input, or add --force"
            )
        for table, is_ours in ((REJECTS, "true"), *_holding_text(store, kind), (kind.results, "true")):
            store.open([table])  # an older table gets the column that the condition names
            store.merge(table, ids, f"WHEN MATCHED AND {is_ours} THEN DELETE", on=["id"])
        clear_staging(store, kind)
    if kind.is_documents and store.exists(DECISIONS.name):
        _remove_decisions(store, texts)
    return count


def _remove_decisions(store: Store, texts: Texts) -> None:
    """A shared decision outlives its document while another has the passage, so a page can be renamed."""
    orphans = store.read(DECISIONS).join(texts.ids, "id", "left_anti")
    if not orphans.isEmpty():
        in_use = orphans.where("is_shared").join(passages_of(texts.accepted), "source", "left_semi")
        store.merge(DECISIONS, orphans.join(in_use, list(DECISIONS.key), "left_anti"), "WHEN MATCHED THEN DELETE")
