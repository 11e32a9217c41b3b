"""A table's rows for the driver to write out, a partition at a time."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.spark.tables.schemas import DOCUMENTS, SIMPLIFICATIONS, TABLES
from plainfuse.spark.tables.store import Store


def chosen_rows(store: Store, name: str | None, levels: Sequence[Decimal]) -> DataFrame:
    """In the order of the table's key, with ids that are numbers in numerical order."""
    wanted = [name] if name else [SIMPLIFICATIONS.name, DOCUMENTS.name]
    if not (table := next((each for each in TABLES if each.name in wanted and store.exists(each.name)), None)):
        raise InputError(f"{store.folder} has no table {' or '.join(wanted)}; give the --output of a run")
    rows = store.read(table)
    if levels:
        if table not in (SIMPLIFICATIONS, DOCUMENTS):
            raise InputError(f"the table {table.name} has no dial level; leave out --simplicity")
        if (rows := rows.where(F.col("simplicity").isin(*levels))).isEmpty():
            raise InputError(f"{table.name} has no result at that --simplicity; leave it out to have every level")
    return rows.sort(F.col(table.key[0]).try_cast("decimal(38,0)"), *table.key)


def streamed(rows: DataFrame) -> Iterator[dict[str, Any]]:
    for row in rows.toLocalIterator():
        yield row.asDict(recursive=True)
