"""The Delta tables of one output."""

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from pyspark.errors import AnalysisException, ParseException
from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, StructField, StructType

from plainfuse.errors import InputError
from plainfuse.files.paths import located
from plainfuse.spark.io.locations import holds_data, is_delta
from plainfuse.spark.nulls import null_of
from plainfuse.spark.quoting import quoted, quoted_text
from plainfuse.spark.tables.kept import as_declared, giving_way, kept_name
from plainfuse.spark.tables.schemas import FORMAT_VERSION, Table

_RETRIES = 5
_VERSION = "plainfuse.formatVersion"


def _declared(table: Table, names: Iterable[str]) -> str:
    return ", ".join(f"{name} {table.columns[name][0]} COMMENT {quoted_text(table.columns[name][1])}" for name in names)


def _has_delta(spark: SparkSession) -> bool:
    """Databricks has it built in and names no extension, so there the parser is shown a statement of Delta's."""
    if "DeltaSparkSessionExtension" in (spark.conf.get("spark.sql.extensions", "") or ""):
        return True
    try:
        spark.sql(f"VACUUM plainfuse_{uuid.uuid4().hex} DRY RUN")
    except AnalysisException as error:
        return not isinstance(error, ParseException)
    return True


class Store:
    def __init__(self, spark: SparkSession, output: str) -> None:
        self.spark = spark
        self._opened: set[str] = set()
        self.written: set[str] = set()  # the tables that rows were merged into or appended to
        self.folder = located(output)
        if os.path.isfile(self.folder):
            raise InputError(f"the output {output} is a file; give a folder")
        if not _has_delta(spark):
            raise InputError("this Spark session has no Delta Lake; docs/cluster.md lists the settings that it needs")

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def name(self, table: str) -> str:
        """The table in SQL."""
        return f"delta.{quoted(self.path(table))}"

    def exists(self, table: str) -> bool:
        return is_delta(self.spark, self.path(table))

    def read(self, table: Table) -> DataFrame:
        """Empty, if it is not there. A column or field that is newer than the stored table is null."""
        is_there = table.name in self._opened or self.exists(table.name)
        rows = as_declared(table, self.spark.table(self.name(table.name))) if is_there else self.spark.range(0).select()
        stored, later = dict(rows.dtypes), {}
        for name, (kind, _) in table.columns.items():
            if name not in stored:
                later[name] = null_of(kind)
            elif kind.startswith("array<struct<") and stored[name].count(":") < kind.count(":"):
                later[name] = F.from_json(F.to_json(name), kind)
        return rows.withColumns(later) if later else rows

    def frame(self, table: Table, rows: Iterable[Mapping[str, object]]) -> DataFrame:
        """Rows from the driver, with null for what they lack."""
        return self.spark.createDataFrame([tuple(map(row.get, table.columns)) for row in rows], table.schema)

    def clear(self, folder: str) -> None:
        """Empty a folder of Parquet files. It is overwritten, as Spark Connect cannot delete one."""
        self.spark.range(0, numPartitions=1).write.mode("overwrite").parquet(self.path(folder))

    def size(self, table: Table) -> tuple[int, int]:
        """Its live files, and their bytes."""
        (detail,) = self.sql(f"DESCRIBE DETAIL {self.name(table.name)}")
        return detail["numFiles"], detail["sizeInBytes"]

    def sql(self, statement: str) -> list[Row]:
        """Tried again if it collides with a commit from outside plainfuse, such as an analyst's OPTIMIZE."""
        for _ in range(_RETRIES):
            try:
                return self.spark.sql(statement).collect()
            except Exception as error:
                if "DELTA_CONCURRENT_" not in str(error):
                    raise
        return self.spark.sql(statement).collect()

    def open(self, tables: Sequence[Table], catalog: str | None = None, kept: Sequence[str] = ()) -> None:
        """Create the tables that are missing, and refuse those that this version must not write to."""
        with ThreadPoolExecutor(len(tables)) as threads:
            list(threads.map(lambda table: self._open(table, kept), tables))
        self._opened.update(table.name for table in tables)
        if catalog:
            schema = ".".join(map(quoted, catalog.split(".")))
            self.sql(f"CREATE SCHEMA IF NOT EXISTS {schema}")
            for table in tables:
                self._register(table, schema)

    def _register(self, table: Table, schema: str) -> None:
        name, place = f"{schema}.{table.name}", quoted_text(self.path(table.name))
        self.sql(f"CREATE TABLE IF NOT EXISTS {name} USING delta LOCATION {place}")
        named, ours = (self.sql(f"DESCRIBE DETAIL {each}")[0]["id"] for each in (name, self.name(table.name)))
        if named != ours:
            raise InputError(f"{name} is already another table; choose another tables.catalog")

    def _open(self, table: Table, kept: Sequence[str]) -> None:
        if self.exists(table.name):
            properties = self.spark.sql(f"SHOW TBLPROPERTIES {self.name(table.name)}").collect()
            version = {row["key"]: row["value"] for row in properties}.get(_VERSION)
            if version is None:
                raise InputError(f"{self.path(table.name)} is a table that plainfuse did not make; use another output")
            if int(version) > FORMAT_VERSION:
                raise InputError(f"{self.path(table.name)} has format {version}; upgrade plainfuse to write to it")
            if later := ", ".join(self._later_columns(table, kept)):
                self.sql(f"ALTER TABLE {self.name(table.name)} ADD COLUMNS ({later})")
        else:
            self._create(giving_way(table, StructType(), kept))

    def _create(self, table: Table) -> None:
        """Delta takes any folder that is not empty for a table, even one that a kill left before its first commit."""
        name, columns = self.name(table.name), _declared(table, table.columns)
        definition = (
            f"USING delta COMMENT {quoted_text(table.comment)} "
            f"TBLPROPERTIES ('{_VERSION}' = '{FORMAT_VERSION}', 'delta.enableDeletionVectors' = 'false')"
        )
        self.spark.sql(f"CREATE TABLE IF NOT EXISTS {name} ({columns}) {definition}")
        if self.exists(table.name):
            return
        if holds_data(self.spark, self.path(table.name)):
            raise InputError(f"{self.path(table.name)} has files but is no Delta table; move them, or change --output")
        with self._view_of(self.spark.createDataFrame([], columns)) as no_rows:  # such a folder allows no other form
            self.spark.sql(f"CREATE OR REPLACE TABLE {name} {definition} AS SELECT * FROM {no_rows}")

    @contextmanager
    def _view_of(self, rows: DataFrame) -> Iterator[str]:
        view = f"plainfuse_{uuid.uuid4().hex}"
        rows.createOrReplaceTempView(view)
        try:
            yield view
        finally:
            self.spark.catalog.dropTempView(view)

    def _later_columns(self, table: Table, kept: Sequence[str]) -> Iterator[str]:
        """What was declared after the version that made it: whole columns, and fields of a list's entries."""
        stored = self.spark.table(self.name(table.name)).schema
        table = giving_way(table, stored, kept)
        for field in self.frame(table, []).schema:
            if field.name not in stored.names:
                yield _declared(table, [field.name])
            elif isinstance(field.dataType, ArrayType) and isinstance(field.dataType.elementType, StructType):
                had = stored[field.name].dataType.elementType.names  # type: ignore[attr-defined]
                new = (each for each in field.dataType.elementType if each.name not in had)
                yield from (f"{field.name}.element.{each.name} {each.dataType.simpleString()}" for each in new)

    def merge(self, table: Table, rows: DataFrame, clauses: str, on: Sequence[str] | None = None) -> None:
        """MERGE `rows`, called `new`, into the table, called `old`."""
        self.written.add(table.name)
        condition = " AND ".join(f"old.{quoted(name)} = new.{quoted(name)}" for name in on or table.key)
        with self._view_of(rows) as view:
            self.sql(f"MERGE INTO {self.name(table.name)} old USING {view} new ON {condition} {clauses}")

    def upsert(self, table: Table, rows: DataFrame) -> None:
        self.merge(table, rows, "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")

    def append(self, table: Table, rows: DataFrame) -> None:
        self.written.add(table.name)
        rows.hint("rebalance").write.format("delta").mode("append").save(self.path(table.name))

    def add_columns(self, table: Table, fields: Sequence[StructField]) -> None:
        """Make room for a user's own columns."""
        stored = dict(self.read(table).dtypes)
        for field in fields:
            kind = field.dataType.simpleString()
            if (had := stored.get(kept_name(table, field.name), kind)) != kind:
                raise InputError(f"--keep {field.name} is {kind} now but {had} in {table.name}; convert or rename it")
        if new := [field for field in fields if kept_name(table, field.name) not in stored]:
            columns = StructType([StructField(field.name, field.dataType) for field in new])
            empty = self.spark.createDataFrame([], columns)
            empty.write.format("delta").mode("append").option("mergeSchema", True).save(self.path(table.name))
