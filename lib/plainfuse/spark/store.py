"""The Delta tables of one output."""

import os
import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructField, StructType

from plainfuse.errors import InputError
from plainfuse.spark.readers import is_delta, located
from plainfuse.spark.schemas import FORMAT_VERSION, Table

_VERSION = "plainfuse.formatVersion"


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def literal(text: str) -> str:
    """Any text in SQL. Delta's MERGE takes no parameters, and Spark expands ${...} even between quotes."""
    return f"CAST(X'{text.encode().hex()}' AS STRING)"


def _comment(text: str) -> str:
    return "'" + text.replace("'", "\\'") + "'"


class Store:
    def __init__(self, spark: SparkSession, output: str) -> None:
        self.spark = spark
        self.folder = located(output)
        if os.path.isfile(self.folder):
            raise InputError(f"the output {output} is a file; give a folder")
        if "DeltaSparkSessionExtension" not in (spark.conf.get("spark.sql.extensions", "") or ""):
            raise InputError("this Spark session has no Delta Lake; docs/cluster.md lists the settings that it needs")

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def name(self, table: str) -> str:
        """The table in SQL."""
        return f"delta.{quoted(self.path(table))}"

    def exists(self, table: str) -> bool:
        return is_delta(self.spark, self.path(table))

    def read(self, table: Table) -> DataFrame:
        return self.spark.table(self.name(table.name))

    def open(self, tables: Sequence[Table]) -> None:
        """Create the tables that are missing, and refuse those that this version must not write to."""
        with ThreadPoolExecutor(len(tables)) as threads:
            list(threads.map(self._open, tables))

    def _open(self, table: Table) -> None:
        if self.exists(table.name):
            properties = self.spark.sql(f"SHOW TBLPROPERTIES {self.name(table.name)}").collect()
            version = {row["key"]: row["value"] for row in properties}.get(_VERSION)
            if version is None:
                raise InputError(f"{self.path(table.name)} is a table that plainfuse did not make; use another output")
            if int(version) > FORMAT_VERSION:
                raise InputError(f"{self.path(table.name)} has format {version}; upgrade plainfuse to write to it")
            return
        columns = ", ".join(
            f"{quoted(name)} {kind} COMMENT {_comment(says)}" for name, (kind, says) in table.columns.items()
        )
        self.spark.sql(
            f"CREATE TABLE IF NOT EXISTS {self.name(table.name)} ({columns}) USING delta "
            f"COMMENT {_comment(table.comment)} "
            f"TBLPROPERTIES ('{_VERSION}' = '{FORMAT_VERSION}', 'delta.enableDeletionVectors' = 'false')"
        )

    def merge(self, table: Table, rows: DataFrame, clauses: str, on: Sequence[str] | None = None) -> None:
        """MERGE `rows`, called `new`, into the table, called `old`."""
        view = f"plainfuse_{uuid.uuid4().hex}"
        rows.createOrReplaceTempView(view)
        condition = " AND ".join(f"old.{quoted(name)} = new.{quoted(name)}" for name in on or table.key)
        try:
            statement = f"MERGE INTO {self.name(table.name)} old USING {view} new ON {condition} {clauses}"
            self.spark.sql(statement)
        finally:
            self.spark.catalog.dropTempView(view)

    def upsert(self, table: Table, rows: DataFrame) -> None:
        self.merge(table, rows, "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")

    def append(self, table: Table, rows: DataFrame) -> None:
        rows.write.format("delta").mode("append").save(self.path(table.name))

    def add_columns(self, table: Table, fields: Sequence[StructField]) -> None:
        """Make room for a user's own columns."""
        stored = self.read(table).schema
        for field in fields:
            kind = field.dataType.simpleString()
            if field.name in stored.names and (had := stored[field.name].dataType.simpleString()) != kind:
                raise InputError(f"--keep {field.name} is {kind} now but {had} in {table.name}; convert or rename it")
        if new := [field for field in fields if field.name not in stored.names]:
            columns = StructType([StructField(field.name, field.dataType) for field in new])
            empty = self.spark.createDataFrame([], columns)
            empty.write.format("delta").mode("append").option("mergeSchema", True).save(self.path(table.name))
