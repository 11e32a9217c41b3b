"""`--keep` columns with a name that the results have had only since the first release.

The user's column keeps the name, and ours is stored as `plainfuse_NAME`. In the frames that the code works on, ours has
its declared name and theirs is `_NAME`, which no column of an input can be.
"""

from collections.abc import Collection
from dataclasses import replace

from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from plainfuse.errors import InputError
from plainfuse.spark.tables.schemas import DOCUMENTS, SIMPLIFICATIONS, Table

_LATER = {
    SIMPLIFICATIONS.name: ("author", "risk", "findings"),
    DOCUMENTS.name: ("author", "risk", "findings", "above_grade", "file_format", "file_encoding", "file_bytes"),
}


def hiding(name: str) -> InputError:
    return InputError(f"--keep {name} would hide a column of the results; rename it in the input")


def kept_name(table: Table, name: str) -> str:
    """What a user's column is called in a frame."""
    return f"_{name}" if name in _LATER.get(table.name, ()) else name


def _theirs(table: Table, stored: StructType) -> list[str]:
    """Each of our columns is stored with a comment, and a kept one without, unless a copy has lost them all."""
    commented = {field.name for field in stored if "comment" in field.metadata}
    later = (name for name in _LATER.get(table.name, ()) if name in stored.names)
    return [name for name in later if (commented and name not in commented) or f"plainfuse_{name}" in stored.names]


def giving_way(table: Table, stored: StructType, kept: Collection[str]) -> Table:
    """The table as it is stored, beside the user's columns that it has and those that a run is about to keep."""
    theirs = _theirs(table, stored)
    wanted = [name for name in kept if name in _LATER.get(table.name, ()) and name not in theirs]
    if ours := [name for name in wanted if name in stored.names]:
        raise hiding(ours[0])
    names = {name: f"plainfuse_{name}" for name in (*theirs, *wanted)}
    return replace(table, columns={names.get(name, name): column for name, column in table.columns.items()})


def as_declared(table: Table, stored: DataFrame) -> DataFrame:
    theirs = _theirs(table, stored.schema)
    return _renamed(stored, {name: f"_{name}" for name in theirs} | {f"plainfuse_{name}": name for name in theirs})


def as_stored(rows: DataFrame, declared: DataFrame) -> DataFrame:
    """With the names that are stored in the table from which `declared` was read."""
    theirs = [name for name in _LATER[DOCUMENTS.name] if f"_{name}" in declared.columns]
    return _renamed(rows, {f"_{name}": name for name in theirs} | {name: f"plainfuse_{name}" for name in theirs})


def _renamed(rows: DataFrame, names: dict[str, str]) -> DataFrame:
    return rows.toDF(*(names.get(name, name) for name in rows.columns)) if names else rows
